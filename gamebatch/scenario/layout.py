"""The shape of a whole scenario file, which both the deserializer and the schema come from."""

from gamebatch.actions.base import EDITIONS
from gamebatch.documents.shapes import COUNT, PLAYER, Field, Integer, ListOf, Name, Record, Version
from gamebatch.engine.ruleset import Ruleset
from gamebatch.scenario.card_shapes import CardShape
from gamebatch.scenario.command_shapes import CommandShape
from gamebatch.scenario.edition import EditionEvidence
from gamebatch.scenario.remembering import RememberedList

SEED = Integer(-(2**63), 2**63 - 1)
# These keys say how to read the rest.
HEADER = {
    "formatVersion": Field(Version(), "The version of this format."),
    "edition": Field(Name("edition", EDITIONS), "The rules to play by. Inferred when left out."),
}
_STARTING_PLAYER = Field(PLAYER, "Who moves first in every round.")


def scenario_shape(ruleset: Ruleset, evidence: EditionEvidence) -> Record:
    deck = RememberedList(CardShape(ruleset, evidence, ("minion", "environment"), "in a deck"))
    hero = CardShape(ruleset, evidence, ("hero",), "a player's hero")
    decks = Record(
        {
            "nrCardsInDeck": Field(COUNT, "The size of each deck. It decides nothing."),
            "nrDecks": Field(COUNT, "The number of decks. It decides nothing."),
            "decks": Field(ListOf(deck), "The player's decks, each a list of cards.", required=True),
        }
    )
    start = Record(
        {
            "playerOneDeckIdx": Field(COUNT, "Which of player one's decks to use, from 0.", required=True),
            "playerTwoDeckIdx": Field(COUNT, "Which of player two's decks to use, from 0.", required=True),
            "shuffleSeed": Field(SEED, "The seed that shuffles both decks.", required=True),
            "playerOneHero": Field(hero, "Player one's hero.", required=True),
            "playerTwoHero": Field(hero, "Player two's hero.", required=True),
            "startingPlayer": _STARTING_PLAYER,
        }
    )
    commands = RememberedList(CommandShape(ruleset, evidence))
    game = Record(
        {
            "startGame": Field(start, "How the game is dealt.", required=True),
            "startingPlayer": _STARTING_PLAYER,
            "actions": Field(commands, "The moves and queries, in order.", required=True),
        }
    )
    return Record(
        {
            **HEADER,
            "playerOneDecks": Field(decks, "Player one's decks.", required=True),
            "playerTwoDecks": Field(decks, "Player two's decks.", required=True),
            "games": Field(ListOf(game), "The games, played in order.", required=True),
        }
    )
