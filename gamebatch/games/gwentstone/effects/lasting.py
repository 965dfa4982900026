"""What lasts: auras, and the verbs that attach a modifier or a whole effect until a moment."""

from collections.abc import Mapping
from typing import Any

from gamebatch.documents.expressions import Evaluator
from gamebatch.documents.records import Field, Record
from gamebatch.documents.shapes import ListOf, Name
from gamebatch.documents.text import Json, JsonPath, fold
from gamebatch.games.gwentstone.effects.compiler import EFFECT, compile_effect, effect_text
from gamebatch.games.gwentstone.effects.scope import Kind, Scope
from gamebatch.games.gwentstone.effects.selectors import (
    EXPRESSION,
    SELECTOR,
    read_expression,
    read_selector,
)
from gamebatch.games.gwentstone.effects.triggers import TRIGGER, compile_trigger, trigger_text
from gamebatch.games.gwentstone.effects.wording import Wording, expression_text, selector_text, sentence
from gamebatch.games.gwentstone.effects.words import UNITS, Fields, Word, place_of
from gamebatch.games.gwentstone.engine import modifiers
from gamebatch.games.gwentstone.engine.pieces import Attachment, Card, Unit
from gamebatch.games.gwentstone.engine.programs import (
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

# Each moment, and whose turn or round it is in rules text.
MOMENTS = {
    "turnEnd": (Moment("turnEnd", "either"), "the"),
    "yourTurnStart": (Moment("turnStart", "you"), "your"),
    "yourTurnEnd": (Moment("turnEnd", "you"), "your"),
    "opponentTurnStart": (Moment("turnStart", "opponent"), "the opponent's"),
    "opponentTurnEnd": (Moment("turnEnd", "opponent"), "the opponent's"),
    "roundStart": (Moment("roundStart", "either"), "the"),
}
_ORDINALS = {2: "second", 3: "third", 4: "fourth", 5: "fifth"}
# How rules text says that each keyword is gained, and lost.
_KEYWORD_TEXTS = {
    "tank": ("is a tank", "is not a tank"),
    "doubleattack": ("attacks twice a turn", "does not attack twice a turn"),
    "untargetable": ("cannot be aimed at", "can be aimed at"),
    "cannotattack": ("cannot attack", "can attack"),
}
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
_DURATION = {
    "until": Field(Name("moment", MOMENTS), "When it ends. Default: never."),
    "times": Field(EXPRESSION, "How many times that moment must come. Default: 1."),
}
AURA = Record({**_MODIFIER, "if": Field(EXPRESSION, "It holds only while this does.")}, closed=True)


def compile_aura(fields: Fields, path: JsonPath, scope: Scope) -> Aura:
    scope.usage.is_rich = scope.is_aura = True
    holds = read_expression(bool, fields.get("if", True), (*path, "if"), scope)
    affected = _compile_modifier(fields, path, scope)
    return lambda state, frame: affected(state, frame) if holds(state, frame) else []


def _compile_modifier(fields: Fields, path: JsonPath, scope: Scope) -> Aura:
    """Return what gives each target with its modifier."""
    select, kind = read_selector(fields["target"], (*path, "target"), scope)
    if kind is None:
        return lambda state, frame: []
    if kind not in (Kind.UNITS, Kind.CARDS, Kind.ENEMY_CARDS, Kind.DECK_CARDS):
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


def _slot(path: JsonPath) -> str:
    """A place in a card's record, such as "triggers/0/effect/1". Saved games hold these."""
    return "/".join(map(str, path[2:]))


def _duration(fields: Fields, path: JsonPath, scope: Scope) -> tuple[Moment | None, Evaluator]:
    for key in ("times", "then"):
        if key in fields and "until" not in fields:
            scope.report.error((*path, key), f'"{key}" needs "until"')
    times = read_expression(int, fields.get("times", 1), (*path, "times"), scope)
    until = MOMENTS[fields["until"]][0] if "until" in fields else None
    return until, lambda state, frame: max(1, times(state, frame))


def compile_lasting(fields: Fields, path: JsonPath, scope: Scope, until: Moment | None = None) -> Lasting:
    """Compile the triggers, the auras and the ending of an effect that can be attached."""
    usage = scope.usage
    holder = fields.get("to", "you")

    def later() -> Scope:
        inner = scope.apart([] if holder in ("you", "opponent", "row") else ["self"])
        inner.has_row = holder == "row"
        return inner

    triggers = []
    for index, trigger in enumerate(fields.get("triggers", [])):
        place = (*path, "triggers", index)
        triggers.append(
            compile_trigger(trigger, place, later(), Program(usage.card, _slot(place), usage.rule, ()))
        )
    auras = [
        compile_aura(aura, (*path, "auras", at), later()) for at, aura in enumerate(fields.get("auras", []))
    ]
    then = None
    if "then" in fields:
        inner = later()
        steps = compile_effect(fields["then"], (*path, "then"), inner)
        then = Program(
            usage.card, _slot((*path, "then")), usage.rule, steps, inner.bound, {"effect": fields["then"]}
        )
    return Lasting(usage.card, _slot(path), fields, until, tuple(triggers), tuple(auras), then)


class Buff(Word):
    name = "buff"
    description = "Attach a modifier to minions, heroes or cards. Its amounts are worked out once."
    is_rich = True

    def keys(self) -> dict[str, Field]:
        return {**_MODIFIER, **_DURATION}

    def compile(self, fields: Fields, path: JsonPath, scope: Scope) -> Steps:
        affected = _compile_modifier(fields, path, scope)
        until, times = _duration(fields, path, scope)
        lasting = Lasting(scope.usage.card, _slot(path), fields, until)
        scope.usage.lastings.append(lasting)

        def step(state: State, frame: Frame) -> None:
            new = Attachment(lasting, frame.owner, 0, times=times(state, frame))
            for target, modifier in affected(state, frame):
                if reached := _reached(state, target, modifier):
                    card, part = reached
                    modifiers.attach(state, new._replace(card=card, modifier=part), frame.program.rule)

        return [RuleStep(step, place_of(path))]

    def text(self, words: Wording) -> str:
        return f"{modifier_text(words)}{_duration_text(words)}"


class Attach(Word):
    name = "attach"
    description = "Attach triggers, auras or a delayed effect to a player, a row, or minions or heroes."
    is_rich = True

    def keys(self) -> dict[str, Field]:
        return {
            "to": Field(SELECTOR, '"you", "opponent", "row", or a selector. Default: you.'),
            "triggers": Field(ListOf(TRIGGER, most=MAX_EFFECTS), "What it does when something happens."),
            "auras": Field(ListOf(AURA, most=MAX_EFFECTS), "What it changes while it lasts."),
            **_DURATION,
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
        until, times = _duration(fields, path, scope)
        parts = [*fields.get("triggers", []), *fields.get("auras", [])]
        if len(scope.report.errors) > errors or not all(map(_is_whole, parts)):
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

    def text(self, words: Wording) -> str:
        written = words.written
        ending = f"at {_moment_text(words)}, {effect_text(written['then'])}" if "then" in written else ""
        holder = written.get("to", "you")
        if ending and holder not in ("you", "opponent", "row", "self"):
            # In the ending "this card" is the holder, so it is quoted as the holder's own text.
            lasting = lasting_text(written)
            quoted = f"{lasting} {sentence(ending)}".lstrip()
            return f'{words.selector("to")} gains "{quoted}"{_duration_text(words) if lasting else ""}'
        if not written.get("triggers") and not written.get("auras"):
            return ending
        names = {"you": "you gain", "opponent": "the opponent gains", "row": "the row gains"}
        gains = names[holder] if holder in tuple(names) else f"{words.selector('to')} gains"
        text = f'{gains} "{lasting_text(written)}"{_duration_text(words)}'
        return f"{text}; {ending}" if ending else text


def _is_whole(part: Json) -> bool:
    """Whether a trigger or an aura was read with all that it must have."""
    return part is not None and ("target" in part or ("on" in part and "effect" in part))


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


def lasting_text(written: Mapping[str, Json]) -> str:
    """The auras and the triggers of a card, or of an effect that it attaches."""
    return " ".join(
        [*map(_aura_text, written.get("auras") or ()), *map(trigger_text, written.get("triggers") or ())]
    )


def _aura_text(aura: Fields) -> str:
    condition = f"while {expression_text(aura['if'])}, " if "if" in aura else ""
    return sentence(condition + modifier_text(Wording(aura)))


def modifier_text(words: Wording) -> str:
    """Such as "each neighbour has +1 attack"."""
    written = words.written
    stats = [words.signed(key, key) for key in ("attack", "health") if key in written]
    changes = [f"has {' and '.join(stats)}"] if stats else []
    if "cost" in written:
        changes.append(cost_text(words, "cost"))
    for key, column in (("gains", 0), ("loses", 1)):
        changes += [_KEYWORD_TEXTS[fold(keyword)][column] for keyword in written.get(key, ())]
    return f"{selector_text(written['target'], is_brief=True)} {' and '.join(changes)}"


def cost_text(words: Wording, key: str) -> str:
    """Such as "costs 1 less for each enemy minion"."""
    size, per = words.rate(key)
    return f"costs {size} {'less' if words.is_negative(key) else 'more'}{per}"


def _moment_text(words: Wording) -> str:
    name = next(name for name in MOMENTS if fold(name) == words.keyword("until"))
    moment, whose = MOMENTS[name]
    edge = "end" if moment.event == "turnEnd" else "start"
    period = "round" if moment.event == "roundStart" else "turn"
    times = words.written.get("times", 1)
    if times == 1:
        # The end of a turn may be that of this one, but a start is always a later one's.
        return f"the {edge} of {whose} {'next ' if edge == 'start' else ''}{period}"
    if times == 2 and edge == "start":
        return f"the start of {whose} {period} after next"
    if times in tuple(_ORDINALS):
        return f"the {edge} of {whose} {_ORDINALS[times]} {period} from now"
    return f"the {edge} of {whose} {period} has come ({words.expression('times')}) times"


def _duration_text(words: Wording) -> str:
    return f" until {_moment_text(words)}" if "until" in words.written else ""
