"""How the web app serves a game: its welcome, its deals, its board and its recorder."""

import sys
from collections.abc import Sequence
from random import SystemRandom
from typing import Any, Generic
from zlib import crc32

import orjson

from gamebatch.documents.exact_json import dumps
from gamebatch.documents.text import Json, docstring
from gamebatch.kit.actions import Move, S
from gamebatch.kit.authoring import Author
from gamebatch.kit.boards import BoardSource, LookOf, SkinTerms
from gamebatch.kit.live import LiveGame
from gamebatch.kit.options import Options
from gamebatch.kit.parts import has_part
from gamebatch.kit.positions import as_json
from gamebatch.kit.rules import Rules


class WebApp(Generic[S]):
    """Every method has a default, which serves a game in which one player at a time picks a legal move."""

    # Whether a deal says who moves first. If not, everyone moves on by one seat for a rematch.
    picks_starter = False

    def __init__(self, game: Any) -> None:
        """`game` is a `Game`."""
        self.game = game

    def tagline(self) -> str:
        """A sentence under the game's name. By default it is the docstring of its class or of its file."""
        cls = type(self.game)
        text = docstring(cls) or docstring(sys.modules[cls.__module__])
        text = text.removeprefix(f"{self.game.name}: ")
        return text[:1].upper() + text[1:]

    def how_to_play(self) -> dict[str, str]:
        """A few short paragraphs, by their headings."""
        moves = (cls for cls in self.game.commands.values() if issubclass(cls, Move))
        return {
            **({self.tagline(): ""} if self.tagline() else {}),
            **{
                f"{cls.command[:1].upper()}{cls.command[1:]}:": docstring(cls)
                for cls in moves
                if docstring(cls)
            },
            "Build your move.": (
                "Pick what is lit on the board, or a button under it. "
                "Nothing happens until you press the filled button, which names the whole move."
            ),
        }

    def source(self) -> BoardSource | None:
        """The game's own board. Its script exports `createLiveBoard`, as tools/server/page/board.js does."""
        return None

    def skin_terms(self) -> SkinTerms | None:
        return None

    def artwork(self, look_of: LookOf) -> Json:
        """What that script needs from the skin, if the board takes one."""
        return None

    def follow(self, setup: Any) -> LiveGame[S]:
        return LiveGame(self.game.presenter(), setup)

    def deal(self, decks: Sequence[Json]) -> Json:
        """A scenario of one game with no actions. Each seat brings a deck, or None in a game without any."""
        return self.game.contest().deal(SystemRandom(), len(decks)).scenario([])

    def deal_again(self, scenario: Json, players: int) -> Json:
        """The deal for a rematch."""
        return self.deal([None] * players)

    def description(self) -> dict[str, Json]:
        """This variant of the game, whole, so that a stored game needs no file."""
        return {}

    def variant(self, description: Json, options: Options) -> Any:
        """The `Game` that gave a description."""
        return self.game.with_options(options)

    def checksum(self, state: S) -> int:
        """It tells whether stored moves still lead where they did, so a release must never change it."""
        if has_part(self.game, Rules.view):
            shown = [as_json(self.game.view(state, player)) for player in state.player_numbers()]
        else:
            shown = as_json(state)
        outcome = state.outcome()
        return crc32(dumps([shown, outcome and outcome.winners], orjson.OPT_SORT_KEYS))

    def author(self) -> Author[S]:
        return Author(self.game.contest())

    def headers(self, flags: Options) -> Any:
        """For a game whose scenarios name their variant, its `replay.headers.Headers`."""
        return None

    def deck_builder(self, flags: Options, most_cards: int) -> Any:
        """For a game to which each player brings a deck, the server's `DeckBuilder`."""
        return None
