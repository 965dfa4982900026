"""The verbs that act on a player: on their cards, their mana and their hero."""

from typing import TYPE_CHECKING

from gamebatch.games.gwentstone.effects.words import (
    CARDS,
    HEROES,
    MINION_TYPE,
    NUMBER,
    OWN_CARDS,
    PLAYER,
    Parameter,
    Verb,
)
from gamebatch.games.gwentstone.engine import table, turns
from gamebatch.games.gwentstone.engine.events import raise_for_card
from gamebatch.games.gwentstone.engine.pieces import Card, CardType
from gamebatch.games.gwentstone.engine.rules import MAX_STAT, MOST_REPEATS
from gamebatch.games.gwentstone.engine.state import Frame, Player, State

if TYPE_CHECKING:
    from gamebatch.games.gwentstone.wording.effects import Wording

_AMOUNT = Parameter("amount", NUMBER)
_AMOUNT_OR_ONE = Parameter("amount", NUMBER, default=1)
_PLAYER = Parameter("player", PLAYER, default="you")


class Summon(Verb):
    name = "summon"
    description = "Put new minions in their row, while it has room. They do not count as placed."
    parameters = (Parameter("card", MINION_TYPE), _AMOUNT_OR_ONE, _PLAYER)

    def perform(self, state: State, frame: Frame, card_type: CardType, amount: int, player: Player) -> None:
        for _ in range(amount):
            card = Card(f"p{player.number}.summon{state.entered}", card_type, card_type.defaults)
            if not table.has_room(state, card, card_type.home_rows[player.number]):
                return
            table.place(state, card, card_type.home_rows[player.number], frame.program.rule, "summoned")

    def text(self, words: "Wording") -> str:
        side = words.player()
        whose = "" if side.who == "you" else f" for {side.who}"
        return f"summon {words.quantity('amount', words.written['card'], True, whose)}"


class Play(Verb):
    name = "play"
    description = "Place minions from your hand for free, while their row has room."
    parameters = (Parameter("card", OWN_CARDS),)

    def perform(self, state: State, frame: Frame, cards: list[Card]) -> None:
        hand = state.player(frame.owner).hand
        for card in cards:
            if (
                card in hand
                and card.type.is_minion
                and table.has_room(state, card, card.type.home_rows[frame.owner])
            ):
                hand.remove(card)
                table.place(state, card, card.type.home_rows[frame.owner], frame.program.rule)
                raise_for_card(state, "played", state.player(frame.owner), card)

    def text(self, words: "Wording") -> str:
        return f"place {words.selector('card', 'from')} for free"


class Discard(Verb):
    name = "discard"
    description = "Take cards out of either hand, for good."
    parameters = (Parameter("card", CARDS),)

    def perform(self, state: State, frame: Frame, cards: list[Card]) -> None:
        for card in cards:
            for player in state.players:
                if card in player.hand:
                    turns.discard(state, player, card, frame.program.rule)

    def text(self, words: "Wording") -> str:
        card, group = words.written["card"], words.group_of(words.written["card"])
        side = words.enemy if group == "enemyHand" else words.own
        if card in ("hand", "enemyHand"):
            return words.player_does(side, "discard", "your hand" if side.who == "you" else "their hand")
        return words.player_does(side, "discard", words.selector("card", ""))


class Draw(Verb):
    name = "draw"
    description = "Draw cards, while the deck has any."
    parameters = (_AMOUNT_OR_ONE, _PLAYER)

    def perform(self, state: State, frame: Frame, amount: int, player: Player) -> None:
        for _ in range(min(amount, len(player.deck) + MOST_REPEATS)):
            turns.draw(state, player, frame.program.rule)

    def text(self, words: "Wording") -> str:
        return words.player_does(words.player(), "draw", words.quantity("amount", "card", True))


class Mana(Verb):
    name = "mana"
    description = "Gain mana, or lose it down to 0."
    parameters = (_AMOUNT, _PLAYER)

    def perform(self, state: State, frame: Frame, amount: int, player: Player) -> None:
        change = max(-player.mana, min(amount, MAX_STAT - player.mana))
        turns.change_mana(state, player, change, frame.program.rule)

    def text(self, words: "Wording") -> str:
        verb = "lose" if words.is_negative("amount") else "gain"
        return words.player_does(words.player(), verb, words.quantity("amount", "mana"))


class Become(Verb):
    name = "become"
    description = "Turn a hero into another, which keeps its health and counters."
    parameters = (Parameter("hero", HEROES), _PLAYER)

    def perform(self, state: State, frame: Frame, heroes: list[CardType], player: Player) -> None:
        if heroes:
            table.transform(state, player.hero, heroes[0], frame.program.rule)

    def text(self, words: "Wording") -> str:
        hero = words.written["hero"] if words.is_card_name("hero") else words.selector("hero")
        return f"turn {words.player().hero} into {hero}"
