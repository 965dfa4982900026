"""A game with candidate moves and an outcome, and nothing else that is optional."""

from dataclasses import dataclass, field
from typing import Annotated

from gamebatch import kit

TAKEN = kit.Refusal("1.1", "That square is taken.")
LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))


@dataclass
class Grid(kit.State):
    turn: int
    squares: list[int] = field(default_factory=lambda: [0] * 9)

    def players_to_move(self):
        return [self.turn]

    def outcome(self):
        for a, b, c in LINES:
            if self.squares[a] and self.squares[a] == self.squares[b] == self.squares[c]:
                return kit.Outcome(self.squares[a])
        return kit.Outcome(None) if all(self.squares) else None


class Mark(kit.Move):
    """Mark an empty square."""

    command = "mark"
    square: Annotated[int, kit.Argument("square", kit.Integer(0, 8))]

    def checks(self, grid):
        if grid.squares[self.square]:
            yield TAKEN

    def take_effect(self, grid):
        grid.squares[self.square] = grid.turn
        grid.turn = 2 if grid.turn == 1 else 1


class GetGrid(kit.Query):
    """Show the nine squares."""

    command = "getGrid"

    def answer(self, grid):
        return grid.squares


class TicTacToe(kit.Game):
    name = "tic-tac-toe"
    setup = kit.Record({"first": kit.Field(kit.Integer(1, 2), "Who starts.", default=1)})
    commands = kit.commands_in(globals())
    refusals = kit.refusals_in(globals())

    def start(self, setup):
        return Grid(setup["first"])
