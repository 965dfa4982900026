"""Floes: two penguins on melting ice. Whoever has no move on their turn loses."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any

from gamebatch import kit

NO_FLOE = kit.Refusal("1.1", "There is no free floe there.")
TOO_FAR = kit.Refusal("1.2", "That floe is not beside your penguin.")
NO_TORCH = kit.Refusal("2.1", "You have used your torch.")
TOO_NEAR = kit.Refusal("2.2", "That floe is beside the other penguin.")

ICE, WATER = "", "~"
Place = tuple[int, int]


@dataclass
class Bay(kit.State):
    # Each place holds ice, water or a player's number.
    bay: list[list[int | str]]
    torches: dict[int, int]
    turn: int = 1

    def players_to_move(self) -> list[int]:
        return [self.turn]

    def outcome(self) -> kit.Outcome | None:
        floes = self.places_of(ICE)
        can_hop = any(self.is_beside(floe, self.turn) for floe in floes)
        can_melt = self.torches[self.turn] and not all(self.is_beside(floe, self.other()) for floe in floes)
        return None if can_hop or can_melt else kit.Outcome(self.other())

    def other(self) -> int:
        return 3 - self.turn

    def places_of(self, what: int | str) -> list[Place]:
        return [
            (row, column) for row, line in enumerate(self.bay) for column, it in enumerate(line) if it == what
        ]

    def is_beside(self, place: Place, player: int) -> bool:
        ((row, column),) = self.places_of(player)
        return abs(place[0] - row) + abs(place[1] - column) == 1


def lines(bay: Bay) -> range:
    return range(len(bay.bay))


class OnFloe(kit.Move[Bay]):
    row: Annotated[int, kit.Argument("row", kit.Integer(0, 5), "Which row?", values=lines)]
    column: Annotated[int, kit.Argument("column", kit.Integer(0, 5), "Which column?", values=lines)]

    def checks(self, bay: Bay) -> Iterator[kit.Refusal]:
        if (self.row, self.column) not in bay.places_of(ICE):
            yield NO_FLOE


class Hop(OnFloe):
    """Hop to a floe beside your penguin. The one that it leaves sinks."""

    command, rule = "hop", "1"

    def checks(self, bay: Bay) -> Iterator[kit.Refusal]:
        yield from super().checks(bay)
        if not bay.is_beside((self.row, self.column), bay.turn):
            yield TOO_FAR

    def take_effect(self, bay: Bay) -> None:
        ((row, column),) = bay.places_of(bay.turn)
        bay.bay[row][column], bay.bay[self.row][self.column] = WATER, bay.turn
        bay.announce("hopped", "1", bay.turn, text=f"player {bay.turn} hops to {self.row}, {self.column}")
        bay.turn = bay.other()


class Melt(OnFloe):
    """Use up your torch to melt a floe that is not beside the other penguin."""

    command, rule = "melt", "2"

    def checks(self, bay: Bay) -> Iterator[kit.Refusal]:
        yield from super().checks(bay)
        if not bay.torches[bay.turn]:
            yield NO_TORCH
        if bay.is_beside((self.row, self.column), bay.other()):
            yield TOO_NEAR

    def take_effect(self, bay: Bay) -> None:
        bay.bay[self.row][self.column] = WATER
        bay.torches[bay.turn] -= 1
        bay.announce("melted", "2", bay.turn, text=f"player {bay.turn} melts {self.row}, {self.column}")
        bay.turn = bay.other()


class GetBay(kit.Query[Bay]):
    """Show every place, and the torches that are left."""

    command, is_public = "getBay", True

    def answer(self, bay: Bay) -> Any:
        return {"bay": bay.bay, "torches": bay.torches}


class Floes(kit.Game[Bay, dict[str, Any]]):
    name = "Floes"
    commands = kit.commands_in(globals())
    refusals = kit.refusals_in(globals())
    setup = kit.Record({"size": kit.Field(kit.Integer(2, 6), "The length of a side.", default=5)})

    def start(self, setup: dict[str, Any]) -> Bay:
        bay: list[list[int | str]] = [[ICE] * setup["size"] for _ in range(setup["size"])]
        bay[0][0], bay[-1][-1] = 1, 2
        return Bay(bay, {1: 1, 2: 1})
