"""What lasts: auras, and the verbs that attach a modifier or a whole effect until a moment."""

from typing import TYPE_CHECKING, Any

from gamebatch.documents.expressions import Evaluator
from gamebatch.documents.records import Field, Record
from gamebatch.documents.shapes import WORD, ListOf, Name
from gamebatch.documents.text import JsonPath
from gamebatch.games.gwentstone.effects.compiler import EFFECT, compile_effect
from gamebatch.games.gwentstone.effects.event_types import MOMENTS
from gamebatch.games.gwentstone.effects.scope import Kind, Scope
from gamebatch.games.gwentstone.effects.selectors import (
    EXPRESSION,
    SELECTOR,
    read_expression,
    read_selector,
)
from gamebatch.games.gwentstone.effects.triggers import TRIGGER, ZONE, compile_trigger
from gamebatch.games.gwentstone.effects.words import UNITS, Fields, Word, place_of
from gamebatch.games.gwentstone.engine import modifiers
from gamebatch.games.gwentstone.engine.events import show_own_card
from gamebatch.games.gwentstone.engine.pieces import HERO_ROW, Attachment, Card, Unit
from gamebatch.games.gwentstone.engine.programs import (
    GRANT,
    Aura,
    Lasting,
    Modifier,
    Moment,
    Program,
    RuleStep,
    Steps,
)
from gamebatch.games.gwentstone.engine.rules import KEYWORDS, MAX_EFFECTS
from gamebatch.games.gwentstone.engine.state import Frame, State, opponent_of

if TYPE_CHECKING:
    from gamebatch.games.gwentstone.wording.effects import Wording

KEYWORD_LIST = ListOf(Name("keyword", KEYWORDS))
_AMOUNTS = ("attack", "health", "cost")
_MODIFIER = {
    "target": Field(SELECTOR, "The minions, heroes or cards that it affects.", required=True),
    "attack": Field(EXPRESSION, "What it adds to attack. `it` is each target."),
    "health": Field(EXPRESSION, "What it adds to health."),
    "cost": Field(EXPRESSION, "What it adds to the cost of a card in hand, or of a hero's ability."),
    "gains": Field(KEYWORD_LIST, "The keywords that it gives."),
    "loses": Field(KEYWORD_LIST, "The keywords that it takes away."),
}
DURATION = {
    "until": Field(Name("moment", MOMENTS), "When it ends. Default: never."),
    "times": Field(EXPRESSION, "How many times that moment must come. Default: 1."),
}
AURA = Record(
    {**_MODIFIER, "if": Field(EXPRESSION, "It holds only while this does."), "in": ZONE}, closed=True
)
_LASTING = {
    "triggers": Field(ListOf(TRIGGER, most=MAX_EFFECTS), "What it does when something happens."),
    "auras": Field(ListOf(AURA, most=MAX_EFFECTS), "What it changes while it lasts."),
}


def compile_aura(fields: Fields, path: JsonPath, scope: Scope) -> Aura:
    scope.usage.needs(10)
    scope.is_aura = True
    if "in" in fields and not scope.zone:
        scope.report.error(
            (*path, "in"), "only a card's own aura can work from a hand, a deck or a graveyard"
        )
    holds = read_expression(bool, fields.get("if", True), (*path, "if"), scope)
    affected = _compile_modifier(fields, path, scope)
    return lambda state, frame: affected(state, frame) if holds(state, frame) else []


def _compile_modifier(fields: Fields, path: JsonPath, scope: Scope) -> Aura:
    """Return what gives each target with its modifier."""
    select, kind = read_selector(fields["target"], (*path, "target"), scope)
    if kind is None:
        return lambda state, frame: []
    if kind not in (Kind.UNITS, Kind.CARDS, Kind.ENEMY_CARDS, Kind.DECK_CARDS, Kind.ANY_CARDS):
        scope.report.error((*path, "target"), f"a modifier cannot affect {kind.value}")
    if not any(key in fields for key in _MODIFIER if key != "target"):
        scope.report.error(path, 'this changes nothing; give "attack", "health", "cost", "gains" or "loses"')
    inner = scope.with_name("it", kind)
    attack, health, cost = (read_expression(int, fields.get(key, 0), (*path, key), inner) for key in _AMOUNTS)
    gains, loses = frozenset(fields.get("gains", ())), frozenset(fields.get("loses", ()))

    def affected(state: State, frame: Frame) -> list[tuple[Any, Modifier]]:
        return [
            (frame.it, Modifier(attack(state, frame), health(state, frame), cost(state, frame), gains, loses))
            for frame.it in select(state, frame)
        ]

    return affected


