"""A game whose players move at once, with too many bids to list. Each turn, the higher bid takes a point."""

from dataclasses import dataclass, field
from typing import Annotated

from gamebatch import kit

TOO_DEAR = kit.Refusal("1.1", "A bid is more than its purse.")
PURSE = 10**6
LOTS = 3


@dataclass
class Room(kit.State):
    purses: dict[int, int] = field(default_factory=lambda: {1: PURSE, 2: PURSE})
    points: dict[int, int] = field(default_factory=lambda: {1: 0, 2: 0})
    sold: int = 0

    def players_to_move(self):
        return [1, 2]

    def outcome(self):
        if self.sold < LOTS:
            return None
        return kit.Outcome(
            None if self.points[1] == self.points[2] else max(self.points, key=self.points.get)
        )


class Sell(kit.Move):
    command = "sell"
    one: Annotated[int, kit.Argument("one", kit.Integer(0, PURSE))]
    two: Annotated[int, kit.Argument("two", kit.Integer(0, PURSE))]

    def checks(self, room):
        if self.one > room.purses[1] or self.two > room.purses[2]:
            yield TOO_DEAR

    def take_effect(self, room):
        room.purses[1] -= self.one
        room.purses[2] -= self.two
        room.sold += 1
        if self.one != self.two:
            room.points[1 if self.one > self.two else 2] += 1


class Bid(kit.Move):
    """One player's answer. It is no command."""

    command = "bid"
    amount: Annotated[int, kit.Argument("amount", kit.Integer(0, PURSE))]


class Bidding(kit.Contest):
    def choices(self, room, player):
        return None

    def random_choice(self, room, player, rng):
        return Bid(rng.randint(0, room.purses[player]))

    def read_answer(self, room, player, answer):
        return Bid(answer) if type(answer) is int and 0 <= answer <= room.purses[player] else None

    def substitute(self, room, player):
        return Bid(0), "turn"

    def combine(self, room, answers):
        return Sell(answers[1].amount, answers[2].amount)


class Auction(kit.Game):
    name = "auction"
    commands = kit.commands_in({"Sell": Sell})
    refusals = kit.refusals_in(globals())

    def start(self, setup):
        return Room()

    def view(self, room, player):
        return {"purse": room.purses[player], "total": sum(room.purses.values())}

    def guess(self, room, player, rng):
        return room.copy()

    def contest(self):
        return Bidding(self)
