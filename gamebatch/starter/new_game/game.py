"""Bonfire: take turns to feed one fire, whose heat may not pass 10. Whoever cannot play a card loses."""

from dataclasses import dataclass, replace
from random import Random
from typing import Annotated, Any

from gamebatch import kit

NO_CARD = kit.Refusal("1.1", "The hand has no such card.")
TOO_HOT = kit.Refusal("1.2", "That card would take the heat past 10.")


class Twig(kit.Card):
    name, heat = "Twig", 1


class Log(kit.Card):
    name, heat = "Log", 3


CARD = kit.CardShape(kit.cards_in(globals()))
DECK = kit.Field(kit.ListOf(CARD, least=8), "Each player is dealt four.", default=["Twig"] * 5 + ["Log"] * 7)


@dataclass
class Camp(kit.State):
    hands: dict[int, list[Any]]
    heat: int
    turn: int = 1
    rival: int = 2

    def players_to_move(self) -> list[int]:
        return [self.turn]

    def outcome(self) -> kit.Outcome | None:
        can_play = any(self.heat + card.heat <= 10 for card in self.hands[self.turn])
        return None if can_play else kit.Outcome(winner=self.rival)


class Burn(kit.Move[Camp]):
    command, is_public = "burn", True
    card: Annotated[Twig | Log, kit.Argument("card", CARD, "A card from your hand.")]

    def checks(self, camp: Camp) -> list[kit.Refusal]:
        if self.card not in camp.hands[camp.turn]:
            return [NO_CARD]
        return [TOO_HOT] if camp.heat + self.card.heat > 10 else []

    def take_effect(self, camp: Camp) -> None:
        camp.hands[camp.turn].remove(self.card)
        camp.heat += self.card.heat
        camp.announce("burned", "1", camp.turn, text=f"the heat is now {camp.heat}", seen_by=None)
        camp.turn, camp.rival = camp.rival, camp.turn


class GetHeat(kit.Query[Camp]):
    command = "getHeat"
    is_public = True

    def answer(self, camp: Camp) -> int:
        return camp.heat


class Bonfire(kit.Game[Camp, dict[str, Any]]):
    name = "Bonfire"
    commands = kit.commands_in(globals())
    refusals = kit.refusals_in(globals())
    setup = kit.Record({"seed": kit.Field(kit.SEED, "Shuffles the deck.", default=0), "deck": DECK})

    def start(self, setup: dict[str, Any]) -> Camp:
        deck = kit.Chance(setup["seed"]).shuffled(setup["deck"])
        return Camp(hands={1: deck[:4], 2: deck[4:8]}, heat=0)

    def view(self, camp: Camp, player: int) -> dict[str, Any]:
        return {"heat": camp.heat, "turn": camp.turn, "hand": [card.name for card in camp.hands[player]]}

    def guess(self, camp: Camp, player: int, rng: Random) -> Camp:
        guessed = {owner: rng.choices([Twig(), Log()], k=len(hand)) for owner, hand in camp.hands.items()}
        return replace(camp, hands=guessed | {player: list(camp.hands[player])})
