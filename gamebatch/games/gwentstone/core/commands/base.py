"""What GwentStone's commands share: their arguments, and their base classes."""

from collections.abc import Callable, Iterable
from functools import cache
from itertools import product
from typing import TYPE_CHECKING, Annotated, ClassVar

from gamebatch import kit
from gamebatch.documents.report import Report
from gamebatch.documents.shapes import COUNT, PLAYER
from gamebatch.documents.text import Json, JsonPath
from gamebatch.games.gwentstone.core.pieces import Unit
from gamebatch.games.gwentstone.core.rules import (
    ATTACKER_CANNOT_ATTACK,
    CANNOT_ATTACK,
    CANNOT_BE_AIMED_AT,
    ROWS,
    UNTARGETABLE,
)
from gamebatch.games.gwentstone.core.settings import STANDARD
from gamebatch.games.gwentstone.core.state import Position, State
from gamebatch.kit import Argument, Field, Integer, Record, Refusal, Shape

if TYPE_CHECKING:
    from random import Random

_X = Field(COUNT, "The row: 0 and 1 are player two's, 2 and 3 player one's.", required=True)
_Y = Field(COUNT, "The place in the row, from 0 at the left.", required=True)


class Coordinates(Shape[Position]):
    record = Record({"x": _X, "y": _Y})

    def read(self, value: Json, path: JsonPath, report: Report) -> Position | None:
        fields = self.record.read(value, path, report)
        return (fields["x"], fields["y"]) if fields and len(fields) == 2 else None

    def write(self, value: Position) -> Json:
        return {"x": value[0], "y": value[1]}

    def sample(self, rng: "Random") -> Json:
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


def _rows(state: State) -> range:
    return range(ROWS)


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


Action = kit.Action[State]
AnyMove = kit.Move[State]
EDITIONS = ("lite", "classic")


class Query(kit.Query[State]):
    """Its answer may share only what never changes, since it is not copied."""

    editions: ClassVar[tuple[str, ...]] = EDITIONS
    # Whether the course's format has it, so that other engines know it.
    is_plain: ClassVar[bool] = False

    def perform(self, state: State) -> dict[str, Json]:
        entry = self.echo.copy()
        entry["output"] = self.answer(state)
        return entry


class Move(kit.Move[State]):
    """Its checks are a list of all that fail, since suites also test the order of two."""

    suspected_of_ending = False
    editions: ClassVar[tuple[str, ...]] = EDITIONS
    is_plain: ClassVar[bool] = False

    def checks(self, state: State) -> list[Refusal]:
        return []

    @classmethod
    def candidates(cls, state: State) -> Iterable["Move"]:
        return shared_for_every_argument(cls, state)

    def refusal(self, state: State) -> Refusal | None:
        if state.halt:
            return state.ruleset.refusals[state.halt.rule]
        failed = self.checks(state)
        return state.ruleset.reported(self.command, failed) if failed else None

    def perform(self, state: State) -> dict[str, Json] | None:
        # Most moves are accepted, and this spares them a call.
        if (state.halt or self.checks(state)) and (refusal := self.refusal(state)):
            return self.echo | {"error": refusal.message}
        self.take_effect(state)
        return {"gameEnded": state.ruleset.endings[state.winner]} if state.is_over else None


def keyword_checks(state: State, attacker: Unit | None, target: Unit) -> list[Refusal]:
    """The checks that keywords add to an attack, or with no `attacker`, to aiming at a minion."""
    failed = []
    if UNTARGETABLE in target.keywords and target.owner != state.turn:
        failed.append(CANNOT_BE_AIMED_AT)
    if attacker and CANNOT_ATTACK in attacker.keywords:
        failed.append(ATTACKER_CANNOT_ATTACK)
    return failed


# One instance for each set of arguments, since making a move costs more than checking it.
shared: Callable[..., Move] = cache(lambda cls, *values: cls(*values))


def shared_for_every_argument(cls: type[Action], state: State) -> list[Move]:
    ranges = [argument.possible_values(state) or () for argument in cls.arguments.values()]
    return [shared(cls, *values) for values in product(*ranges)]


def legal_moves(state: State) -> list[AnyMove]:
    """The moves that fail no check, in the registry's order and then by their arguments."""
    if state.halt:
        return list(state.ruleset.moves["choose"].candidates(state))
    legal = []
    for candidates, checks in state.ruleset.move_finders:
        for move in candidates(state):
            if not checks(move, state):
                legal.append(move)
    return legal
