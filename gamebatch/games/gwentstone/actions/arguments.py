"""The arguments of GwentStone's commands."""

from random import Random
from typing import Annotated

from gamebatch.documents.report import Report
from gamebatch.documents.shapes import COUNT, PLAYER
from gamebatch.documents.text import Json, JsonPath
from gamebatch.games.gwentstone.engine.rules import ROWS
from gamebatch.games.gwentstone.engine.ruleset import STANDARD
from gamebatch.games.gwentstone.engine.state import Position, State
from gamebatch.kit import Argument, Field, Integer, Record, Shape

_X = Field(COUNT, "The row: 0 and 1 are player two's, 2 and 3 player one's.", required=True)
_Y = Field(COUNT, "The place in the row, from 0 at the left.", required=True)


class Coordinates(Shape[Position]):
    record = Record({"x": _X, "y": _Y})

    def read(self, value: Json, path: JsonPath, report: Report) -> Position | None:
        fields = self.record.read(value, path, report)
        return (fields["x"], fields["y"]) if fields and len(fields) == 2 else None

    def write(self, value: Position) -> Json:
        return {"x": value[0], "y": value[1]}

    def sample(self, rng: Random) -> Json:
        return {"x": rng.randrange(ROWS + 1), "y": rng.randrange(STANDARD.row_size + 1)}

    def schema(self) -> dict[str, Json]:
        return self.record.schema()


def occupied(state: State) -> list[Position]:
    return [(x, y) for x, row in enumerate(state.rows) for y in range(len(row))]


def _hand_indices(state: State) -> range:
    return range(len(state.active.hand))


def _options(state: State) -> range:
    return range(len(state.choice.options) if state.choice else 0)


def _places(state: State) -> range:
    return range(state.ruleset.row_size)


def _rows(state: State) -> tuple[int, ...]:
    return (0, 1, 2, 3)


COORDINATES = Coordinates()
HandIndex = Annotated[
    int, Argument("handIdx", COUNT, "The card's place in the hand, from 0.", 0, _hand_indices)
]
Attacker = Annotated[
    Position, Argument("cardAttacker", COORDINATES, "The minion that acts.", (2, 0), occupied)
]
Attacked = Annotated[
    Position, Argument("cardAttacked", COORDINATES, "The minion it aims at.", (1, 0), occupied)
]
AffectedRow = Annotated[int, Argument("affectedRow", Integer(0, ROWS - 1), "The row it aims at.", 1, _rows)]
PlayerIndex = Annotated[int, Argument("playerIdx", PLAYER, "The player: 1 or 2.", 1, lambda state: (1, 2))]
X = Annotated[int, Argument("x", COUNT, _X.description, 2, _rows)]
Y = Annotated[int, Argument("y", COUNT, _Y.description, 0, _places)]
OptionIndex = Annotated[
    int, Argument("option", COUNT, "The option's place in the list, from 0.", 0, _options)
]
