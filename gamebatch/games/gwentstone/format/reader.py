"""A document to a Scenario: its shape first, then what one part says about another."""

from collections.abc import Iterable
from typing import Any

import orjson

from gamebatch.documents.document import Document, too_deep
from gamebatch.documents.report import Report
from gamebatch.documents.text import JsonPath, plural
from gamebatch.games.gwentstone.core.opening import (
    DECK_INDEX_KEYS,
    DECK_KEYS,
    HERO_KEYS,
    Game,
    Options,
    Scenario,
)
from gamebatch.games.gwentstone.core.pieces import Card
from gamebatch.games.gwentstone.core.ruleset import Ruleset
from gamebatch.games.gwentstone.format.card_shapes import numbered
from gamebatch.games.gwentstone.format.edition import EditionEvidence
from gamebatch.games.gwentstone.format.layout import HEADER, ScenarioShape
from gamebatch.games.gwentstone.format.rulesets import in_edition, requested_ruleset
from gamebatch.system.files import load

Fields = dict[str, Any]


def load_scenario(path: str, options: Options) -> Scenario:
    return deserialize(load(path, options.max_bytes), options)


def deserialize(document: Document, options: Options, thorough: bool = False) -> Scenario:
    """Raises ScenarioError with every problem found. `thorough` finds duplicate keys at any size."""
    _refuse_other_files(document)
    header = _read_header(document)
    report = Report(document, options.strict, thorough)
    evidence = EditionEvidence(options.edition or header.get("edition"))
    # Classic has every card and command, so it can read a file whose edition is not known yet.
    classic = requested_ruleset(options, "classic", header.get("packs", ()))
    shape = ScenarioShape(classic, evidence)
    try:
        fields = shape.read(document.value, (), report)
    except orjson.JSONEncodeError:
        raise too_deep(document) from None
    _check_deck_counts(fields, report)
    for index, game in enumerate(fields.get("games", [])):
        if game and "startGame" in game:
            _check_start(game, fields, ("games", index), report)

    ruleset = in_edition(classic, evidence.edition)
    decks = (_numbered_decks(fields, 1), _numbered_decks(fields, 2))
    mixes_seed = fields.get("formatVersion", 1) >= 2
    games = [_build_game(game, decks, ruleset, mixes_seed) for game in _playable_games(fields, report)]
    needs_reference = fields.get("reference", True)
    scenario = Scenario(
        document, ruleset, decks, games, evidence.is_certain, report.warnings, needs_reference
    )
    if shape.command.saw_scripted:
        from gamebatch.replay.rehearsal import rehearse

        scenario = rehearse(scenario, report)
    if not (needs_reference or scenario.expectations or report.errors):
        report.error(("reference",), 'with no reference and no "expect", nothing would be checked')
    report.raise_errors()
    return scenario


def is_pack(document: Document) -> bool:
    return type(document.value) is dict and "cards" in document.value and "games" not in document.value


def _refuse_other_files(document: Document) -> None:
    value = document.value
    if is_pack(document):
        raise document.error(
            (), 'this looks like a card pack; list it under a scenario\'s "packs", and keep it out of input/'
        )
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
    header = {key: HEADER[key].shape.read(document.value[key], (key,), unheard) for key in present}
    if any(error.path and error.path[0] == "packs" for error in unheard.errors):
        # Without its packs, every card of theirs would be reported as unknown.
        unheard.raise_errors()
    return header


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


def _check_start(game: Fields, document_fields: Fields, path: JsonPath, report: Report) -> None:
    start = game["startGame"]
    inside, beside = start.get("startingPlayer"), game.get("startingPlayer")
    if inside and beside and inside != beside:
        report.error((*path, "startingPlayer"), f"says {beside}, but startGame.startingPlayer says {inside}")
    written = report.document.value
    has_setup = written["games"][path[1]]["startGame"].get("setup") is not None
    for decks_key, index_key in zip(DECK_KEYS, DECK_INDEX_KEYS, strict=True):
        left_out = written.get(decks_key) is None
        decks = [] if left_out else document_fields.get(decks_key, {}).get("decks")
        index = start.get(index_key, 0)
        if decks is None or index < len(decks) or (has_setup and not index):
            continue
        cause = f"there is no deck {index}: {decks_key} has {plural(len(decks), 'deck')}, counted from 0"
        if left_out:
            cause = (
                f'"{decks_key}" is missing at the top of the file; only a game with a "setup" needs no deck'
            )
        report.error((*path, "startGame", *[index_key] * (index_key in start)), cause)


def _playable_games(fields: Fields, report: Report) -> list[Fields]:
    """Those before the first that cannot be dealt, so that their named cards are checked in the same pass."""
    games: list[Fields] = fields.get("games", [])
    for path in (error.path or () for error in report.errors):
        if path[:1] != ("games",) or len(path) == 1 or isinstance(path[1], str):
            return []
        if path[2:3] != ("actions",) or len(path) == 3:
            games = games[: path[1]]
    return games


def _numbered_decks(fields: Fields, player: int) -> list[list[Card]]:
    decks = fields.get(DECK_KEYS[player - 1], {}).get("decks", [])
    return [numbered(deck or [], f"p{player}.deck") for deck in decks]


def _build_game(
    game: Fields, decks: tuple[list[list[Card]], ...], ruleset: Ruleset, mixes_seed: bool
) -> Game:
    start = game["startGame"]

    def deck(player: int) -> list[Card]:
        return decks[player - 1][start.get(DECK_INDEX_KEYS[player - 1], 0)] if decks[player - 1] else []

    return Game(
        decks=(deck(1), deck(2)),
        heroes=_heroes([start[key].card for key in HERO_KEYS], ruleset),
        seed=start.get("shuffleSeed", 0),
        starting_player=start.get("startingPlayer") or game.get("startingPlayer", 1),
        actions=game["actions"],
        shuffle=start.get("shuffle", True),
        setup=start.get("setup"),
        mixes_seed=mixes_seed,
    )


def _heroes(cards: Iterable[Card], ruleset: Ruleset) -> tuple[Card, Card]:
    """The heroes as this edition has them."""
    one, two = (
        Card(f"p{player}.hero", ruleset.cards[card.type.name], card.stats, card.json)
        for player, card in enumerate(cards, 1)
    )
    return one, two


def in_other_edition(scenario: Scenario) -> Scenario:
    """The same commands under the other edition's heroes. The scenario must have nothing classic in it."""
    ruleset = in_edition(scenario.ruleset, "lite" if scenario.ruleset.edition == "classic" else "classic")
    games = [game._replace(heroes=_heroes(game.heroes, ruleset)) for game in scenario.games]
    return scenario._replace(ruleset=ruleset, games=games)
