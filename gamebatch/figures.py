"""Estimates with 95% intervals, and tables of them, which both the terminal and the pages show."""

import math
from typing import NamedTuple

from gamebatch.documents.text import Json

Z_95 = 1.959964
# The gaps between an axis's ticks, within each power of ten.
_ROUND_STEPS = (1, 2, 5, 10)
_MOST_STEPS = 5


class Estimate(NamedTuple):
    # None where there is nothing to go on.
    value: float | None
    low: float
    high: float

    def to_json(self, digits: int = 4) -> dict[str, float | None]:
        return {
            key: None if number is None else round(number, digits) for key, number in self._asdict().items()
        }


class Axis(NamedTuple):
    """A plot's scale, as evenly spaced ticks from its left end to its right."""

    ticks: list[float]

    def at(self, value: float) -> str:
        """How far along the axis a value lies, as a CSS percentage."""
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return f"{min(1, max(0, share)):.1%}"


class Table(NamedTuple):
    title: str
    columns: tuple[str, ...]
    rows: list[list[str]]
    # For the plot: each row's estimate, and the value that means no difference.
    # An end of an interval is None where it is open.
    estimates: list[Json]
    centre: float
    style: str
    # What the plot's axis measures.
    label: str = ""
    # Values that the axis must reach, so that related plots share a scale.
    span: tuple[float, ...] = ()

    def axis(self) -> Axis:
        """Round ticks that span the centre and every estimate."""
        known = [estimate for estimate in self.estimates if estimate["value"] is not None]
        values = [estimate[key] for estimate in known for key in ("low", "value", "high")]
        values = [self.centre, *self.span, *(value for value in values if value is not None)]
        low, high = min(values), max(values)
        # A tick's label has no decimals, so ticks are at least 1, or 1%, apart.
        least = max((high - low) / _MOST_STEPS, 0.01 if self.style.endswith("%") else 1)
        power = 10 ** math.floor(math.log10(least))
        step = next(size * power for size in _ROUND_STEPS if size * power >= least)
        first = math.floor(round(low / step, 6))
        last = max(math.ceil(round(high / step, 6)), first + 1)
        return Axis([index * step for index in range(first, last + 1)])


def interval_text(estimate: Json, style: str) -> str:
    value, low, high = estimate["value"], estimate["low"], estimate["high"]
    if value is None:
        return "no data"
    if low is None and high is None:
        return f"{value:{style}} (no bounds)"
    if low is None:
        return f"{value:{style}} (at most {high:{style}})"
    if high is None:
        return f"{value:{style}} (at least {low:{style}})"
    return f"{value:{style}} ({low:{style}} to {high:{style}})"