def slot(path: JsonPath) -> str:
    """A place in a card's record, such as "triggers/0/effect/1". Saved games hold these."""
    return "/".join(map(str, path[2:]))


def duration(fields: Fields, path: JsonPath, scope: Scope) -> tuple[Moment | None, Evaluator]:
    for key in ("times", "then"):
        if key in fields and "until" not in fields:
            scope.report.error((*path, key), f'"{key}" needs "until"')
    times = read_expression(int, fields.get("times", 1), (*path, "times"), scope)
    until = MOMENTS[fields["until"]] if "until" in fields else None
    return until, lambda state, frame: max(1, times(state, frame))


def compile_lasting(
    fields: Fields, path: JsonPath, scope: Scope, until: Moment | None, role: str = ""
) -> Lasting:
    """Compile the triggers, the auras and the ending of an effect that can be attached."""
    usage = scope.usage
    holder = fields.get("to", "self" if role == GRANT else "you")

    def later() -> Scope:
        inner = scope.apart([] if holder in ("you", "opponent", "row") else ["self"])
        inner.has_row = holder == "row"
        return inner

    triggers = []
    for index, trigger in enumerate(fields.get("triggers", [])):
        place = (*path, "triggers", index)
        triggers.append(
            compile_trigger(trigger, place, later(), Program(usage.card, slot(place), usage.rule, ()))
        )
    auras = [
        compile_aura(aura, (*path, "auras", at), later()) for at, aura in enumerate(fields.get("auras", []))
    ]
    then = None
    if "then" in fields:
        inner = later()
        steps = compile_effect(fields["then"], (*path, "then"), inner)
        then = Program(
            usage.card, slot((*path, "then")), usage.rule, steps, inner.bound, {"effect": fields["then"]}
        )
    return Lasting(usage.card, slot(path), fields, until, tuple(triggers), tuple(auras), then, role)


class Buff(Word):
    name = "buff"
    description = "Attach a modifier to minions, heroes or cards. Its amounts are worked out once."
    section = 10
    shows_its_card = False

    def keys(self) -> dict[str, Field]:
        return {**_MODIFIER, **DURATION}

    def compile(self, fields: Fields, path: JsonPath, scope: Scope) -> Steps:
        affected = _compile_modifier(fields, path, scope)
        until, times = duration(fields, path, scope)
        lasting = Lasting(scope.usage.card, slot(path), fields, until)
        scope.usage.lastings.append(lasting)

        def step(state: State, frame: Frame) -> None:
            new = Attachment(lasting, frame.owner, 0, times=times(state, frame))
            buffs = [
                new._replace(card=reached[0], modifier=reached[1])
                for target, modifier in affected(state, frame)
                if (reached := _reached(state, target, modifier))
            ]
            own = state.player(frame.owner)
            if frame.is_hidden and not all(buff.card in own.hand or buff.card in own.deck for buff in buffs):
                show_own_card(state, frame)
            for buff in buffs:
                (modifiers.buff_in_secret if frame.is_hidden else modifiers.attach)(
                    state, buff, frame.program.rule
                )

        return [RuleStep(step, place_of(path))]

    def text(self, words: "Wording") -> str:
        from gamebatch.games.gwentstone.wording.lasting import buff_text

        return buff_text(words)


