"""The shape of a whole scenario file, which both the deserializer and the schema come from."""

from typing import Any

from gamebatch.documents.remembering import RememberedList
from gamebatch.documents.report import Report
from gamebatch.documents.shapes import (
    BOOLEAN,
    COUNT,
    PLAYER,
    TEXT,
    Field,
    Integer,
    ListOf,
    Name,
    Record,
    Version,
)
from gamebatch.documents.text import Json, JsonPath
from gamebatch.games.gwentstone.core.commands.base import EDITIONS
from gamebatch.games.gwentstone.core.opening import FORMAT_VERSION
from gamebatch.games.gwentstone.core.ruleset import Ruleset
from gamebatch.games.gwentstone.format.card_shapes import CardList, CardShape
from gamebatch.games.gwentstone.format.edition import EditionEvidence
from gamebatch.games.gwentstone.format.names import CommandShape
from gamebatch.games.gwentstone.format.pack_list import PackShape
from gamebatch.games.gwentstone.format.setup import SetupShape

SEED = Integer(-(2**63), 2**63 - 1)
# These keys say how to read the rest.
HEADER = {
    "formatVersion": Field(
        Version(FORMAT_VERSION),
        "The version of this format. 2 mixes the seed of random picks. Default: 1.",
    ),
    "edition": Field(Name("edition", EDITIONS), "The rules to play by. Inferred when left out."),
    "packs": Field(ListOf(PackShape()), "Card packs to add, by name or by a path relative to this file."),
}
_STARTING_PLAYER = Field(PLAYER, "Who moves first in every round. Default: 1.")


class _StartShape(Record):
    def read(self, value: Json, path: JsonPath, report: Report) -> Any:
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


class ScenarioShape(Record):
    def __init__(self, ruleset: Ruleset, evidence: EditionEvidence) -> None:
        self.command = CommandShape(ruleset, evidence)
        deck = CardList(CardShape(ruleset, evidence, ("minion", "environment"), "in a deck"))
        hero = CardShape(ruleset, evidence, ("hero",), "a player's hero", extras={})
        decks = Record(
            {
                "nrCardsInDeck": Field(COUNT, "The size of each deck. It decides nothing."),
                "nrDecks": Field(COUNT, "The number of decks. It decides nothing."),
                "decks": Field(ListOf(deck), "The player's decks, each a list of cards.", required=True),
            }
        )
        setup = SetupShape(ruleset, evidence)
        start = _StartShape(
            {
                "playerOneDeckIdx": Field(
                    COUNT, "Which of player one's decks to use. Default: 0, the first."
                ),
                "playerTwoDeckIdx": Field(
                    COUNT, "Which of player two's decks to use. Default: 0, the first."
                ),
                "shuffleSeed": Field(SEED, "The seed that shuffles both decks, and makes any random picks."),
                "shuffle": Field(BOOLEAN, "false deals the decks in their written order."),
                "playerOneHero": Field(hero, "Player one's hero.", required=True),
                "playerTwoHero": Field(hero, "Player two's hero.", required=True),
                "startingPlayer": _STARTING_PLAYER,
                "setup": Field(setup, "The position to start from, exactly as written."),
            },
            misplaced=dict.fromkeys(setup.fields, 'inside "setup"'),
        )
        game = Record(
            {
                "startGame": Field(start, "How the game is dealt.", required=True),
                "startingPlayer": _STARTING_PLAYER,
                "actions": Field(
                    RememberedList(self.command), "The moves and queries, in order.", required=True
                ),
            }
        )
        super().__init__(
            {
                "$schema": Field(TEXT, "Where editors find this schema."),
                **HEADER,
                "reference": Field(BOOLEAN, "false lets the expectations stand in for a reference file."),
                "playerOneDecks": Field(decks, "Player one's decks. A game with a setup needs none."),
                "playerTwoDecks": Field(decks, "Player two's decks. A game with a setup needs none."),
                "games": Field(ListOf(game), "The games, played in order.", required=True),
            }
        )
