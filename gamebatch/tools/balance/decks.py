"""Win rates by deck, hero, seat and card, from pairs of games in which the two sides swap seats."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from statistics import fmean
from typing import NamedTuple

from gamebatch.documents.text import Json
from gamebatch.tools.balance.effects import (
    Effect,
    Trial,
    every_draw,
    first_cards,
    weights,
)
from gamebatch.tools.balance.tally import seat_score
from gamebatch.tools.balance.win_rates import Strengths, WinRate

_SEATS = ("first", "second")


class _Side(NamedTuple):
    """A deck and its hero through a pair: the same shuffle, played once from each seat."""

    deck: str
    hero: str
    order: list[str]
    # For each game.
    draws: list[int]
    scores: list[float]

    @property
    def score(self) -> float:
        return fmean(self.scores)


class _CardEffects:
    def __init__(self) -> None:
        self.drawn = Effect()
        self.early = Effect()

    def add(self, name: str, holders: Iterable[tuple[_Side, float]]) -> None:
        """Count one pair, from each side that holds the card and the score expected of that side."""
        drawn, early = [], []
        for side, expected in holders:
            early_weights = weights([first_cards(name, side.order)])
            for draws, score in zip(side.draws, side.scores, strict=True):
                drawn.append(Trial(*weights(every_draw(name, side.order, draws)), score, expected))
                early.append(Trial(*early_weights, score, expected))
        self.drawn.add(drawn)
        self.early.add(early)

    def to_json(self) -> dict[str, Json]:
        drawn, not_drawn = (None if rate is None else round(rate, 4) for rate in self.drawn.rates())
        return {
            "pairs": self.drawn.pairs,
            "drawn": drawn,
            "notDrawn": not_drawn,
            "difference": self.drawn.estimate().to_json(),
            "earlyDifference": self.early.estimate().to_json(),
        }


class DeckBalance:
    """Takes the pairs of games in order, in constant memory. `decks` has each deck's card names."""

    def __init__(self, decks: Mapping[str, Iterable[str]], heroes: Iterable[str]) -> None:
        self._copies = {deck: Counter(cards) for deck, cards in decks.items()}
        self._decks = {name: WinRate() for name in decks}
        self._heroes = {name: WinRate() for name in heroes}
        self._seats = {name: WinRate() for name in _SEATS}
        self._deck_strengths = Strengths(self._decks)
        self._hero_strengths = Strengths(self._heroes)
        self._cards: defaultdict[str, _CardEffects] = defaultdict(_CardEffects)
        self._cards_by_deck: defaultdict[tuple[str, str], _CardEffects] = defaultdict(_CardEffects)

    def add_pair(self, game: dict[str, Json], swapped: dict[str, Json]) -> None:
        for seat, name in enumerate(_SEATS):
            self._seats[name].add(fmean([seat_score(game, seat), seat_score(swapped, seat)]))
        one, other = _side(game, 0, swapped, 1), _side(game, 1, swapped, 0)
        self._add_win_rates(one, other)
        expectations = [(one, self._expected(one, other)), (other, self._expected(other, one))]
        self._add_cards(expectations)
        for side, expected in expectations:
            self._deck_strengths.learn(side.deck, side.score - expected)
            self._hero_strengths.learn(side.hero, side.score - expected)

    def _expected(self, side: _Side, opponent: _Side) -> float:
        deck_edge = self._deck_strengths.edge(side.deck, opponent.deck)
        return 0.5 + deck_edge + self._hero_strengths.edge(side.hero, opponent.hero)

    def _add_win_rates(self, one: _Side, other: _Side) -> None:
        """Luck is how much more a side was expected to score than its deck, or its hero, usually is."""
        results: defaultdict[WinRate, list[tuple[float, float]]] = defaultdict(list)
        for side, opponent in ((one, other), (other, one)):
            edge = self._expected(side, opponent) - 0.5
            deck_luck = edge - self._deck_strengths.usual_edge(side.deck)
            hero_luck = edge - self._hero_strengths.usual_edge(side.hero)
            results[self._decks[side.deck]].append((side.score, deck_luck))
            results[self._heroes[side.hero]].append((side.score, hero_luck))
        # A pool's only deck or hero is on both sides, and still counts the pair once.
        for rate, sides in results.items():
            rate.add(fmean(score for score, _ in sides), fmean(luck for _, luck in sides))

    def _add_cards(self, expectations: list[tuple[_Side, float]]) -> None:
        holders = defaultdict(list)
        holders_by_deck = defaultdict(list)
        for side, expected in expectations:
            holder = (side, min(1, max(0, expected)))
            for name in self._copies[side.deck]:
                holders[name].append(holder)
                holders_by_deck[name, side.deck].append(holder)
        for name, sides in holders.items():
            self._cards[name].add(name, sides)
        for (name, deck), sides in holders_by_deck.items():
            self._cards_by_deck[name, deck].add(name, sides)

    def to_json(self) -> dict[str, Json]:
        names = sorted({name for copies in self._copies.values() for name in copies})
        return {
            "decks": sorted(_rows(self._decks), key=_best_first),
            "heroes": sorted(_rows(self._heroes), key=_best_first),
            "seats": _rows(self._seats),
            # By the least that the data allow, so that a card with few draws cannot lead by chance.
            "cards": sorted(map(self._card_row, names), key=lambda row: -row["difference"]["low"]),
        }

    def _card_row(self, name: str) -> dict[str, Json]:
        by_deck = [
            {"deck": deck, "copies": copies[name], **self._cards_by_deck[name, deck].to_json()}
            for deck, copies in self._copies.items()
            if name in copies
        ]
        return {"name": name, **self._cards[name].to_json(), "byDeck": by_deck}


def _side(game: dict[str, Json], seat: int, swapped: dict[str, Json], swapped_seat: int) -> _Side:
    return _Side(
        game["decks"][seat],
        game["heroes"][seat],
        game["order"][seat],
        [game["drawn"][seat], swapped["drawn"][swapped_seat]],
        [seat_score(game, seat), seat_score(swapped, swapped_seat)],
    )


def _rows(rates: dict[str, WinRate]) -> list[dict[str, Json]]:
    return [
        {"name": name, "pairs": rate.pairs, "winRate": rate.estimate().to_json()}
        for name, rate in rates.items()
    ]


def _best_first(row: dict[str, Json]) -> float:
    value = row["winRate"]["value"]
    return 1 if value is None else -float(value)
