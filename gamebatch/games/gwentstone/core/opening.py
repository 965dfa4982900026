"""A scenario, read and checked."""

from typing import NamedTuple

from gamebatch.documents.document import Document
from gamebatch.documents.errors import Diagnostic, file_error
from gamebatch.documents.text import JsonPath, plural, show
from gamebatch.games.gwentstone.core.commands.base import Action
from gamebatch.games.gwentstone.core.pieces import Card
from gamebatch.games.gwentstone.core.ruleset import Ruleset
from gamebatch.games.gwentstone.core.shuffle import shuffled
from gamebatch.system.files import MAX_BYTES

DECK_KEYS = ("playerOneDecks", "playerTwoDecks")
DECK_INDEX_KEYS = ("playerOneDeckIdx", "playerTwoDeckIdx")
HERO_KEYS = ("playerOneHero", "playerTwoHero")
DEAL = -1
FORMAT_VERSION = 2


class Options(NamedTuple):
    """How to read a scenario."""

    edition: str | None = None
    strict: bool = False
    max_bytes: int = MAX_BYTES
    # Names or paths, as --pack and --plugin give them.
    packs: tuple[str, ...] = ()
    plugins: tuple[str, ...] = ()


class PlacedMinion(NamedTuple):
    card: Card
    row: int
    frozen: bool
    spent: bool
    counters: dict[str, int]


class Setup(NamedTuple):
    minions: list[PlacedMinion]
    # Each of these has player one's, then player two's.
    hands: list[list[Card]]
    mana: list[int]
    hero_health: list[int]
    hero_spent: list[bool]
    round: int
    turn: int | None


class Game(NamedTuple):
    decks: tuple[list[Card], list[Card]]
    heroes: tuple[Card, Card]
    seed: int
    starting_player: int
    actions: list[Action]
    shuffle: bool = True
    setup: Setup | None = None
    # Whether random picks start from the mixed seed, as they do from format version 2 on.
    mixes_seed: bool = False

    def dealt_decks(self) -> list[list[Card]]:
        """New lists of the decks, in the order they are drawn."""
        return [shuffled(deck, self.seed) if self.shuffle else list(deck) for deck in self.decks]


class Scenario(NamedTuple):
    document: Document
    ruleset: Ruleset
    decks: tuple[list[list[Card]], list[list[Card]]]
    games: list[Game]
    # Whether a flag, a key or a classic card or command settled the edition.
    edition_is_certain: bool
    warnings: list[Diagnostic]
    needs_reference: bool = True
    # How many commands have an `expect`, and how those fail.
    expectations: int = 0
    failures: tuple[Diagnostic, ...] = ()

    def extension_files(self) -> list[str]:
        return [pack.document.name for pack in self.ruleset.packs] + [
            plugin.file for plugin in self.ruleset.plugins
        ]

    def failures_of(self, game: int, step: int) -> list[str]:
        path = step_path(game, step)
        return [failure.message for failure in self.failures if (failure.path or ())[: len(path)] == path]

    def game(self, index: int) -> Game:
        if type(index) is not int or not 0 <= index < len(self.games):
            games = plural(len(self.games), "game")
            cause = f"there is no game {show(index)}: the file has {games}, counted from 0"
            raise file_error(self.document.name, cause)
        return self.games[index]


def step_path(game: int, step: int) -> JsonPath:
    return ("games", game, "startGame") if step == DEAL else ("games", game, "actions", step)
