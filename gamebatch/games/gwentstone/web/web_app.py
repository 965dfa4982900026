"""GwentStone in the web app: its welcome, its deals between two decks, and its table."""

import secrets
from collections.abc import Sequence
from functools import cached_property
from zlib import crc32

import orjson

from gamebatch.documents.document import from_value
from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.engine.opening import Opening
from gamebatch.games.gwentstone.engine.state import State, opponent_of
from gamebatch.games.gwentstone.rules import GwentStone
from gamebatch.games.gwentstone.saves.reading import read_ruleset
from gamebatch.games.gwentstone.saves.writing import ruleset_json
from gamebatch.games.gwentstone.scenarios.layout import DECK_KEYS, HERO_KEYS
from gamebatch.games.gwentstone.view.board import CardTable
from gamebatch.games.gwentstone.web.authoring import GwentStoneAuthor
from gamebatch.games.gwentstone.web.deck_builder import DeckBuilder
from gamebatch.games.gwentstone.web.decks import scenario_for
from gamebatch.games.gwentstone.web.headers import GwentStoneHeaders
from gamebatch.games.gwentstone.web.live import LiveTable
from gamebatch.kit import BoardSource, LookOf, Options, SkinTerms, WebApp
from gamebatch.system.assets import page_asset

# All that the shuffle uses of a seed, and few enough for any JSON reader.
_SEED_BITS = 48


class GwentStoneWebApp(WebApp[State]):
    game: GwentStone
    picks_starter = True

    def tagline(self) -> str:
        return "Raise your minions, break the guard, and bring down the enemy hero."

    def how_to_play(self) -> dict[str, str]:
        return {
            "Bring the enemy hero to 0 health.": "Your hero, your hand and your two rows are at the bottom.",
            "Spend mana on cards.": (
                "Each round brings you cards and more mana, and what you do not spend stays. "
                "A card shows its cost at the top, its attack at the bottom left and its health at the right."
            ),
            "Pick a card marked ▲, then a lit target.": (
                "Click, tap or drag, or use the arrow keys and Enter. "
                "Its rules, and a button for its ability, appear under the board."
            ),
            "Attack with your minions.": (
                "Each can attack or use its ability once a turn, even when just placed, unless it is frozen. "
                "The target does not hit back. Enemy tanks must fall before anything else can be attacked."
            ),
            "Use your hero.": "Once a turn, for mana, its ability acts on a row.",
            "End your turn.": "In the first rounds there is often nothing that you can afford yet.",
        }

    @cached_property
    def _board(self) -> CardTable:
        board = CardTable(self.game.ruleset)
        # Every card, since a list of those in one game would tell what the decks hold.
        board.include(self.game.ruleset.cards)
        return board

    def source(self) -> BoardSource:
        markup, style, _ = self._board.source()
        return BoardSource(
            markup, style + page_asset(__package__, "live.css"), page_asset(__package__, "live.js")
        )

    def skin_terms(self) -> SkinTerms:
        return self._board.skin_terms()

    def artwork(self, look_of: LookOf) -> Json:
        return self._board.artwork(look_of)

    def follow(self, setup: Opening) -> LiveTable:
        return LiveTable(self.game.presenter(), setup)

    def deal(self, decks: Sequence[Json]) -> Json:
        return scenario_for(decks, secrets.randbits(_SEED_BITS), secrets.choice((1, 2)))

    def deal_again(self, scenario: Json, players: int) -> Json:
        """The same decks in a new order, with the other player to start."""
        start = scenario["games"][0]["startGame"]
        decks = [
            {"hero": start[hero], "cards": scenario[deck]["decks"][0], "header": scenario}
            for hero, deck in zip(HERO_KEYS, DECK_KEYS, strict=True)
        ]
        return scenario_for(decks, secrets.randbits(_SEED_BITS), opponent_of(start["startingPlayer"]))

    def description(self) -> dict[str, Json]:
        return ruleset_json(self.game.ruleset)

    def variant(self, description: Json, options: Options) -> GwentStone:
        return self.game.with_ruleset(
            read_ruleset(from_value("<stored rules>", description), options.plugins)
        )

    def checksum(self, state: State) -> int:
        table = [
            [(unit.type.name, unit.attack, unit.health, unit.frozen) for unit in row] for row in state.rows
        ]
        sides = [
            (side.hero.health, side.mana, len(side.deck), [card.type.name for card in side.hand])
            for side in state.players
        ]
        return crc32(orjson.dumps([state.round, state.current_player, table, sides]))

    def author(self) -> GwentStoneAuthor:
        return GwentStoneAuthor(self.game)

    def headers(self, flags: Options) -> GwentStoneHeaders:
        return GwentStoneHeaders(self.game, flags)

    def deck_builder(self, flags: Options, most_cards: int) -> DeckBuilder:
        return DeckBuilder(flags, most_cards)
