"""Harbour: trade for coins with a hidden hand of three cards. When the deck is empty, the richest win."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from random import Random
from typing import Annotated, Any

from gamebatch import kit

NO_CARD = kit.Refusal("1.1", "You do not hold that card.")
TOO_DEAR = kit.Refusal("1.2", "You have too few coins for that card.")
NEEDS_RIVAL = kit.Refusal("1.3", "That card must be aimed at a rival.")
NOT_AIMED = kit.Refusal("1.4", "That card is not aimed at anyone.")
GUARDED = kit.Refusal("1.5", "That rival has a dog.")


class Cargo(kit.Card):
    cost = 0
    _is_aimed = False

    def act(self, port: "Port", own: "Trader", rival: "Trader") -> None:
        raise NotImplementedError


class Tea(Cargo):
    """Gain 2 coins."""

    name = "Tea"

    def act(self, port: "Port", own: "Trader", rival: "Trader") -> None:
        own.coins += 2


class Silk(Cargo):
    """Gain 7 coins."""

    name, cost = "Silk", 3

    def act(self, port: "Port", own: "Trader", rival: "Trader") -> None:
        own.coins += 7


class Dog(Cargo):
    """Gain 1 coin. No card can be aimed at you until your next turn."""

    name = "Dog"

    def act(self, port: "Port", own: "Trader", rival: "Trader") -> None:
        own.coins += 1
        own.dog = True


class Thief(Cargo):
    """Take up to 2 coins from a rival."""

    name, _is_aimed = "Thief", True

    def act(self, port: "Port", own: "Trader", rival: "Trader") -> None:
        taken = min(2, rival.coins)
        rival.coins -= taken
        own.coins += taken


class Spy(Cargo):
    """Look at a rival's hand, and gain 2 coins for each Tea or Silk in it."""

    name, cost, _is_aimed = "Spy", 1, True

    def act(self, port: "Port", own: "Trader", rival: "Trader") -> None:
        own.coins += 2 * sum(isinstance(card, Tea | Silk) for card in rival.hand)
        hand = ", ".join(card.name for card in rival.hand)
        port.announce("spied", "2", port.turn, hand=list(rival.hand), text=f"player {port.turn} sees {hand}")


class Barter(Cargo):
    """Swap hands with a rival, who then draws a card."""

    name, cost, _is_aimed = "Barter", 1, True

    def act(self, port: "Port", own: "Trader", rival: "Trader") -> None:
        own.hand, rival.hand = rival.hand, own.hand


CARD = kit.CardShape[Any](kit.cards_in(globals()))
DECK = ["Tea"] * 7 + ["Silk"] * 4 + ["Dog"] * 4 + ["Thief"] * 4 + ["Spy"] * 3 + ["Barter"] * 2


@dataclass
class Trader:
    hand: list[Cargo] = field(default_factory=list)
    coins: int = 1
    dog: bool = False


@dataclass
class Port(kit.State):
    traders: dict[int, Trader]
    deck: list[Cargo]
    played: list[Cargo] = field(default_factory=list)
    dumped: list[Cargo] = field(default_factory=list)
    turn: int = 1

    def player_numbers(self) -> list[int]:
        return list(self.traders)

    def players_to_move(self) -> list[int]:
        return [self.turn]

    def outcome(self) -> kit.Outcome | None:
        if self.deck:
            return None
        most = max(trader.coins for trader in self.traders.values())
        return kit.Outcome.shared(number for number, trader in self.traders.items() if trader.coins == most)

    def fill_hands(self) -> None:
        for number, trader in self.traders.items():
            while len(trader.hand) < 3 and self.deck:
                trader.hand.append(card := self.deck.pop())
                self.announce("drawn", "3", number, card=card, text=f"player {number} draws {card.name}")

    def end_turn(self) -> None:
        self.fill_hands()
        self.turn = self.turn % len(self.traders) + 1
        self.traders[self.turn].dog = False


