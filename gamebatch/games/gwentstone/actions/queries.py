"""The queries and statistics (section 6 of the rules)."""

from typing import ClassVar

from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.actions import base
from gamebatch.games.gwentstone.actions.arguments import PlayerIndex, X, Y
from gamebatch.games.gwentstone.engine.rules import EMPTY_POSITION, NO_CARD_ON_TABLE
from gamebatch.games.gwentstone.engine.state import State
from gamebatch.kit import Event
from gamebatch.system.compiled import mypyc_attr

_TABLE_EVENTS = ("placed", "summoned", "damaged", "changed", "died", "stolen", "countersChanged")


@mypyc_attr(allow_interpreted_subclasses=True)
class Query(base.Query):
    """A query that says what it shows, so that another engine's wrong answer can be traced to a move."""

    # The events that can change its answer.
    shows: ClassVar[tuple[str, ...]] = ()
    # Whether those are events of heroes, and not of other cards.
    shows_heroes: ClassVar[bool] = False
    # Whether it lists cards that have not been played, whose stats no move can have changed.
    lists_unplayed_cards: ClassVar[bool] = False
    # Whether its events only decide which cards it lists, and so cannot explain a wrong order.
    is_a_selection: ClassVar[bool] = False

    def is_changed_by(self, event: Event, state: State) -> bool:
        if event["event"] not in self.shows or self.echo.get("playerIdx") not in (None, event["player"]):
            return False
        # A minion that uses its ability stays where it is. Only a card that is used on a row leaves the hand.
        if event["event"] == "used" and "row" not in event:
            return False
        return is_about_a_hero(event, state) == self.shows_heroes


def is_about_a_hero(event: Event, state: State) -> bool:
    return any(player.hero.card.id == event.get("card") for player in state.players)


@mypyc_attr(allow_interpreted_subclasses=True)
class PublicQuery(Query):
    """A query whose answer both players may know."""

    is_public = True


class GetPlayerDeck(Query):
    """Show the cards left in a player's deck, in the order they will be drawn."""

    command = "getPlayerDeck"
    rule = "6.1"
    is_plain = True
    shows = ("drawn",)
    lists_unplayed_cards = True
    player: PlayerIndex

    def answer(self, state: State) -> Json:
        return [card.json for card in state.player(self.player).deck]


class GetCardsInHand(Query):
    """Show a player's hand."""

    command = "getCardsInHand"
    rule = "6.1"
    is_plain = True
    shows = ("drawn", "placed", "discarded", "used")
    lists_unplayed_cards = True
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
    shows = ("used",)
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
    shows = ("damaged", "changed", "became", "countersChanged")
    shows_heroes = True
    player: PlayerIndex

    def answer(self, state: State) -> Json:
        return state.player(self.player).hero.to_output()


class GetPlayerMana(PublicQuery):
    """Show a player's mana."""

    command = "getPlayerMana"
    rule = "6.3"
    is_plain = True
    shows = ("manaChanged",)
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
    shows = ("turnStart",)

    def answer(self, state: State) -> Json:
        return state.turn


class GetCardsOnTable(PublicQuery):
    """Show the four rows, row 0 first."""

    command = "getCardsOnTable"
    rule = "6.5"
    is_plain = True
    shows = _TABLE_EVENTS

    def answer(self, state: State) -> Json:
        return [[minion.to_output() for minion in row] if row else [] for row in state.rows]


class GetFrozenCardsOnTable(PublicQuery):
    """Show the frozen minions in one list, row 0 first, left to right."""

    command = "getFrozenCardsOnTable"
    rule = "6.6"
    is_plain = True
    shows = ("frozen", "thawed", "readied", "stolen", "died")
    is_a_selection = True

    def answer(self, state: State) -> Json:
        return [minion.to_output() for minion in state.minions() if minion.frozen]


class GetCardAtPosition(PublicQuery):
    """Show the minion at a position, or say that there is none."""

    command = "getCardAtPosition"
    rule = "6.7"
    is_plain = True
    shows = _TABLE_EVENTS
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
