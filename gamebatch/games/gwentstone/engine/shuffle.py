"""java.util.Random and Collections.shuffle, bit for bit (section 8 of the rules)."""

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Final, TypeVar

if TYPE_CHECKING:
    from mypy_extensions import i64

T = TypeVar("T")

_MULTIPLIER: Final = 0x5DEECE66D
GENERATOR_MASK: Final = (1 << 48) - 1


def seeded(seed: int) -> int:
    return (seed ^ _MULTIPLIER) & GENERATOR_MASK


def pick_below(generator: int, bound: int) -> tuple[int, int]:
    """The generator's next state, and its pick."""
    # Compiled, this is a machine word, as in Java. The product overflows, but only its low 48 bits count.
    bits: i64 = generator
    while True:
        bits = (bits * _MULTIPLIER + 11) & GENERATOR_MASK
        draw: int = bits >> 17
        if bound & (bound - 1) == 0:
            return bits, (bound * draw) >> 31
        pick = draw % bound
        if draw - pick + bound - 1 < 1 << 31:
            return bits, pick


# Both decks of a game share a seed, and usually a size.
@lru_cache(maxsize=2)
def permutation(size: int, seed: int) -> tuple[int, ...]:
    order = list(range(size))
    generator = seeded(seed)
    for last in range(size - 1, 0, -1):
        generator, pick = pick_below(generator, last + 1)
        order[last], order[pick] = order[pick], order[last]
    return tuple(order)


def shuffled(items: Sequence[T], seed: int) -> list[T]:
    return [items[index] for index in permutation(len(items), seed)]


def unshuffled(items: Sequence[T], seed: int) -> list[T]:
    """The list that `seed` shuffles into `items`."""
    written = dict(zip(permutation(len(items), seed), items, strict=True))
    return [written[index] for index in range(len(items))]
