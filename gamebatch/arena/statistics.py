"""Scores with 95% intervals.

The two games of a pair share a deal, so the pair is the unit. Each estimate also counts a few imaginary
wins and losses, which keeps a clean sweep finite and an unbroken run of draws uncertain.
"""

import math
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

Z_95 = 1.959964
AVERAGE_RATING = 1500


class Estimate(NamedTuple):
    # None where there is nothing to go on.
    value: float | None
    low: float
    high: float

    def to_json(self, digits: int = 4) -> dict[str, float | None]:
        return {
            key: None if number is None else round(number, digits) for key, number in self._asdict().items()
        }


class Scores(Counter[float]):
    """How many pairs had each mean score, from 0 to 1."""

    def moments(self, imaginary: float) -> tuple[float, float, float]:
        """The count, mean and variance, with this many imaginary wins and as many losses."""
        count = self.total() + 2 * imaginary
        mean = (sum(score * times for score, times in self.items()) + imaginary) / count
        square = (sum(score**2 * times for score, times in self.items()) + imaginary) / count
        return count, mean, square - mean**2

    def estimate(self) -> Estimate:
        """Agresti and Coull's interval, with the variance that the pairs show."""
        if not self.total():
            return Estimate(None, 0, 1)
        count, mean, variance = self.moments(Z_95**2 / 2)
        value, margin = self.moments(0)[1], Z_95 * math.sqrt(variance / count)
        return Estimate(value, max(0, min(value, mean - margin)), min(1, max(value, mean + margin)))


class Contrast(Counter[tuple[float, int, float, int]]):
    """How many pairs had each (points, games) with something, and (points, games) without it."""

    def rates(self) -> tuple[float | None, float | None]:
        sums = self._sums(self)
        return sums[0] / sums[1] if sums[1] else None, sums[2] / sums[3] if sums[3] else None

    def estimate(self) -> Estimate:
        """The difference of the two rates, by Agresti and Caffo's interval with errors clustered by pair."""
        having, lacking = self.rates()
        if having is None or lacking is None:
            return Estimate(None, -1, 1)
        padded = self + Counter([(1.0, 1, 0.0, 0), (0.0, 1, 0.0, 0), (0.0, 0, 1.0, 1), (0.0, 0, 0.0, 1)])
        points, games, other_points, other_games = self._sums(padded)
        rate, other_rate = points / games, other_points / other_games
        variance = sum(
            times
            * ((won - rate * played) / games - (other_won - other_rate * other_played) / other_games) ** 2
            for (won, played, other_won, other_played), times in padded.items()
        )
        value, centre, margin = having - lacking, rate - other_rate, Z_95 * math.sqrt(variance)
        return Estimate(value, max(-1, min(value, centre - margin)), min(1, max(value, centre + margin)))

    @staticmethod
    def _sums(pairs: Mapping[tuple[float, int, float, int], int]) -> list[float]:
        return [sum(pair[index] * times for pair, times in pairs.items()) for index in range(4)]
