"""Giving a command's arguments by name: a card in hand, a minion on the table, or an option of a choice."""

from gamebatch.documents.report import Report
from gamebatch.documents.shapes import COUNT, expected, text_or, whole_number
from gamebatch.documents.text import Json, JsonPath, clip, fold, printable, show
from gamebatch.games.gwentstone.actions.arguments import COORDINATES
from gamebatch.games.gwentstone.engine.machine import describe_choice
from gamebatch.games.gwentstone.engine.pieces import Card
from gamebatch.games.gwentstone.engine.ruleset import Ruleset
from gamebatch.games.gwentstone.engine.state import Position, State
from gamebatch.kit import Argument, Field, Name, Naming, NoMatchError, Shape


class Names:
    def __init__(self, ruleset: Ruleset) -> None:
        cards = ruleset.cards.values()
        self.held = Name("minion or environment card", (card.name for card in cards if card.kind != "hero"))
        self.position = _PositionOrName(Name("minion", (card.name for card in cards if card.is_minion)))

    def naming(self, argument: Argument) -> Naming | None:
        if argument.key == "handIdx":
            field = Field(self.held, "The first card of this name in the hand, in place of handIdx.")
            return Naming("card", field, _find_in_hand)
        if argument.key == "option" and argument.shape is COUNT:
            field = Field(_IndexOrName(), f"{argument.description} Or its name.", required=True)
            return Naming(argument.key, field, _find_option)
        if argument.shape is COORDINATES:
            return Naming(
                argument.key, Field(self.position, argument.description, required=True), _find_on_table
            )
        return None


class _PositionOrName(Shape[Position | str]):
    def __init__(self, names: Name) -> None:
        self.names = names

    def read(self, value: Json, path: JsonPath, report: Report) -> Position | str | None:
        if type(value) is str:
            return self.names.read(value, path, report)
        if type(value) is dict:
            return COORDINATES.read(value, path, report)
        expected('a minion\'s name, or {"x": ROW, "y": PLACE}', value, path, report)
        return None

    def schema(self) -> dict[str, Json]:
        return text_or(self.names.schema(), COORDINATES.schema())


class _IndexOrName(Shape[int | str]):
    def read(self, value: Json, path: JsonPath, report: Report) -> int | str | None:
        if type(value) is str and whole_number(value) is None:
            return value
        return COUNT.read(value, path, report)

    def schema(self) -> dict[str, Json]:
        return {"anyOf": [COUNT.schema(), {"type": "string"}]}


def _find_in_hand(name: str, state: State) -> int:
    hand = state.active.hand
    for index, card in enumerate(hand):
        if card.type.name == name:
            return index
    raise NoMatchError(f"player {state.turn} has no {show(name)} in hand; it holds {_listing(hand)}")


def _find_on_table(name: str, state: State) -> Position:
    found = [state.position_of(minion) for minion in state.minions() if minion.type.name == name]
    if not found:
        listing = _listing([minion.card for minion in state.minions()])
        raise NoMatchError(f"no {show(name)} is on the table; it holds {listing}")
    if len(found) > 1:
        places = " or ".join(f'{{"x": {x}, "y": {y}}}' for x, y in found)
        raise NoMatchError(f"{len(found)} minions are named {show(name)}; write {places}")
    return found[0]


def _find_option(name: str, state: State) -> int:
    choice = describe_choice(state)
    if choice is None:
        raise NoMatchError(f"no choice is pending, so {show(name)} is not an option")
    options = choice["options"]
    found = [index for index, option in enumerate(options) if fold(option["name"]) == fold(name)]
    if not found:
        names = show([option["name"] for option in options], 200)
        raise NoMatchError(f"{show(name)} is not among the options: {names}")
    # Of several cards in a hand the first is meant, as with "card".
    if len(found) > 1 and "handIdx" not in options[0]:
        raise NoMatchError(
            f"{len(found)} options are named {show(name)}; write {' or '.join(map(str, found))}"
        )
    return found[0]


def _listing(cards: list[Card]) -> str:
    return clip(printable(", ".join(card.type.name for card in cards)), 200) or "nothing"
