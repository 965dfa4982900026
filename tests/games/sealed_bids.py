"""Three players who bid at once, with purses that only their owners see."""

from dataclasses import dataclass, field
from typing import Annotated

from gamebatch import kit


@dataclass
class Room(kit.State):
    purses: dict[int, int] = field(default_factory=lambda: {1: 701, 2: 802, 3: 903})
    lots: list[str] = field(default_factory=lambda: ["vase", "clock"])
    sold: list[dict] = field(default_factory=list)

    def player_numbers(self):
        return (1, 2, 3)

    def players_to_move(self):
        return (1, 2, 3)

    def outcome(self):
        return None if self.lots else kit.Outcome(self.sold[-1]["buyer"])


class Sell(kit.Move):
    command = "sell"
    bids: Annotated[list[int], kit.Argument("bids", kit.ListOf(kit.Integer(0, 2)))]

    def take_effect(self, room):
        price = max(self.bids)
        buyer = self.bids.index(price) + 1
        room.purses[buyer] -= price
        room.sold.append({"lot": room.lots.pop(0), "buyer": buyer})
        room.announce("sold", "1", buyer, text=f"player {buyer} buys", seen_by=None)
        for player, purse in room.purses.items():
            room.announce("counted", "2", player, purse=purse)


class Label(kit.Move):
    command = "label"
    text: Annotated[str, kit.Argument("text", kit.TEXT)]
    place: Annotated[int, kit.Argument("place", kit.Integer(0, 1), default=0)]
    loud: Annotated[bool, kit.Argument("loud", kit.BOOLEAN, default=False)]

    def take_effect(self, room):
        room.lots[self.place] = self.text.upper() if self.loud else self.text


class GetPurse(kit.Query):
    command = "getPurse"
    player: Annotated[int, kit.Argument("player", kit.Integer(1, 3))]

    def answer(self, room):
        return room.purses[self.player]

    def seen_by(self, room):
        return [self.player]


class GetPurses(kit.Query):
    command = "getPurses"

    def answer(self, room):
        return list(room.purses.values())


COMMANDS = kit.commands_in(globals())


class Bid(kit.Move):
    """One player's answer. It is no command, so it comes after the registry."""

    command = "bid"
    amount: Annotated[int, kit.Argument("amount", kit.Integer(0, 2))]


class Bidding(kit.Contest):
    def choices(self, room, player):
        return [Bid(amount) for amount in range(3)]

    def combine(self, room, answers):
        return Sell([answers[player].amount for player in (1, 2, 3)])


class SealedBids(kit.Game):
    name = "sealed bids"
    player_counts = (3,)
    commands = COMMANDS

    def start(self, setup):
        return Room()

    def view(self, room, player):
        return {"lots": room.lots, "sold": room.sold, "purse": room.purses[player]}

    def contest(self):
        return Bidding(self)
