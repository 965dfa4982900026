"""Scores with 95% intervals.

Games that share a deal, a pair or a melee's rotation, are one unit. Each estimate also counts a few imaginary
wins and losses, which keeps a clean sweep finite and an unbroken run of draws uncertain.
"""

import math
from collections import Counter

from gamebatch.figures import Z_95, Estimate

AVERAGE_RATING = 1500


class Scores(Counter[float]):
    """How many deals had each mean score, from 0 to 1."""

    def moments(self, imaginary: float) -> tuple[float, float, float]:
        """The count, mean and variance, with this many imaginary wins and as many losses."""
        count = self.total() + 2 * imaginary
        mean = (sum(score * times for score, times in self.items()) + imaginary) / count
        square = (sum(score**2 * times for score, times in self.items()) + imaginary) / count
        return count, mean, square - mean**2

    def estimate(self) -> Estimate:
        """Agresti and Coull's interval, with the variance that the deals show."""
        if not self.total():
            return Estimate(None, 0, 1)
        count, mean, variance = self.moments(Z_95**2 / 2)
        value, margin = self.moments(0)[1], Z_95 * math.sqrt(variance / count)
        return Estimate(value, max(0, min(value, mean - margin)), min(1, max(value, mean + margin)))
