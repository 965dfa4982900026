"""The decks and heroes that games are dealt from."""

import math
from collections.abc import Iterable, Sequence
from importlib.resources import files
from itertools import cycle, islice
from random import Random
from typing import NamedTuple

from gamebatch.documents.document import Document, decode, from_value
from gamebatch.documents.errors import file_error
from gamebatch.documents.report import Report
from gamebatch.documents.text import Json, show
from gamebatch.games.gwentstone.cards.kinds import HELD_KINDS
from gamebatch.games.gwentstone.engine.opening import Opening
from gamebatch.games.gwentstone.engine.pieces import Card, CardType
from gamebatch.games.gwentstone.engine.ruleset import Ruleset
from gamebatch.games.gwentstone.rules import GwentStoneScenario, game_of
from gamebatch.games.gwentstone.saves.layout import read_version
from gamebatch.games.gwentstone.saves.reading import read_ruleset
from gamebatch.games.gwentstone.saves.writing import ruleset_json
from gamebatch.games.gwentstone.scenarios.card_shapes import CardShape, EditionEvidence
from gamebatch.games.gwentstone.scenarios.export import Deck, written_hero
from gamebatch.games.gwentstone.scenarios.layout import DECK_KEYS
from gamebatch.kit import Options
from gamebatch.replay.loading import read_settled

# The version of a pool's JSON, which a tournament's folder holds.
POOL_VERSION = 1
_PACK_CARDS_IN_A_DECK = 10


class Side(NamedTuple):
    deck_name: str
    deck: Deck
    hero_name: str
    hero: Card


def opening_of(sides: Sequence[Side], seed: int) -> Opening:
    """The game in which these sides meet. Player one starts."""
    decks, heroes = [], []
    for player, side in enumerate(sides, 1):
        decks.append([card.with_id(f"p{player}.deck{index}") for index, card in enumerate(side.deck)])
        heroes.append(side.hero.with_id(f"p{player}.hero"))
    return Opening((decks[0], decks[1]), (heroes[0], heroes[1]), seed, 1)


class Pool(NamedTuple):
    ruleset: Ruleset
    decks: dict[str, Deck]
    heroes: dict[str, Card]

    def draw_sides(self, rng: Random, mirrors: bool) -> list[Side]:
        """Two sides, which with `mirrors` may have the same deck or hero.

        One seed shuffles both decks, so each is first put in an order of its own.
        """

        def two(names: Iterable[str]) -> list[str]:
            listed = list(names)
            return rng.choices(listed, k=2) if mirrors or len(listed) < 2 else rng.sample(listed, 2)

        return [
            Side(deck, rng.sample(self.decks[deck], len(self.decks[deck])), hero, self.heroes[hero])
            for deck, hero in zip(two(self.decks), two(self.heroes), strict=True)
        ]

    def to_json(self) -> dict[str, Json]:
        """All that another machine needs, packs included."""
        return {
            "rules": {"formatVersion": POOL_VERSION, **ruleset_json(self.ruleset)},
            "decks": {name: [card.json for card in deck] for name, deck in self.decks.items()},
            "heroes": {name: written_hero(hero) for name, hero in self.heroes.items()},
        }


def pool_from_json(value: dict[str, Json], plugins: Sequence[str] = ()) -> Pool:
    document = from_value("<decks>", value)
    rules = Document(document.name, document.value["rules"])
    read_version(rules, POOL_VERSION)
    ruleset = read_ruleset(rules, plugins)
    shape, report = (
        CardShape(ruleset, EditionEvidence(), (*HELD_KINDS, "hero"), "here"),
        Report(document),
    )
    decks = {
        name: [shape.read_or_raise(card, (), report).card for card in deck]
        for name, deck in document.value["decks"].items()
    }
    return Pool(
        ruleset,
        decks,
        {name: shape.read_or_raise(hero, (), report).card for name, hero in document.value["heroes"].items()},
    )


def pool_of(scenario: GwentStoneScenario) -> Pool:
    """Both players' decks, and the heroes of its games, or every hero if it has none."""
    pool = _listed_pool(scenario)
    holders = {**pool.decks, "a game": list(pool.heroes.values())}
    for holder, cards in holders.items():
        if tokens := [card.type.name for card in cards if card.type.is_token]:
            cause = f"{holder} has {show(tokens[0])}, which is a token, and tokens are never dealt"
            raise file_error(scenario.document.name, cause)
    return pool


def _listed_pool(scenario: GwentStoneScenario) -> Pool:
    sides = zip(DECK_KEYS, game_of(scenario).decks, strict=True)
    decks = {f"{key}[{index}]": deck for key, side in sides for index, deck in enumerate(side)}
    if not any(decks.values()):
        raise file_error(scenario.document.name, "this scenario has no decks to play with")
    listed = [hero for game in scenario.games for hero in game.setup.heroes]
    every = [_plain(card) for card in _dealt(game_of(scenario).ruleset) if card.kind == "hero"]
    distinct = {(hero.type.name, hero.mana): hero for hero in listed or every}
    names = [name for name, _ in distinct]
    heroes = {
        name if names.count(name) == 1 else f"{name} ({mana} mana)": hero
        for (name, mana), hero in distinct.items()
    }
    return Pool(game_of(scenario).ruleset, decks, heroes)


def default_pool(options: Options) -> Pool:
    """The shipped decks. They share out the cards of packs and plug-ins, and classic adds its own."""
    document = decode("default decks", (files("gamebatch.games.gwentstone.bots") / "decks.json").read_bytes())
    pool = _listed_pool(read_settled(document, options))
    dealt = _dealt(pool.ruleset)
    sources = (*pool.ruleset.packs, *pool.ruleset.plugins)
    new = [card for source in sources for card in source.cards if card in dealt]
    # A card that replaces one of the shipped decks' is in them already.
    listed = {card.type for deck in pool.decks.values() for card in deck}
    added = [card for card in new if card.kind != "hero" and card not in listed]
    edition = options.edition or ("lite" if all(card.kind != "environment" for card in added) else "classic")
    if edition != pool.ruleset.edition:
        return default_pool(options._replace(edition=edition))
    if edition == "classic":
        added += [card for card in dealt if card.kind == "environment" and card not in added]
    added = [card for card in added if card.kind != "environment" or edition == "classic"]
    share = max(min(len(added), _PACK_CARDS_IN_A_DECK), math.ceil(len(added) / len(pool.decks)))
    supply = cycle(map(_plain, added))
    decks = {
        f"default {index}": [card for card in deck if card.type in dealt] + list(islice(supply, share))
        for index, deck in enumerate(pool.decks.values())
    }
    heroes = {name: hero for name, hero in pool.heroes.items() if hero.type in dealt}
    heroes |= {card.name: _plain(card) for card in new if card.kind == "hero"}
    return pool._replace(decks=decks, heroes=heroes)


def _dealt(ruleset: Ruleset) -> list[CardType]:
    return [card for card in ruleset.cards.values() if not card.is_token]


def _plain(card: CardType) -> Card:
    return Card("", card, card.defaults)
