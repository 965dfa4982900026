"""What drawing a card does to its owner's chance of winning.

A shuffle is a randomised trial. At each draw, the chance of a card is known: its copies left, over the cards
left. So draws that were the card are compared with draws that could as well have been. Weighting each by the
chance of the other outcome (overlap weights) gives both groups the same mix of decks, heroes, opponents,
seats and rounds. A long game adds to both groups alike, and a draw that was certain adds to neither.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from gamebatch.figures import Z_95, Estimate
from gamebatch.tools.balance.sums import Sums

EARLY_DRAWS = 5


class Trial(NamedTuple):
    """One game's weight in each of the two groups, and how it ended for the card's owner."""

    with_card: float
    without_card: float
    score: float
    # The score that the decks and heroes alone would lead one to expect.
    expected: float


def every_draw(name: str, order: Sequence[str], drawn: int) -> Iterator[tuple[float, bool]]:
    """For each draw made from a shuffled deck, the chance that it would be this card, and whether it was."""
    copies = order.count(name)
    for place, card in enumerate(order[:drawn]):
        yield copies / (len(order) - place), card == name
        if card == name:
            copies -= 1


def first_cards(name: str, order: Sequence[str]) -> tuple[float, bool]:
    """The chance that a copy would be among a shuffled deck's first cards, and whether one was."""
    first = order[:EARLY_DRAWS]
    others = len(order) - order.count(name)
    return 1 - math.comb(others, len(first)) / math.comb(len(order), len(first)), name in first


def weights(chances: Iterable[tuple[float, bool]]) -> tuple[float, float]:
    """A game's weight in the group with the card, and in the group without it."""
    with_card = without_card = 0.0
    for chance, happened in chances:
        if happened:
            with_card += 1 - chance
        else:
            without_card += chance
    return with_card, without_card


class Effect:
    """The difference between the two groups' win rates, with errors clustered by deal."""

    def __init__(self) -> None:
        # A row is a deal: for each group, its weighted surprises and then its weight.
        self._sums = Sums(4)
        self._points = 0.0

    @property
    def pairs(self) -> int:
        return self._sums.count

    def add(self, pair: Iterable[Trial]) -> None:
        row = [0.0] * 4
        for trial in pair:
            surprise = trial.score - trial.expected
            row[0] += trial.with_card * surprise
            row[1] += trial.with_card
            row[2] += trial.without_card * surprise
            row[3] += trial.without_card
            self._points += (trial.with_card + trial.without_card) * trial.score
        self._sums.add(row)

    def rates(self) -> tuple[float | None, float | None]:
        """The win rates with the card and without it, which differ by the estimate."""
        _, weight, _, other_weight = self._sums.totals
        if not weight and not other_weight:
            return None, None
        overall = self._points / (weight + other_weight)
        difference = self.estimate().value
        if difference is None:
            return (overall, None) if weight else (None, overall)
        without_card = overall - difference * weight / (weight + other_weight)
        # With few games, the correction for decks and heroes can push a rate past 0 or 1.
        without_card = min(max(without_card, 0, -difference), 1, 1 - difference)
        return without_card + difference, without_card

    def estimate(self) -> Estimate:
        """As in Agresti and Caffo's interval, each group also counts one imaginary win and one loss."""
        surprises, weight, other_surprises, other_weight = self._sums.totals
        if not weight or not other_weight:
            return Estimate(None, -1, 1)
        value = min(1, max(-1, surprises / weight - other_surprises / other_weight))
        with_card = _padded(surprises, weight, self._sums.products[1][1])
        without_card = _padded(other_surprises, other_weight, self._sums.products[3][3])
        slopes = (
            1 / with_card.weight,
            -with_card.mean / with_card.weight,
            -1 / without_card.weight,
            without_card.mean / without_card.weight,
        )
        variance = self._sums.squares(slopes) + with_card.added_variance + without_card.added_variance
        centre, margin = with_card.mean - without_card.mean, Z_95 * math.sqrt(variance)
        return Estimate(value, max(-1, min(value, centre - margin)), min(1, max(value, centre + margin)))


class _Group(NamedTuple):
    mean: float
    weight: float
    added_variance: float


def _padded(surprises: float, weight: float, squared_weights: float) -> _Group:
    """A group with an imaginary win and loss in even games, each as heavy as one of its usual pairs."""
    usual = squared_weights / weight
    padded = weight + 2 * usual
    mean = surprises / padded
    return _Group(mean, padded, (usual / padded) ** 2 * ((0.5 - mean) ** 2 + (0.5 + mean) ** 2))
