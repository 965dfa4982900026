"""A scenario, read and checked."""

from typing import NamedTuple

from gamebatch.actions.base import Action
from gamebatch.documents.document import Document
from gamebatch.documents.errors import Diagnostic
from gamebatch.documents.files import MAX_BYTES
from gamebatch.documents.text import JsonPath
from gamebatch.engine.pieces import Card
from gamebatch.engine.ruleset import Ruleset

DECK_KEYS = ("playerOneDecks", "playerTwoDecks")
DECK_INDEX_KEYS = ("playerOneDeckIdx", "playerTwoDeckIdx")
HERO_KEYS = ("playerOneHero", "playerTwoHero")
DEAL = -1


class Options(NamedTuple):
    """How to read a scenario."""

    edition: str | None = None
    strict: bool = False
    max_bytes: int = MAX_BYTES


class Game(NamedTuple):
    decks: tuple[list[Card], list[Card]]
    heroes: tuple[Card, Card]
    seed: int
    starting_player: int
    actions: list[Action]


class Scenario(NamedTuple):
    document: Document
    ruleset: Ruleset
    decks: tuple[list[list[Card]], list[list[Card]]]
    games: list[Game]
    # Whether a flag, a key or a classic card or command settled the edition.
    edition_is_certain: bool
    warnings: list[Diagnostic]


def step_path(game: int, step: int) -> JsonPath:
    return ("games", game, "startGame") if step == DEAL else ("games", game, "actions", step)
