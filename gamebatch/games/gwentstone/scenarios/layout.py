"""The shapes of GwentStone's parts of a scenario, which both the reader and the schema come from."""

from gamebatch.documents.records import Field, Fields, Record
from gamebatch.documents.report import Report
from gamebatch.documents.shapes import BOOLEAN, COUNT, PLAYER, SEED, ListOf, Name
from gamebatch.documents.text import Json, JsonPath
from gamebatch.games.gwentstone.actions.base import EDITIONS
from gamebatch.games.gwentstone.cards.kinds import HELD_KINDS
from gamebatch.games.gwentstone.cards.pack_finding import PackShape
from gamebatch.games.gwentstone.engine.ruleset import Ruleset
from gamebatch.games.gwentstone.scenarios.card_shapes import (
    CardList,
    CardShape,
    EditionEvidence,
)
from gamebatch.games.gwentstone.scenarios.setups import RICH_SETUP_KEYS, SETUP_KEYS, SetupShape

FORMAT_VERSION = 2
DECK_KEYS = ("playerOneDecks", "playerTwoDecks")
DECK_INDEX_KEYS = ("playerOneDeckIdx", "playerTwoDeckIdx")
HERO_KEYS = ("playerOneHero", "playerTwoHero")

EDITION = Field(Name("edition", EDITIONS), "The rules to play by. Inferred when left out.")
PACKS = Field(ListOf(PackShape()), "Card packs to add, by name or by a path relative to this file.")
_STARTING_PLAYER = Field(PLAYER, "Who moves first in every round. Default: 1.")


class _StartShape(Record):
    def read(self, value: Json, path: JsonPath, report: Report) -> Fields | None:
        fields = super().read(value, path, report)
        shuffles = fields is not None and value.get("shuffle") is not False
        if shuffles and value.get("shuffleSeed") is None and value.get("setup") is None:
            report.error(path, '"shuffleSeed" is missing; give it, or "shuffle": false, or a "setup"')
        return fields

    def schema(self) -> dict[str, Json]:
        unshuffled = {"required": ["shuffle"], "properties": {"shuffle": {"const": False}}}
        return super().schema() | {
            "anyOf": [{"required": ["shuffleSeed"]}, {"required": ["setup"]}, unshuffled]
        }


def file_fields(ruleset: Ruleset, evidence: EditionEvidence) -> dict[str, Field]:
    deck = CardList(CardShape(ruleset, evidence, HELD_KINDS, "in a deck"))
    decks = Record(
        {
            "nrCardsInDeck": Field(COUNT, "The size of each deck. It decides nothing."),
            "nrDecks": Field(COUNT, "The number of decks. It decides nothing."),
            "decks": Field(ListOf(deck), "The player's decks, each a list of cards.", required=True),
        }
    )
    return {
        "edition": EDITION,
        "packs": PACKS,
        "playerOneDecks": Field(decks, "Player one's decks. A game with a setup needs none."),
        "playerTwoDecks": Field(decks, "Player two's decks. A game with a setup needs none."),
    }


def game_fields(ruleset: Ruleset, evidence: EditionEvidence) -> dict[str, Field]:
    hero = CardShape(ruleset, evidence, ("hero",), "a player's hero", extras={})
    setup = SetupShape(ruleset, evidence)
    setup_keys = SETUP_KEYS + RICH_SETUP_KEYS if ruleset.is_rich else SETUP_KEYS
    start = _StartShape(
        {
            "playerOneDeckIdx": Field(COUNT, "Which of player one's decks to use. Default: 0, the first."),
            "playerTwoDeckIdx": Field(COUNT, "Which of player two's decks to use. Default: 0, the first."),
            "shuffleSeed": Field(SEED, "The seed that shuffles both decks, and makes any random picks."),
            "shuffle": Field(BOOLEAN, "false deals the decks in their written order."),
            "playerOneHero": Field(hero, "Player one's hero.", required=True),
            "playerTwoHero": Field(hero, "Player two's hero.", required=True),
            "startingPlayer": _STARTING_PLAYER,
            "setup": Field(
                setup,
                "The position to start from, exactly as written.",
            ),
        },
        misplaced=dict.fromkeys(setup_keys, 'inside "setup"'),
    )
    return {
        "startGame": Field(start, "How the game is dealt.", required=True),
        "startingPlayer": _STARTING_PLAYER,
    }
