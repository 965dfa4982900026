"""The queries and statistics (section 6 of the rules)."""

from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.actions.arguments import PlayerIndex, X, Y
from gamebatch.games.gwentstone.actions.base import Query
from gamebatch.games.gwentstone.engine.rules import EMPTY_POSITION, NO_CARD_ON_TABLE
from gamebatch.games.gwentstone.engine.state import State
from gamebatch.system.compiled import mypyc_attr


@mypyc_attr(allow_interpreted_subclasses=True)
class PublicQuery(Query):
    """A query whose answer both players may know."""

    is_public = True


class GetPlayerDeck(Query):
    """Show the cards left in a player's deck, in the order they will be drawn."""

    command = "getPlayerDeck"
    rule = "6.1"
    is_plain = True
    player: PlayerIndex

    def answer(self, state: State) -> Json:
        return [card.json for card in state.player(self.player).deck]


class GetCardsInHand(Query):
    """Show a player's hand."""

    command = "getCardsInHand"
    rule = "6.1"
    is_plain = True
    player: PlayerIndex

    def answer(self, state: State) -> Json:
        return [card.json for card in state.player(self.player).hand]

    def seen_by(self, state: State) -> list[int]:
        return [self.player]


class GetEnvironmentCardsInHand(Query):
    """Show the environment cards in a player's hand. Classic edition only."""

    command = "getEnvironmentCardsInHand"
    rule = "6.2"
    editions = ("classic",)
    is_plain = True
    player: PlayerIndex

    def answer(self, state: State) -> Json:
        return [card.json for card in state.player(self.player).hand if card.type.kind == "environment"]

    def seen_by(self, state: State) -> list[int]:
        return [self.player]


class GetPlayerHero(PublicQuery):
    """Show a player's hero."""

    command = "getPlayerHero"
    rule = "6.3"
    is_plain = True
    player: PlayerIndex

    def answer(self, state: State) -> Json:
        return state.player(self.player).hero.to_output()


class GetPlayerMana(PublicQuery):
    """Show a player's mana."""

    command = "getPlayerMana"
    rule = "6.3"
    is_plain = True
    player: PlayerIndex

    def answer(self, state: State) -> Json:
        return state.player(self.player).mana

    def seen_by(self, state: State) -> list[int] | None:
        """The mana that is left would tell what a secret cost."""
        return [self.player] if state.has_secret(self.player) else None


class GetPlayerTurn(PublicQuery):
    """Show whose turn it is."""

    command = "getPlayerTurn"
    rule = "6.4"
    is_plain = True

    def answer(self, state: State) -> Json:
        return state.turn


class GetCardsOnTable(PublicQuery):
    """Show the four rows, row 0 first."""

    command = "getCardsOnTable"
    rule = "6.5"
    is_plain = True

    def answer(self, state: State) -> Json:
        return [[minion.to_output() for minion in row] if row else [] for row in state.rows]


class GetFrozenCardsOnTable(PublicQuery):
    """Show the frozen minions in one list, row 0 first, left to right."""

    command = "getFrozenCardsOnTable"
    rule = "6.6"
    is_plain = True

    def answer(self, state: State) -> Json:
        return [minion.to_output() for minion in state.minions() if minion.frozen]


class GetCardAtPosition(PublicQuery):
    """Show the minion at a position, or say that there is none."""

    command = "getCardAtPosition"
    rule = "6.7"
    is_plain = True
    x: X
    y: Y

    def answer(self, state: State) -> Json:
        minion = state.at((self.x, self.y))
        if minion is None:
            return state.ruleset.settings.messages.get(EMPTY_POSITION, NO_CARD_ON_TABLE.message)
        return minion.to_output()


class GetPlayerOneWins(PublicQuery):
    """Show player one's wins so far in this file."""

    command = "getPlayerOneWins"
    rule = "6.8"
    is_plain = True

    def answer(self, state: State) -> Json:
        return state.wins()[0]


class GetPlayerTwoWins(PublicQuery):
    """Show player two's wins so far in this file."""

    command = "getPlayerTwoWins"
    rule = "6.8"
    is_plain = True

    def answer(self, state: State) -> Json:
        return state.wins()[1]


class GetTotalGamesPlayed(PublicQuery):
    """Show how many games in this file have ended in a win."""

    command = "getTotalGamesPlayed"
    rule = "6.9"
    is_plain = True

    def answer(self, state: State) -> Json:
        return sum(state.wins())


def add_earlier_wins(entries: list[dict[str, Json]], one: int, two: int) -> None:
    """Correct the answers of games that were played as if none had come before them."""
    added: dict[str | None, int] = {
        GetPlayerOneWins.command: one,
        GetPlayerTwoWins.command: two,
        GetTotalGamesPlayed.command: one + two,
    }
    for entry in entries:
        if more := added.get(entry.get("command")):
            entry["output"] += more
