"""Win rates of decks and heroes, corrected for the luck of the deal.

Decks and heroes are dealt at random, so none is favoured in the long run. In one run a deck may still get the
best hero more often than its share. That luck is estimated and taken out, as a control variate.
"""

import math
from collections import Counter
from collections.abc import Iterable

from gamebatch.figures import Z_95, Estimate
from gamebatch.tools.balance.sums import Sums

# Each strength starts as if this many pairs had been level, so that one result cannot swing it.
_LEVEL_PAIRS = 6


class Strengths:
    """What each deck, or each hero, adds to its side's score, as learnt from the pairs so far.

    Read it before it learns a pair's result. A correction then never depends on the result that it corrects,
    so a poor guess can widen an interval but cannot bias an estimate.
    """

    def __init__(self, names: Iterable[str]) -> None:
        self._strengths = dict.fromkeys(names, 0.0)
        self._pairs: Counter[str] = Counter()

    def edge(self, own: str, opposing: str) -> float:
        """What this meeting adds to the expected score."""
        return self._strengths[own] - self._strengths[opposing]

    def usual_edge(self, own: str) -> float:
        """The mean edge over every opponent that can be dealt."""
        edges = [self.edge(own, other) for other in self._strengths if other != own]
        return sum(edges) / len(edges) if edges else 0

    def learn(self, own: str, surprise: float) -> None:
        """Move a strength towards a pair's result. `surprise` is the score less the expected score."""
        self._pairs[own] += 1
        self._strengths[own] += surprise / (self._pairs[own] + _LEVEL_PAIRS)


class WinRate:
    """The mean score over pairs, less the part that follows a measure of luck whose true mean is 0."""

    def __init__(self) -> None:
        self._sums = Sums(3)

    @property
    def pairs(self) -> int:
        return self._sums.count

    @property
    def points(self) -> float:
        return self._sums.totals[0]

    def add(self, score: float, luck: float = 0) -> None:
        self._sums.add((score, luck, 1))

    def estimate(self) -> Estimate:
        """Agresti and Coull's interval, with the variance that the corrected pairs show."""
        if not self.pairs:
            return Estimate(None, 0, 1)
        scores, luck, _ = self._sums.totals
        slope = self._slope()
        value = min(1, max(0, (scores - slope * luck) / self.pairs))
        imaginary = Z_95**2 / 2
        count = self.pairs + 2 * imaginary
        centre = (value * self.pairs + imaginary) / count
        squares = self._sums.squares((1, -slope, -centre)) + imaginary * (centre**2 + (1 - centre) ** 2)
        margin = Z_95 * math.sqrt(squares) / count
        return Estimate(value, max(0, min(value, centre - margin)), min(1, max(value, centre + margin)))

    def _slope(self) -> float:
        """How much of the luck shows in the score: none, for a hero that wins with any deck."""
        scores, luck, _ = self._sums.totals
        spread = self._sums.products[1][1] - luck * luck / self.pairs
        shared = self._sums.products[0][1] - scores * luck / self.pairs
        return min(1, max(0, shared / spread)) if spread > 1e-9 else 0