class Attach(Word):
    name = "attach"
    description = "Attach triggers, auras or a delayed effect to a player, a row, or minions or heroes."
    section = 10

    def keys(self) -> dict[str, Field]:
        return {
            "to": Field(SELECTOR, '"you", "opponent", "row", or a selector. Default: you.'),
            **_LASTING,
            **DURATION,
            "then": Field(EFFECT, "What happens at the moment when it ends."),
        }

    def compile(self, fields: Fields, path: JsonPath, scope: Scope) -> Steps:
        errors = len(scope.report.errors)
        holder = fields.get("to", "you")
        if holder == "row" and not scope.has_row:
            scope.report.error((*path, "to"), '"row" is known only to an ability that is aimed at a row')
        if not any(key in fields for key in ("triggers", "auras", "then")):
            scope.report.error(path, 'this does nothing; give "triggers", "auras", or "until" with "then"')
        is_named = holder in ("you", "opponent", "row")
        select = None if is_named else UNITS.compile(holder, (*path, "to"), scope)
        until, times = duration(fields, path, scope)
        if len(scope.report.errors) > errors or not _are_whole(fields):
            return []
        lasting = compile_lasting(fields, path, scope, until)
        scope.usage.lastings.append(lasting)

        def step(state: State, frame: Frame) -> None:
            new = Attachment(lasting, frame.owner, 0, times=times(state, frame))
            if select:
                added = [new._replace(card=unit.card) for unit in select(state, frame) if unit.present]
            elif holder == "row":
                added = [new._replace(row=frame.row)]
            else:
                added = [new._replace(player=frame.owner if holder == "you" else opponent_of(frame.owner))]
            for attached in added:
                modifiers.attach(state, attached, frame.program.rule)

        return [RuleStep(step, place_of(path))]

    def text(self, words: "Wording") -> str:
        from gamebatch.games.gwentstone.wording.lasting import attached_text

        return attached_text(words)

    def is_open_ended(self, words: "Wording") -> bool:
        return True


class Grant(Word):
    name = "grant"
    description = "Give minions triggers, auras, an ability or tags, as if they were printed on them."
    section = 11

    def keys(self) -> dict[str, Field]:
        aim = Field(Name("aim", ("enemyMinion", "friendlyMinion")), required=True)
        ability = Record({"aim": aim, "effect": Field(EFFECT, required=True)}, closed=True)
        return {
            "target": Field(SELECTOR, required=True),
            **_LASTING,
            "ability": Field(ability, "It takes the place of the minion's own."),
            "tags": Field(ListOf(WORD)),
            **DURATION,
        }

    def compile(self, fields: Fields, path: JsonPath, scope: Scope) -> Steps:
        errors, usage = len(scope.report.errors), scope.usage
        if not any(fields.get(key) for key in ("triggers", "auras", "ability", "tags")):
            scope.report.error(path, 'this does nothing; give "triggers", "auras", "ability" or "tags"')
        select = UNITS.compile(fields["target"], (*path, "target"), scope)
        until, times = duration(fields, path, scope)
        if len(scope.report.errors) > errors or not _are_whole(fields):
            return []
        lasting = compile_lasting(fields, path, scope, until, GRANT)._replace(
            tags=frozenset(fields.get("tags", ()))
        )
        if {"aim", "effect"} <= (written := fields.get("ability") or {}).keys():
            inner, place = scope.apart(["self", "target"]), (*path, "ability")
            steps = compile_effect(written["effect"], (*place, "effect"), inner)
            lasting = lasting._replace(
                ability=Program(usage.card, slot(place), usage.rule, steps, inner.bound, written)
            )
        usage.lastings.append(lasting)

        def step(state: State, frame: Frame) -> None:
            new = Attachment(lasting, frame.owner, 0, times=times(state, frame))
            for unit in select(state, frame):
                if unit.present and unit.row != HERO_ROW:
                    modifiers.attach(state, new._replace(card=unit.card), frame.program.rule)

        return [RuleStep(step, place_of(path))]

    def text(self, words: "Wording") -> str:
        from gamebatch.games.gwentstone.wording.lasting import grant_text

        return grant_text(words)

    def is_open_ended(self, words: "Wording") -> bool:
        return True


def _are_whole(fields: Fields) -> bool:
    """Whether each trigger and aura was read with all that it must have."""
    parts = [*fields.get("triggers", []), *fields.get("auras", [])]
    return all(
        part is not None and ("target" in part or ("on" in part and "effect" in part)) for part in parts
    )


def _reached(state: State, target: Unit | Card, modifier: Modifier) -> tuple[Card, Modifier] | None:
    """The card that a buff is attached to, and how much of the buff. None if the target has gone."""
    if isinstance(target, Card):
        is_held = any(target in player.hand or target in player.deck for player in state.players)
        return (target, modifier) if is_held or state.unit_of(target) else None
    if target.present:
        return target.card, modifier
    # A returned minion is as printed again (rule 10.12), but a cost can only be meant for the hand.
    if modifier.cost and any(target.card in player.hand for player in state.players):
        return target.card, Modifier(0, 0, modifier.cost, frozenset(), frozenset())
    return None
