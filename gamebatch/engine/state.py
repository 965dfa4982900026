"""A game at one moment: small, plain data."""

from typing import Any

from gamebatch.documents.text import Json
from gamebatch.engine.pieces import HERO_ROW, Card, Unit
from gamebatch.engine.rules import ROWS, Refusal
from gamebatch.engine.ruleset import Program, Ruleset

Position = tuple[int, int]
ROW_OWNERS = (2, 2, 1, 1)


class Player:
    __slots__ = ("deck", "hand", "hero", "mana", "number", "rows", "tanks")

    def __init__(self, number: int, hero: Unit, deck: list[Card], rows: list[list[Unit]]) -> None:
        self.number = number
        self.hero = hero
        self.deck = deck
        self.hand: list[Card] = []
        self.mana = 0
        self.rows = (rows[2], rows[3]) if number == 1 else (rows[0], rows[1])
        self.tanks = 0


class Frame:
    """An effect under way: whose it is, how far it has come, and what its names stand for."""

    __slots__ = ("it", "names", "owner", "position", "program", "row", "unit")

    def __init__(
        self, program: Program, owner: int, unit: Unit | None, names: dict[str, list[Any]], row: int = -1
    ) -> None:
        self.program = program
        self.position = 0
        self.owner = owner
        self.unit = unit
        self.names = names
        self.row = row
        # The candidate that a selector is testing. It lasts no longer than one step.
        self.it: Any = None


class State:
    __slots__ = (
        "active",
        "earlier_wins",
        "entered",
        "events",
        "halt",
        "is_over",
        "observed",
        "opponent",
        "players",
        "round",
        "rows",
        "ruleset",
        "starting_player",
        "turn",
        "winner",
    )

    def __init__(
        self, ruleset: Ruleset, heroes: tuple[Card, Card], decks: list[list[Card]], starting_player: int
    ) -> None:
        self.ruleset = ruleset
        self.rows: list[list[Unit]] = [[], [], [], []]
        self.players = (
            Player(1, Unit(heroes[0], 1, HERO_ROW, 0), decks[0], self.rows),
            Player(2, Unit(heroes[1], 2, HERO_ROW, 1), decks[1], self.rows),
        )
        # How many units have come into play.
        self.entered = 2
        self.starting_player = starting_player
        self.round = 0
        self.give_turn_to(starting_player)
        self.is_over = False
        self.winner: int | None = None
        # Why no ordinary move can be made now, if so.
        self.halt: Refusal | None = None
        self.earlier_wins = (0, 0)
        self.listen(None)

    def give_turn_to(self, player: int) -> None:
        self.turn = player
        self.active = self.players[player - 1]
        self.opponent = self.players[2 - player]

    def at(self, position: Position) -> Unit | None:
        x, y = position
        if x < ROWS:
            row = self.rows[x]
            if y < len(row):
                return row[y]
        return None

    def minion(self, position: Position) -> Unit:
        """The minion at a position that is known to hold one."""
        return self.rows[position[0]][position[1]]

    def position_of(self, minion: Unit) -> Position:
        return minion.row, self.rows[minion.row].index(minion)

    def minions(self) -> list[Unit]:
        rows = self.rows
        return rows[0] + rows[1] + rows[2] + rows[3]

    def wins(self) -> tuple[int, int]:
        """Each player's wins in this file, this game included."""
        one, two = self.earlier_wins
        return one + (self.winner == 1), two + (self.winner == 2)

    def listen(self, events: list[dict[str, Json]] | None) -> None:
        """Collect events in a list from now on, or stop with None."""
        self.events = events
        # Callers test this before they build an event, so an unwatched game pays next to nothing.
        self.observed = events is not None
