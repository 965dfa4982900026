"""The queries and statistics (section 6 of the rules)."""

from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.core.commands.arguments import PlayerIndex, X, Y
from gamebatch.games.gwentstone.core.commands.base import Query, command
from gamebatch.games.gwentstone.core.rules import NO_CARD_ON_TABLE
from gamebatch.games.gwentstone.core.state import State


@command("getPlayerDeck")
class GetPlayerDeck(Query):
    """Show the cards left in a player's deck, in the order they will be drawn."""

    rule = "6.1"
    player: PlayerIndex

    def answer(self, state: State) -> Json:
        return [card.json for card in state.players[self.player - 1].deck]


@command("getCardsInHand")
class GetCardsInHand(Query):
    """Show a player's hand."""

    rule = "6.1"
    player: PlayerIndex

    def answer(self, state: State) -> Json:
        return [card.json for card in state.players[self.player - 1].hand]


@command("getEnvironmentCardsInHand", editions=("classic",))
class GetEnvironmentCardsInHand(Query):
    """Show the environment cards in a player's hand. Classic edition only."""

    rule = "6.2"
    player: PlayerIndex

    def answer(self, state: State) -> Json:
        return [card.json for card in state.players[self.player - 1].hand if not card.type.is_minion]


@command("getPlayerHero")
class GetPlayerHero(Query):
    """Show a player's hero."""

    rule = "6.3"
    player: PlayerIndex

    def answer(self, state: State) -> Json:
        return state.players[self.player - 1].hero.to_output()


@command("getPlayerMana")
class GetPlayerMana(Query):
    """Show a player's mana."""

    rule = "6.3"
    player: PlayerIndex

    def answer(self, state: State) -> Json:
        return state.players[self.player - 1].mana


@command("getPlayerTurn")
class GetPlayerTurn(Query):
    """Show whose turn it is."""

    rule = "6.4"

    def answer(self, state: State) -> Json:
        return state.turn


@command("getCardsOnTable")
class GetCardsOnTable(Query):
    """Show the four rows, row 0 first."""

    rule = "6.5"

    def answer(self, state: State) -> Json:
        return [[minion.to_output() for minion in row] for row in state.rows]


@command("getFrozenCardsOnTable")
class GetFrozenCardsOnTable(Query):
    """Show the frozen minions in one list, row 0 first, left to right."""

    rule = "6.6"

    def answer(self, state: State) -> Json:
        return [minion.to_output() for minion in state.minions() if minion.frozen]


@command("getCardAtPosition")
class GetCardAtPosition(Query):
    """Show the minion at a position, or say that there is none."""

    rule = "6.7"
    x: X
    y: Y

    def answer(self, state: State) -> Json:
        minion = state.at((self.x, self.y))
        return minion.to_output() if minion else NO_CARD_ON_TABLE.message


@command("getPlayerOneWins")
class GetPlayerOneWins(Query):
    """Show player one's wins so far in this file."""

    rule = "6.8"

    def answer(self, state: State) -> Json:
        return state.wins()[0]


@command("getPlayerTwoWins")
class GetPlayerTwoWins(Query):
    """Show player two's wins so far in this file."""

    rule = "6.8"

    def answer(self, state: State) -> Json:
        return state.wins()[1]


@command("getTotalGamesPlayed")
class GetTotalGamesPlayed(Query):
    """Show how many games in this file have ended in a win."""

    rule = "6.9"

    def answer(self, state: State) -> Json:
        return sum(state.wins())
