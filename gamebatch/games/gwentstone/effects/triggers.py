"""Triggers: an event, a filter and an effect."""

from collections.abc import Iterator

from gamebatch.documents.records import Field, Record
from gamebatch.documents.shapes import BOOLEAN, Integer, Name
from gamebatch.documents.text import Json, JsonPath, show
from gamebatch.games.gwentstone.effects.compiler import EFFECT, compile_effect
from gamebatch.games.gwentstone.effects.event_types import EVENT_TYPES, FILTERS, Filter, default_filter
from gamebatch.games.gwentstone.effects.scope import Kind, Scope
from gamebatch.games.gwentstone.effects.selectors import EXPRESSION, read_expression
from gamebatch.games.gwentstone.engine.pieces import Unit
from gamebatch.games.gwentstone.engine.programs import OWN_CARD, Program, Trigger
from gamebatch.games.gwentstone.engine.reactions import ZONES

_EVENT = Name("event", EVENT_TYPES)
ZONE = Field(Name("zone", ZONES), "It works while its card is there, and not in play.")
TRIGGER = Record(
    {
        "on": Field(_EVENT, "The event it waits for.", required=True),
        "of": Field(Name("filter", FILTERS), "Whose event it must be. Default: self, or you for a player's."),
        "in": ZONE,
        "trigger": Field(
            _EVENT, 'For "triggered" and "wouldTrigger": the event that that trigger waits for.'
        ),
        "first": Field(BOOLEAN, "Only the first such event of each turn counts."),
        "every": Field(Integer(1), "It counts such events, and fires at every this many."),
        "once": Field(BOOLEAN, "It fires only once. That ends the attached effect that it is part of."),
        "evenIfDead": Field(BOOLEAN, "It resolves even if its card has left play since the event."),
        "if": Field(EXPRESSION, "A condition, tested as soon as the step that raised it is done."),
        "effect": Field(EFFECT, required=True),
    },
    closed=True,
)


def never_happens_to_a_hero(fields: dict[str, Json]) -> bool:
    """Whether a hero with this trigger would wait for something that only happens to minions or cards."""
    is_own = fields.get("of", default_filter(fields["on"])) == "self"
    return is_own and "ownHero" not in EVENT_TYPES[fields["on"]].filters


def zone_of(fields: dict[str, Json]) -> str:
    """Where a trigger's card must be, or nothing if in play."""
    is_own_card = fields.get("of") == "self" and EVENT_TYPES[fields["on"]].is_of_player
    return OWN_CARD if is_own_card else fields.get("in", "")


def compile_trigger(fields: dict[str, Json], path: JsonPath, scope: Scope, program: Program) -> Trigger:
    """Compile a trigger's condition and effect into `program`, which says whose trigger it is."""
    event, kind = fields["on"], EVENT_TYPES[fields["on"]]
    of = fields.get("of", default_filter(event))
    for key, cause in _problems(fields, of, scope):
        scope.report.error((*path, key) if key else path, cause)
    # An older pack may have these names for its own, so they are known only where it has not.
    late = {"card": Kind.ANY_CARDS, kind.other: Kind.UNITS} if kind.has_card else {}
    late = {name: held for name, held in late.items() if name != "source" and name not in _own_names(fields)}
    if kind.has_subject:
        other = "source" if kind.has_card else kind.other
        for name, held in ({"subject": Kind.UNITS, other: Kind.UNITS} | late).items():
            scope = scope.with_name(name, held)
            scope.bound[name] = held.type
        scope.bound["neighbours"] = Unit
    scope.has_amount, scope.event = kind.has_amount, event
    scope.before = event if kind.is_before else None
    scope.usage.needs(11 if fields.keys() & {"in", "every"} else kind.section)
    scope.usage.needs(10 if fields.keys() & {"once", "evenIfDead"} else 9)
    if event == "emptyDraw":
        scope.usage.recalls |= {(event, player, "thisGame") for player in (1, 2)}
    if "if" in fields:
        program.condition = read_expression(bool, fields["if"], (*path, "if"), scope)
    program.set_steps(compile_effect(fields["effect"], (*path, "effect"), scope))
    program.names = scope.bound
    program.written = fields
    return Trigger(
        event,
        _filter(kind.filters.get(of, FILTERS["either"]), fields.get("trigger")),
        fields.get("first", False),
        program,
        fields.get("once", False),
        fields.get("evenIfDead", False),
        zone_of(fields),
        fields.get("every", 1),
        is_about_others=kind.has_subject and not kind.is_of_player and of != "self",
        reads=frozenset(late.keys() & scope.read),
    )


def _filter(whose: Filter, about: str | None) -> Filter:
    return whose if about is None else lambda unit, seen: seen.about == about and whose(unit, seen)


def _problems(fields: dict[str, Json], of: str, scope: Scope) -> Iterator[tuple[str, str]]:
    """Each with the key that it is about, if any."""
    event, kind = fields["on"], EVENT_TYPES[fields["on"]]
    if of not in kind.filters:
        yield "of", f"{show(event)} takes {', '.join(map(show, kind.filters))}, not {show(of)}"
    elif zone_of(fields) and not scope.zone:
        yield "", "only a card's own trigger can work from a hand, a deck or a graveyard"
    elif of == "self" and not kind.is_of_player and scope.names.get("self") is not Kind.UNITS:
        yield "", 'this effect is on no minion; say whose event it waits for with "of"'
    elif zone_of(fields) == OWN_CARD and fields.get("in", "hand") != "hand":
        yield "in", f"a card is drawn into a hand and discarded from one, never {show(fields['in'])}"
    if "trigger" in fields and event not in ("triggered", "wouldTrigger"):
        yield "trigger", 'only "triggered" and "wouldTrigger" are about another trigger'
    elif "trigger" in fields and (
        EVENT_TYPES[fields["trigger"]].is_before or fields["trigger"] == "triggered"
    ):
        yield "trigger", f"no trigger sees one on {show(fields['trigger'])} (rule 11.7)"
    if event == "condition" and ("if" not in fields or fields.get("first")):
        yield "", 'a trigger on "condition" needs an "if", and takes no "first"'


def _own_names(written: Json) -> set[str]:
    if isinstance(written, dict):
        return _own_names(list(written.values())) | (
            {written["as"]} if type(written.get("as")) is str else set()
        )
    return {name for part in written for name in _own_names(part)} if isinstance(written, list) else set()
