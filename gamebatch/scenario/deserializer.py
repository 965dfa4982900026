"""A document to a Scenario: its shape first, then what one part says about another."""

from typing import Any

import orjson

from gamebatch.documents.document import Document, load, too_deep
from gamebatch.documents.report import Report
from gamebatch.documents.text import JsonPath, plural
from gamebatch.engine.pieces import Card
from gamebatch.engine.ruleset import Ruleset
from gamebatch.scenario.edition import EditionEvidence
from gamebatch.scenario.layout import HEADER, scenario_shape
from gamebatch.scenario.model import DECK_INDEX_KEYS, DECK_KEYS, HERO_KEYS, Game, Options, Scenario
from gamebatch.scenario.rulesets import assemble

Fields = dict[str, Any]


def load_scenario(path: str, options: Options) -> Scenario:
    return deserialize(load(path, options.max_bytes), options)


def deserialize(document: Document, options: Options, thorough: bool = False) -> Scenario:
    """Raises ScenarioError with every problem found. `thorough` finds duplicate keys at any size."""
    _refuse_other_files(document)
    header = _read_header(document)
    report = Report(document, options.strict, thorough)
    evidence = EditionEvidence(options.edition or header.get("edition"))
    try:
        # Classic has every card and command, so it can read a file whose edition is not known yet.
        fields = scenario_shape(assemble("classic"), evidence).read(document.value, (), report)
    except orjson.JSONEncodeError:
        raise too_deep(document) from None
    _check_deck_counts(fields, report)
    for index, game in enumerate(fields.get("games", [])):
        if game and "startGame" in game:
            _check_start(game, fields, ("games", index), report)
    report.raise_errors()

    ruleset = assemble(evidence.edition)
    decks = (_numbered_decks(fields, 1), _numbered_decks(fields, 2))
    games = [_build_game(game, decks, ruleset) for game in fields["games"]]
    return Scenario(document, ruleset, decks, games, evidence.is_certain, report.warnings)


def _refuse_other_files(document: Document) -> None:
    value = document.value
    if type(value) is dict:
        return
    cause = 'expected a scenario: an object with "games"'
    if type(value) is list and all(
        type(entry) is dict and {"command", "gameEnded"} & set(entry) for entry in value
    ):
        cause = f"this looks like an output or reference file (a list of entries); {cause}"
    raise document.error((), cause)


def _read_header(document: Document) -> Fields:
    # Problems here are reported with the rest, when the whole file is read.
    unheard = Report(document, find_duplicates=False)
    present = (key for key in HEADER if document.value.get(key) is not None)
    return {key: HEADER[key].shape.read(document.value[key], (key,), unheard) for key in present}


def _check_deck_counts(fields: Fields, report: Report) -> None:
    for key in DECK_KEYS:
        side = fields.get(key, {})
        decks = side.get("decks")
        if decks is None:
            continue
        if side.get("nrDecks", len(decks)) != len(decks):
            report.warn(
                (key, "nrDecks"), f"says {side['nrDecks']}, but the list has {plural(len(decks), 'deck')}"
            )
        for index, deck in enumerate(decks):
            if deck is not None and side.get("nrCardsInDeck", len(deck)) != len(deck):
                cause = f"says {side['nrCardsInDeck']}, but deck {index} has {plural(len(deck), 'card')}"
                report.warn((key, "nrCardsInDeck"), cause)
                break


def _check_start(game: Fields, fields: Fields, path: JsonPath, report: Report) -> None:
    start = game["startGame"]
    inside, beside = start.get("startingPlayer"), game.get("startingPlayer")
    if inside and beside and inside != beside:
        report.error((*path, "startingPlayer"), f"says {beside}, but startGame.startingPlayer says {inside}")
    for decks_key, index_key in zip(DECK_KEYS, DECK_INDEX_KEYS, strict=True):
        decks = fields.get(decks_key, {}).get("decks")
        index = start.get(index_key)
        if decks is not None and index is not None and index >= len(decks):
            cause = f"there is no deck {index}: {decks_key} has {plural(len(decks), 'deck')}, counted from 0"
            report.error((*path, "startGame", index_key), cause)


def _numbered_decks(fields: Fields, player: int) -> list[list[Card]]:
    return [
        [card.with_id(f"p{player}.deck{index}") for index, card in enumerate(deck)]
        for deck in fields[DECK_KEYS[player - 1]]["decks"]
    ]


def _build_game(game: Fields, decks: tuple[list[list[Card]], ...], ruleset: Ruleset) -> Game:
    start = game["startGame"]

    def hero(player: int) -> Card:
        card = start[HERO_KEYS[player - 1]]
        return Card(f"p{player}.hero", ruleset.cards[card.type.name], card.stats, card.json)

    return Game(
        decks=(decks[0][start["playerOneDeckIdx"]], decks[1][start["playerTwoDeckIdx"]]),
        heroes=(hero(1), hero(2)),
        seed=start["shuffleSeed"],
        starting_player=start.get("startingPlayer") or game.get("startingPlayer", 1),
        actions=game["actions"],
    )
