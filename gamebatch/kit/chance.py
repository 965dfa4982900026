"""Seeded chance that is the same on every platform and in every Python."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")

_WORD = 1 << 64


@dataclass
class Chance:
    """The generator SplitMix64. Keep it in the state, so that a copy of the game has its own."""

    seed: int

    def bits(self) -> int:
        """The next 64 bits."""
        self.seed = value = (self.seed + 0x9E3779B97F4A7C15) % _WORD
        value = (value ^ (value >> 30)) * 0xBF58476D1CE4E5B9 % _WORD
        value = (value ^ (value >> 27)) * 0x94D049BB133111EB % _WORD
        return value ^ (value >> 31)

    def below(self, bound: int) -> int:
        """A number from 0 up to `bound`, not included."""
        if not 0 < bound <= 1 << 32:
            raise ValueError(f"the bound must be from 1 to 2**32, not {bound}")
        return self.bits() * bound >> 64

    def pick(self, items: Sequence[T]) -> T:
        return items[self.below(len(items))]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        """A new list of the items, in a random order."""
        order = list(items)
        for last in range(len(order) - 1, 0, -1):
            other = self.below(last + 1)
            order[last], order[other] = order[other], order[last]
        return order
