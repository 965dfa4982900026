"""A game whose players move at once, with one command that has too many values to list."""

from dataclasses import dataclass
from typing import Annotated

from gamebatch import kit

WRONG_COUNT = kit.Refusal("1.1", "Give one bid for each player.")
TOO_DEAR = kit.Refusal("1.2", "A player cannot pay that bid.")
NO_PLAYER = kit.Refusal("2.1", "There is no such player.")


@dataclass
class Auction(kit.State):
    purses: list[int]
    lots: list[int]

    def player_numbers(self):
        return range(1, len(self.purses) + 1)

    def players_to_move(self):
        return self.player_numbers()

    def outcome(self):
        return kit.Outcome(self.lots.index(3) + 1) if 3 in self.lots else None


class Bid(kit.Move):
    command = "bid"
    rule = "1"
    bids: Annotated[list[int], kit.Argument("bids", kit.ListOf(kit.Integer()))]

    @classmethod
    def at_random(cls, auction, rng):
        return cls([rng.randint(0, purse) for purse in auction.purses])

    def checks(self, auction):
        if len(self.bids) != len(auction.purses):
            yield WRONG_COUNT
        elif any(bid > purse for bid, purse in zip(self.bids, auction.purses, strict=True)):
            yield TOO_DEAR

    def take_effect(self, auction):
        buyer = self.bids.index(max(self.bids))
        auction.purses[buyer] -= self.bids[buyer]
        auction.lots[buyer] += 1


class Beg(kit.Move):
    command = "beg"
    rule = "2"
    player: Annotated[int, kit.Argument("player", kit.Integer(1), values=Auction.player_numbers)]

    def checks(self, auction):
        if self.player > len(auction.purses):
            yield NO_PLAYER

    def take_effect(self, auction):
        auction.purses[self.player - 1] += 1


class GetPurse(kit.Query):
    command = "getPurse"
    player: Annotated[int, kit.Argument("player", kit.Integer(1), values=Auction.player_numbers)]

    def answer(self, auction):
        return auction.purses[self.player - 1]


class Bidding(kit.Game):
    name = "Sealed Bids"
    player_counts = (2, 3, 4)
    setup = kit.Record({"purses": kit.Field(kit.ListOf(kit.Integer(), 2, 4), required=True)})
    commands = kit.commands_in(globals())
    refusals = kit.refusals_in(globals())

    def start(self, setup):
        return Auction(setup["purses"], [0] * len(setup["purses"]))

    def random_setup(self, rng, players):
        return {"purses": [rng.randint(50, 5000) for _ in range(players)]}
