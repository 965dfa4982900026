"""The changes to GwentStone that might explain a difference, each with its words."""

import json
from collections.abc import Iterator, Sequence

from gamebatch.documents.text import Json, JsonPath, show
from gamebatch.games.gwentstone.actions.base import Move
from gamebatch.games.gwentstone.cards.kinds import PackCard
from gamebatch.games.gwentstone.engine.pieces import CardType
from gamebatch.games.gwentstone.engine.ruleset import Settings
from gamebatch.games.gwentstone.engine.state import State
from gamebatch.games.gwentstone.testing import variants
from gamebatch.games.gwentstone.testing.checks import TANK
from gamebatch.games.gwentstone.testing.variants import CardEdit, CheckDropped, CheckMoved, Number
from gamebatch.games.gwentstone.testing.verdicts import error_in, of_check, rules_with_message
from gamebatch.kit import Hypothesis, Step, Wording

_NO_LIMIT = 1_000_000
# Without these checks a move has nothing to act on, or with.
_NEEDED = ("5.0.", "5.1.1", "5.6.1", "5.7.", "5.8.1", "5.8.2", "5.9.1")
_OTHER_STAT = {"attack": "health", "health": "attack"}
_SWAPS = {"it.attack": "it.health", "it.health": "it.attack"}
_DEALINGS = (
    Hypothesis(variants.UNSHUFFLED, (Wording("2.2", "The decks are not shuffled"),)),
    Hypothesis(variants.ONE_GENERATOR, (Wording("2.2", "One generator shuffles both decks"),)),
    Hypothesis(variants.ONE_STARTS, (Wording("2.3", "Player one starts every game"),)),
)


def hypotheses(steps: Sequence[Step[State]], other: Json) -> Iterator[Hypothesis]:
    last = steps[-1]
    yield from _numbers(last.state.ruleset.settings, other)
    met = (event.get("name") for step in reversed(steps) for event in step.events)
    for name in dict.fromkeys((*met, *(player.hero.type.name for player in last.state.players))):
        if isinstance(card := last.state.ruleset.cards.get(str(name)), PackCard):
            yield from _of_card(card)
    if isinstance(last.action, Move):
        yield from _of_checks(last, other)
    else:
        yield from _DEALINGS


def _numbers(settings: Settings, other: Json) -> Iterator[Hypothesis]:
    def tried(name: str, rule: str, text: str, values: Sequence[int]) -> Iterator[Hypothesis]:
        for value in values:
            if value >= 0 and value != getattr(settings, name):
                yield Hypothesis(Number(name, value), (Wording(rule, text.format(value)),))

    shown = other.get("output") if type(other) is dict else None
    health = shown.get("health") if type(shown) is dict else None
    near = [settings.hero_health + more for more in (-10, -5, -1, 1, 5, 10)]
    healths = [value for value in (health, *near) if type(value) is int and value > 0]
    yield from tried("hero_health", "2.3", "Heroes start with {} health", healths)
    rows = [size for size in (settings.row_size - 1, settings.row_size + 1) if size]
    yield from tried("row_size", "5.1.3", "A row has room for {} minions", rows)
    most = settings.max_round_mana
    yield from tried("max_round_mana", "3.1", f"A round's mana does not stop at {most}", (_NO_LIMIT,))
    yield from tried(
        "max_round_mana", "3.1", "A round gives up to {} mana", range(max(1, most - 9), most + 3)
    )
    yield from tried("max_mana", "3.1", "A player holds at most {} mana", (most,))
    yield from tried("opening_hand", "3.1", "Players draw {} more at the start", (1, 2, 3))
    yield from tried("cards_per_round", "3.1", "A round gives each player {} cards", (0, 2))
    yield from tried("hand_limit", "3.1", "A hand holds at most {} cards", range(3, 11))


def _of_checks(step: Step[State], other: Json) -> Iterator[Hypothesis]:
    if step.action is None or step.refusal is None:
        return
    command, (rule, message) = step.action.command, step.refusal
    for cited in rules_with_message(step, error_in(other)):
        if cited != rule and rule in rules_with_message(step, message):
            wordings = (
                Wording(
                    rule, f"{command} checks for {show(error_in(other), 200)} before {show(message, 200)}"
                ),
                Wording(rule, f"{command} makes its checks in the wrong order"),
            )
            yield Hypothesis(CheckMoved(command, cited, rule, is_later=False), wordings)
            yield Hypothesis(CheckMoved(command, rule, cited, is_later=True), wordings)
    if not rule.startswith(_NEEDED):
        never = Wording(rule, f"{command} is never refused with {show(message, 200)}")
        yield Hypothesis(CheckDropped(command, rule), (never, *of_check(command, rule, message, True)))


def _of_card(card: CardType) -> Iterator[Hypothesis]:
    name, rule = card.name, card.record.get("rule", card.ability.rule)

    def edit(path: JsonPath, value: Json, text: str, *general: Wording) -> Hypothesis:
        return Hypothesis(
            CardEdit(name, path, json.dumps(value)), (Wording(rule, f"{name} {text}"), *general)
        )

    if card.is_minion:
        tanks = of_check("", min(TANK), "", True)[-1]
        yield edit(
            ("tank",), not card.tank, "does not act as a tank" if card.tank else "acts as a tank", tanks
        )
        row = "back" if card.front else "front"
        yield edit(("row",), row, f"is placed in the {row} row", Wording(rule, "Minions go to the wrong row"))
    if "enemy" in card.aim or "friendly" in card.aim:
        side, other = ("friendly", "enemy") if card.aims_at_enemies else ("enemy", "friendly")
        yield edit(("ability", "aim"), card.aim.replace(other, side), "aims at the wrong side")
    for key in ("ability", "triggers"):
        yield from (edit(*each) for each in _edits(card.record.get(key), (key,)))


def _edits(value: Json, path: JsonPath) -> Iterator[tuple[JsonPath, Json, str]]:
    """Small changes to an effect: each one's place, its new value, and what the card then does."""
    key = path[-1]
    if type(value) is int and key == "amount":
        for other in dict.fromkeys((value + 1, value - 1, value * 2, 0, -value)):
            if other != value:
                yield path, other, f"uses the amount {other}, where its rule has {value}"
    elif key == "stat" and value in ("attack", "health"):
        yield path, _OTHER_STAT[value], f"changes {_OTHER_STAT[value]}, where its rule has {value}"
    elif key == "target" and value == "target":
        yield path, "self", "acts on itself, and not on its target"
    elif key == "target" and value == "row":
        for stat in _OTHER_STAT:
            text = f"acts only on the minion with the most {stat}"
            yield path, {"from": "row", "most": f"it.{stat}"}, text
        yield path, {"from": "row", "first": 1}, "acts only on the first minion of the row"
    elif type(value) is dict and (measure := value.get("most")) in _SWAPS:
        stat, source = measure.removeprefix("it."), value.get("from")
        yield path, value | {"most": _SWAPS[measure]}, f"picks by {_OTHER_STAT[stat]}, and not by {stat}"
        yield path, {"from": source, "least": measure}, f"picks the minion with the least {stat}"
        yield path, source, "acts on every minion of the row"
    elif type(value) is dict:
        for inner in value:
            yield from _edits(value[inner], (*path, inner))
    elif type(value) is list:
        for index, item in enumerate(value):
            yield from _edits(item, (*path, index))
