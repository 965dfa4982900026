"""What a deck may hold on the web, the starter decks, and the scenario in which two decks meet.

A deck is {"hero": card, "cards": [card, ...]}, with each card as a scenario writes it.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from random import SystemRandom
from typing import NamedTuple

from gamebatch.documents.document import from_value
from gamebatch.documents.errors import ScenarioError
from gamebatch.documents.records import Field, Record
from gamebatch.documents.report import Report
from gamebatch.documents.text import Json, plural
from gamebatch.games.gwentstone.bots.deals import default_pool
from gamebatch.games.gwentstone.cards.kinds import HELD_KINDS, STAT_FIELDS
from gamebatch.games.gwentstone.engine.pieces import Card, CardType
from gamebatch.games.gwentstone.engine.ruleset import Ruleset
from gamebatch.games.gwentstone.scenarios.card_shapes import CardList, CardShape, EditionEvidence
from gamebatch.games.gwentstone.scenarios.layout import DECK_KEYS, FORMAT_VERSION, HERO_KEYS
from gamebatch.games.gwentstone.web import gwentstone
from gamebatch.kit import Options

_STARTER_NAMES = ("All-rounder", "Raiders", "Shield wall", "Tricksters")
# At her printed cost Empress Thorina wins nearly every game, so no starter deck has her.
_STARTER_HEROES = ("Lord Royce", "General Kocioraw", "King Mudface", "General Kocioraw")


class Deck(NamedTuple):
    hero: Card
    cards: list[Card]

    def to_json(self) -> dict[str, Json]:
        return {"hero": short_form(self.hero), "cards": short_forms(self.cards)}


class DeckLimits(NamedTuple):
    least: int
    most: int
    copies: int


class DeckRules:
    def __init__(self, options: Options, most_cards: int) -> None:
        """`most_cards` is the server's own limit, which the packs' `deckLimits` can only narrow."""
        self.ruleset = gwentstone().with_options(options).ruleset
        self.options = options._replace(edition=self.ruleset.edition)
        self.most_cards = most_cards
        self.limits = _limits(self.ruleset, most_cards)
        self.offered = [card for card in self.ruleset.playable_cards() if not card.is_token]

    def read(self, deck: Json) -> Deck:
        """Raises ScenarioError."""
        document = from_value("deck", deck)
        fields = {
            "hero": Field(self.hero_shape(), required=True),
            "cards": Field(self.cards_shape(), required=True),
        }
        read = Record(fields).read_or_raise(document.value, (), Report(document, strict=True))
        return Deck(read["hero"].card, [written.card for written in read["cards"]])

    def hero_shape(self) -> CardShape:
        return CardShape(self.ruleset, EditionEvidence(), ("hero",), "a player's hero", extras={})

    def cards_shape(self) -> CardList:
        card = CardShape(self.ruleset, EditionEvidence(self.ruleset.edition), HELD_KINDS, "in a deck")
        return CardList(card, most=self.most_cards)

    def problems(self, deck: Json) -> list[str]:
        """Why the deck cannot be played here. A stored deck may come from a server with other packs."""
        names = dict.fromkeys(map(name_of, [deck["hero"], *deck["cards"]]))
        loaded = {card.name for card in self.ruleset.playable_cards()}
        if missing := [name for name in names if name not in loaded]:
            return [f"It needs a pack or an edition that is not loaded, for {', '.join(missing)}."]
        try:
            return list(self._broken_limits(self.read(deck)))
        except ScenarioError as error:
            return [f"It does not fit the loaded packs: {error.diagnostics[0].message}."]

    def changed_cards(self, deck: Json) -> list[str]:
        """The names of the cards whose numbers are not those of their pack."""
        changed = (
            card["name"]
            for card in [deck["hero"], *deck["cards"]]
            if type(card) is dict and card["name"] in self.ruleset.cards
            for key, printed in _stats(plain(self.ruleset.cards[card["name"]])).items()
            if type(printed) is int and card.get(key, printed) != printed
        )
        return list(dict.fromkeys(changed))

    def hero_name(self, deck: Json) -> str:
        return name_of(deck["hero"])

    def starters(self) -> dict[str, Json]:
        """The tournaments' decks by name, each with a hero, and made to fit the packs' limits."""
        heroes = [card for card in self.offered if card.kind == "hero"]
        by_name = {hero.name: hero for hero in heroes}
        decks = zip(_STARTER_NAMES, _STARTER_HEROES, default_pool(self.options).decks.values(), strict=True)
        return {
            name: Deck(plain(by_name.get(hero) or heroes[0]), self._fitted(cards)).to_json()
            for name, hero, cards in decks
        }

    def header(self) -> dict[str, Json]:
        """The first keys of a scenario. A path on the server would mean nothing where the file ends up."""
        packs = self.ruleset.packs
        header: dict[str, Json] = {"formatVersion": FORMAT_VERSION, "edition": self.ruleset.edition}
        if shipped := [pack.name for pack in packs if pack.shipped]:
            header["packs"] = shipped
        needs = [f'--pack for "{pack.name}"' for pack in packs if not pack.shipped]
        needs += [f'--plugin for "{plugin.name}"' for plugin in self.ruleset.plugins]
        if needs:
            header["comment"] = f"Run this with {' and '.join(needs)}."
        return header

    def _broken_limits(self, deck: Deck) -> Iterator[str]:
        size, limits = plural(len(deck.cards), "card"), self.limits
        if len(deck.cards) < limits.least:
            yield f"It has {size}, and needs at least {limits.least}."
        if len(deck.cards) > limits.most:
            yield f"It has {size}, and may have {limits.most} at the most."
        for card, copies in Counter(card.type for card in [deck.hero, *deck.cards]).items():
            if card.is_token:
                yield f"{card.name} is a token, which only effects make."
            elif copies > limits.copies:
                yield f"It has {copies} of {card.name}, and may have {limits.copies} at the most."

    def _fitted(self, cards: list[Card]) -> list[Card]:
        """Copies are taken one of each at a time, so that a smaller deck keeps its variety."""
        wanted, limits = Counter(card.type for card in cards), self.limits
        kept = [card for copy in range(limits.copies) for card, copies in wanted.items() if copy < copies][
            : limits.most
        ]
        held = Counter(kept)
        others = [card for card in self.offered if card.kind != "hero"]
        spare = [card for copy in range(limits.copies) for card in others if copy >= held[card]]
        held.update(spare[: max(limits.least - len(kept), 0)])
        return [plain(card) for card in held.elements()]


def scenario_for(decks: Sequence[Json], seed: int, starting_player: int) -> dict[str, Json]:
    """A game with no actions yet, between two decks from the shelf's `playable`.

    One seed shuffles both decks, so a player could tell the other's order from their own draws. Each deck
    is therefore first put in an order that does not come from the seed.
    """
    sides = {}
    for key, deck in zip(DECK_KEYS, decks, strict=True):
        cards = [single for card in deck["cards"] for single in _copies(card)]
        SystemRandom().shuffle(cards)
        sides[key] = {"decks": [cards]}
    heroes = {key: deck["hero"] for key, deck in zip(HERO_KEYS, decks, strict=True)}
    start = {**heroes, "shuffleSeed": seed, "startingPlayer": starting_player}
    return {**decks[0]["header"], **sides, "games": [{"startGame": start, "actions": []}]}


def plain(card: CardType) -> Card:
    return Card("", card, card.defaults)


def name_of(card: Json) -> str:
    name: str = card if type(card) is str else card["name"]
    return name


def short_form(card: Card, count: int = 1) -> Json:
    """The card's name, with only what differs from its pack."""
    printed = _stats(plain(card.type))
    extras = {key: value for key, value in _stats(card).items() if value != printed[key]}
    if count > 1:
        extras["count"] = count
    return {"name": card.type.name, **extras} if extras else card.type.name


def short_forms(cards: Iterable[Card]) -> list[Json]:
    """The order is kept, since a seed's shuffle depends on it."""
    runs = (list(run) for _, run in groupby(cards, lambda card: (card.type, card.stats)))
    return [short_form(run[0], len(run)) for run in runs]


def _stats(card: Card) -> dict[str, Json]:
    stats = card.stats
    values = (stats.mana, stats.attack, stats.health, stats.description, list(stats.colors))
    return dict(zip(STAT_FIELDS, values, strict=True))


def _copies(card: Json) -> list[Json]:
    if type(card) is str:
        return [card]
    single = {key: value for key, value in card.items() if key != "count"}
    copies: list[Json] = [single if len(single) > 1 else card["name"]] * card.get("count", 1)
    return copies


def _limits(ruleset: Ruleset, most_cards: int) -> DeckLimits:
    given = [pack.deck_limits for pack in ruleset.packs]
    most = min([most_cards, *(limits.get("maxSize", most_cards) for limits in given)])
    return DeckLimits(
        least=max([1, *(limits.get("minSize", 1) for limits in given)]),
        most=most,
        copies=min([most_cards, *(limits.get("maxCopies", most_cards) for limits in given)]),
    )
