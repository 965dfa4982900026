"""Triggers: an event, a filter and an effect."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from gamebatch.documents.records import Field, Record
from gamebatch.documents.shapes import BOOLEAN, Name
from gamebatch.documents.text import Json, JsonPath, fold, show
from gamebatch.games.gwentstone.effects.compiler import EFFECT, compile_effect, effect_text
from gamebatch.games.gwentstone.effects.scope import Kind, Scope
from gamebatch.games.gwentstone.effects.selectors import EXPRESSION, read_expression
from gamebatch.games.gwentstone.effects.wording import expression_text, sentence
from gamebatch.games.gwentstone.engine.pieces import Unit
from gamebatch.games.gwentstone.engine.programs import Occurrence, Program, Trigger

Filter = Callable[[Unit, Occurrence], bool]
# The first of each set is the default.
_UNIT_FILTERS: dict[str, Filter] = {
    "self": lambda unit, seen: seen.unit == unit.entered,
    "friendlyMinion": lambda unit, seen: not seen.is_hero and seen.player == unit.owner,
    "otherFriendlyMinion": lambda unit, seen: (
        not seen.is_hero and seen.player == unit.owner and seen.unit != unit.entered
    ),
    "enemyMinion": lambda unit, seen: not seen.is_hero and seen.player != unit.owner,
    "anyMinion": lambda unit, seen: not seen.is_hero,
}
_HERO_FILTERS: dict[str, Filter] = {
    "ownHero": lambda unit, seen: seen.is_hero and seen.player == unit.owner,
    "enemyHero": lambda unit, seen: seen.is_hero and seen.player != unit.owner,
    "anyone": lambda unit, seen: True,
}
_TURN_FILTERS: dict[str, Filter] = {
    "you": lambda unit, seen: seen.player == unit.owner,
    "opponent": lambda unit, seen: seen.player != unit.owner,
    "either": lambda unit, seen: True,
}
# How rules text speaks of each filter.
_WHO = {
    "self": "this card",
    "friendlyMinion": "a friendly minion",
    "otherFriendlyMinion": "another friendly minion",
    "enemyMinion": "an enemy minion",
    "anyMinion": "a minion",
    "ownHero": "your hero",
    "enemyHero": "the enemy hero",
    "anyone": "a minion or a hero",
    "you": "your",
    "opponent": "the opponent's",
    "either": "each",
}


class EventType(NamedTuple):
    """An event that a trigger can wait for."""

    filters: dict[str, Filter]
    # How rules text speaks of it. The filter's words go between the braces.
    text: str
    # Whether it happens to a unit, which the trigger knows as `subject`.
    has_subject: bool = True
    # Whether the trigger knows its size as `amount`.
    has_amount: bool = False
    # The name of the other unit that it involves.
    other: str = "source"
    # Whether its triggers run before it happens, and can cancel it.
    is_before: bool = False
    is_rich: bool = False
    # Phrases of rules text, and what they become in a trigger on this event.
    phrases: tuple[tuple[str, str], ...] = ()


EVENT_TYPES = {
    "placed": EventType(_UNIT_FILTERS, "{} is placed"),
    "died": EventType(_UNIT_FILTERS, "{} dies"),
    "damaged": EventType(_UNIT_FILTERS | _HERO_FILTERS, "{} is damaged", has_amount=True),
    "attacked": EventType(_UNIT_FILTERS | _HERO_FILTERS, "{} is attacked"),
    "frozen": EventType(_UNIT_FILTERS, "{} is frozen"),
    "summoned": EventType(_UNIT_FILTERS, "{} is summoned", is_rich=True),
    "healed": EventType(
        _UNIT_FILTERS | _HERO_FILTERS,
        "{} is healed",
        has_amount=True,
        is_rich=True,
        phrases=(("the damage taken", "the health restored"),),
    ),
    "dealtDamage": EventType(
        _UNIT_FILTERS | _HERO_FILTERS,
        "{} deals damage",
        has_amount=True,
        other="target",
        is_rich=True,
        phrases=(("the damage taken", "the damage dealt"),),
    ),
    "wouldAttack": EventType(
        _UNIT_FILTERS,
        "{} would attack",
        other="target",
        is_before=True,
        is_rich=True,
        phrases=(("prevent that", "cancel the attack"),),
    ),
    "wouldBeDamaged": EventType(
        _UNIT_FILTERS | _HERO_FILTERS, "{} would be damaged", has_amount=True, is_before=True, is_rich=True
    ),
    "wouldDie": EventType(
        _UNIT_FILTERS,
        "{} would die",
        is_before=True,
        is_rich=True,
        phrases=(("prevent that", "it stays with 1 health"),),
    ),
    # The subject of these two is the caster's hero.
    "wouldCast": EventType(
        _TURN_FILTERS,
        "{} spell would be cast",
        is_before=True,
        is_rich=True,
        phrases=(("prevent that", "counter it"),),
    ),
    "cast": EventType(_TURN_FILTERS, "{} spell is cast", is_rich=True),
    "turnStart": EventType(_TURN_FILTERS, "at the start of {} turn", has_subject=False),
    "turnEnd": EventType(_TURN_FILTERS, "at the end of {} turn", has_subject=False),
    "roundStart": EventType(
        {"either": _TURN_FILTERS["either"]}, "at the start of {} round", has_subject=False
    ),
}
# The filters that each event takes.
EVENTS = {name: event.filters for name, event in EVENT_TYPES.items()}
TRIGGER = Record(
    {
        "on": Field(Name("event", EVENTS), "The event it waits for.", required=True),
        "of": Field(
            Name("filter", _UNIT_FILTERS | _HERO_FILTERS | _TURN_FILTERS),
            "Whose event it must be. Default: self, or you for a turn.",
        ),
        "first": Field(BOOLEAN, "Only the first such event of each turn counts."),
        "once": Field(BOOLEAN, "It fires only once. That ends the attached effect that it is part of."),
        "evenIfDead": Field(BOOLEAN, "It resolves even if its card has left play since the event."),
        "if": Field(EXPRESSION, "A condition, tested as soon as the step that raised it is done."),
        "effect": Field(EFFECT, required=True),
    },
    closed=True,
)


def never_happens_to_a_hero(event: str, of: str) -> bool:
    """Whether a hero with this trigger would wait for something that only happens to minions."""
    return of == "self" and "ownHero" not in EVENTS[event]


def default_filter(event: str) -> str:
    """Return the filter of a trigger that has no "of"."""
    return next(iter(EVENTS[event]))


def compile_trigger(fields: dict[str, Json], path: JsonPath, scope: Scope, program: Program) -> Trigger:
    """Compile a trigger's condition and effect into `program`, which says whose trigger it is."""
    event = fields["on"]
    filters = EVENTS[event]
    of = fields.get("of", default_filter(event))
    if of not in filters:
        scope.report.error(
            (*path, "of"), f"{show(event)} takes {', '.join(map(show, filters))}, not {show(of)}"
        )
        of = default_filter(event)
    kind = EVENT_TYPES[event]
    if kind.has_subject:
        scope = scope.with_name("subject", Kind.UNITS).with_name(kind.other, Kind.UNITS)
        scope.bound |= {"subject": Unit, kind.other: Unit, "neighbours": Unit}
    if of == "self" and "self" not in scope.names:
        scope.report.error(path, 'this effect is on no minion; say whose event it waits for with "of"')
    scope.has_amount = kind.has_amount
    scope.before = event if kind.is_before else None
    scope.usage.is_rich |= kind.is_rich or "once" in fields or "evenIfDead" in fields
    if "if" in fields:
        program.condition = read_expression(bool, fields["if"], (*path, "if"), scope)
    program.set_steps(compile_effect(fields["effect"], (*path, "effect"), scope))
    program.names = scope.bound
    program.written = fields
    return Trigger(
        event,
        filters[of],
        fields.get("first", False),
        program,
        fields.get("once", False),
        fields.get("evenIfDead", False),
    )


def trigger_text(trigger: Mapping[str, Json]) -> str:
    event = next(name for name in EVENT_TYPES if fold(name) == fold(trigger["on"]))
    of = fold(trigger.get("of") or default_filter(event))
    who = next(text for name, text in _WHO.items() if fold(name) == of)
    when = EVENT_TYPES[event].text.format(who)
    is_once, has_subject = trigger.get("once"), EVENT_TYPES[event].has_subject
    if has_subject and trigger.get("first"):
        when = f"{'once, ' if is_once else ''}the first time each turn that {when}"
    elif has_subject:
        when = f"the first time {when}" if is_once else f"when {when}"
    elif is_once:
        when = f"once, {when}"
    if trigger.get("evenIfDead"):
        when += ", even if this card has died"
    condition = f", if {expression_text(trigger['if'])}" if "if" in trigger else ""
    text = f"{when}{condition}, {effect_text(trigger['effect'])}"
    for usual, here in EVENT_TYPES[event].phrases:
        text = text.replace(usual, here)
    return sentence(text)
