"""Decks out of scenarios and into them. Only decks and heroes are read: a file's packs are never loaded."""

from collections.abc import Iterator
from typing import NamedTuple

from gamebatch.documents.document import Document
from gamebatch.documents.records import Field, Record
from gamebatch.documents.report import Report
from gamebatch.documents.shapes import COUNT, ListOf, Version
from gamebatch.documents.text import Json, JsonPath, plural
from gamebatch.games.gwentstone.engine.pieces import Card
from gamebatch.games.gwentstone.scenarios.layout import DECK_INDEX_KEYS, DECK_KEYS, FORMAT_VERSION, HERO_KEYS
from gamebatch.games.gwentstone.web.decks import Deck, DeckRules, plain


class _Found(NamedTuple):
    name: str
    cards: list[Card]
    # Those that the file's games give it.
    heroes: list[Card]


def exported(name: str, deck: Json, rules: DeckRules) -> dict[str, Json]:
    """A scenario that gives the deck to player one, since a list of cards has no room for a hero."""
    start = {**dict.fromkeys(HERO_KEYS, deck["hero"]), "shuffleSeed": 0}
    return {
        **rules.header(),
        "playerOneDecks": {"comment": name, "decks": [deck["cards"]]},
        "playerTwoDecks": {"decks": [[]]},
        "games": [{"startGame": start, "actions": []}],
    }


def imported(
    document: Document, name: str, rules: DeckRules, most_decks: int
) -> tuple[list[tuple[str, Json]], list[str]]:
    """The named decks of a file, and notes on all that was left out or filled in. Raises ScenarioError."""
    reader = _Reader(document, rules, most_decks)
    found = [each for each in reader.decks(name) if each.cards]
    reader.report.raise_errors()
    if not found:
        raise document.error((), "there is no deck with a card in it")
    usual_hero = next(plain(card) for card in rules.offered if card.kind == "hero")
    notes = [*map(str, reader.report.warnings), *_left_out(document.value, rules)]
    decks = []
    for each in found:
        hero = each.heroes[0] if each.heroes else usual_hero
        if not each.heroes:
            notes.append(f'The file gives "{each.name}" no hero, so it has {hero.type.name}.')
        elif any((other.type, other.stats) != (hero.type, hero.stats) for other in each.heroes):
            notes.append(f'"{each.name}" has the hero of its first game. Later games give it another.')
        decks.append((each.name, Deck(hero, each.cards).to_json()))
    return decks, notes


class _Reader:
    def __init__(self, document: Document, rules: DeckRules, most_decks: int) -> None:
        self.report = Report(document)
        self._value = document.value
        self._hero = rules.hero_shape()
        self._cards = rules.cards_shape()
        decks = Field(ListOf(self._cards, most=most_decks), required=True)
        self._side = Record({"nrCardsInDeck": Field(COUNT), "nrDecks": Field(COUNT), "decks": decks})

    def decks(self, name: str) -> list[_Found]:
        value = self._value
        if type(value) is list:
            return [_Found(name, [each.card for each in self._cards.read(value, (), self.report) or []], [])]
        if type(value) is dict and "decks" in value:
            return self._decks_of(value, (), name)
        if type(value) is dict and any(key in value for key in DECK_KEYS):
            return self._scenario_decks(name)
        self.report.error((), 'expected a list of cards, an object with "decks", or a scenario with decks')
        return []

    def _scenario_decks(self, name: str) -> list[_Found]:
        value = self._value
        if value.get("formatVersion") is not None:
            Version(FORMAT_VERSION).read(value["formatVersion"], ("formatVersion",), self.report)
        found = []
        for player, key in enumerate(DECK_KEYS, 1):
            if value.get(key) is not None:
                decks = self._decks_of(value[key], (key,), f"{name} P{player}")
                self._add_heroes(decks, DECK_INDEX_KEYS[player - 1], HERO_KEYS[player - 1])
                found += decks
        return found

    def _decks_of(self, side: Json, path: JsonPath, name: str) -> list[_Found]:
        decks = (self._side.read(side, path, self.report) or {}).get("decks", [])
        names = [f"{name} deck {index}" for index in range(len(decks))]
        if len(decks) == 1:
            comment = side.get("comment")
            names = [comment if type(comment) is str and comment.strip() else name]
        return [
            _Found(name, [written.card for written in deck or []], [])
            for name, deck in zip(names, decks, strict=True)
        ]

    def _add_heroes(self, decks: list[_Found], index_key: str, hero_key: str) -> None:
        for path, start in _starts(self._value):
            if start.get(hero_key) is None:
                continue
            index = COUNT.read(start.get(index_key) or 0, (*path, index_key), self.report)
            hero = self._hero.read(start[hero_key], (*path, hero_key), self.report)
            if hero and index is not None and index < len(decks):
                decks[index].heroes.append(hero.card)


def _starts(scenario: Json) -> Iterator[tuple[JsonPath, Json]]:
    games = scenario.get("games")
    for number, game in enumerate(games if type(games) is list else []):
        if type(game) is dict and type(game.get("startGame")) is dict:
            yield ("games", number, "startGame"), game["startGame"]


def _left_out(value: Json, rules: DeckRules) -> Iterator[str]:
    if type(value) is not dict or "decks" in value:
        return
    if missing := [key for key in DECK_KEYS if value.get(key) is None]:
        yield f'The file has no "{missing[0]}".'
    if played := sum(bool(value["games"][path[1]].get("actions")) for path, _ in _starts(value)):
        yield f"Only decks and heroes were taken, not the moves of the file's {plural(played, 'game')}."
    header = rules.header()
    if any(value.get(key) not in (None, [], header.get(key)) for key in ("edition", "packs")):
        yield "The file's edition or packs differ from this server's, whose cards and rules apply."