class Play(kit.Move[Port]):
    """Pay for a card, and do what it says."""

    command, rule, is_public = "play", "1", True
    card: Annotated[Cargo, kit.Argument("card", CARD, "Which card?")]
    rival: Annotated[int | None, kit.Argument("rival", kit.PLAYER, "At which rival?", default=None)]

    def checks(self, port: Port) -> Iterator[kit.Refusal]:
        own = port.traders[port.turn]
        if self.card not in own.hand:
            yield NO_CARD
        if own.coins < self.card.cost:
            yield TOO_DEAR
        if not self.card._is_aimed:
            yield from [] if self.rival is None else [NOT_AIMED]
        elif self.rival not in port.traders or self.rival == port.turn:
            yield NEEDS_RIVAL
        elif port.traders[self.rival].dog:
            yield GUARDED

    def take_effect(self, port: Port) -> None:
        own = port.traders[port.turn]
        own.hand.remove(self.card)
        own.coins -= self.card.cost
        port.played.append(self.card)
        text = f"player {port.turn} plays {self.card.name}" + (
            f" at player {self.rival}" if self.rival else ""
        )
        port.announce("played", "1", port.turn, card=self.card, text=text, seen_by=None)
        self.card.act(port, own, port.traders[self.rival or port.turn])
        port.end_turn()


class Dump(kit.Move[Port]):
    """Throw a card away, face down, for 1 coin."""

    command, rule = "dump", "4"
    card: Annotated[Cargo, kit.Argument("card", CARD, "Which card?")]

    def checks(self, port: Port) -> Iterator[kit.Refusal]:
        if self.card not in port.traders[port.turn].hand:
            yield NO_CARD

    def take_effect(self, port: Port) -> None:
        port.traders[port.turn].hand.remove(self.card)
        port.traders[port.turn].coins += 1
        port.dumped.append(self.card)
        port.announce("dumped", "4", port.turn, text=f"player {port.turn} dumps a card", seen_by=None)
        port.end_turn()


class GetTrader(kit.Query[Port]):
    """Show a player's hand, coins and dog."""

    command = "getTrader"
    player: Annotated[int, kit.Argument("player", kit.PLAYER)]

    def answer(self, port: Port) -> Any:
        trader = port.traders.get(self.player)
        return trader and {
            "hand": [card.name for card in trader.hand],
            "coins": trader.coins,
            "dog": trader.dog,
        }

    def seen_by(self, port: Port) -> list[int]:
        return [self.player]


class Harbour(kit.Game[Port, dict[str, Any]]):
    name = "Harbour"
    player_counts = (2, 3, 4)
    commands = kit.commands_in(globals())
    refusals = kit.refusals_in(globals())
    setup = kit.Record(
        {
            "players": kit.Field(kit.Integer(2, 4), default=2),
            "seed": kit.Field(kit.SEED, "Shuffles the deck.", default=0),
            "deck": kit.Field(kit.ListOf(CARD, least=13), default=DECK),
        }
    )

    def random_setup(self, rng: Random, players: int) -> dict[str, Any]:
        return {"players": players, "seed": kit.SEED.sample(rng)}

    def start(self, setup: dict[str, Any]) -> Port:
        traders = {number: Trader() for number in range(1, setup["players"] + 1)}
        return Port(traders, kit.Chance(setup["seed"]).shuffled(setup["deck"]))

    def begin(self, port: Port) -> None:
        port.fill_hands()

    def view(self, port: Port, player: int) -> dict[str, Any]:
        traders = {number: {"coins": each.coins, "dog": each.dog} for number, each in port.traders.items()}
        piles = {"deck": len(port.deck), "dumped": len(port.dumped), "played": port.played}
        return {"hand": port.traders[player].hand, "traders": traders, **piles}

    def guess(self, port: Port, player: int, rng: Random) -> Port:
        guess = port.copy()
        piles = [guess.deck, guess.dumped, *(each.hand for n, each in guess.traders.items() if n != player)]
        unseen = sorted((card for pile in piles for card in pile), key=repr)
        rng.shuffle(unseen)
        for pile in piles:
            pile[:] = [unseen.pop() for _ in pile]
        return guess
