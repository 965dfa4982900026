"""Pairing the items of two lists, where one item may fit several."""

from collections import deque
from collections.abc import Callable
from functools import cache
from itertools import chain


def best_pairing(left: int, right: int, fits: Callable[[int, int], bool]) -> dict[int, int]:
    """For lists of these lengths, as many pairs as there can be: a right index for each left one.

    It is quick if the lists are in the same order.
    """
    fits = cache(fits)
    partners: dict[int, int] = {}
    owners: dict[int, int] = {}

    def free_index(start: int, reached_from: dict[int, int]) -> int | None:
        """Those who hold what `start` fits look further, in turn."""
        waiting = deque([start])
        while waiting:
            one = waiting.popleft()
            for other in chain(range(one, right), range(min(one, right))):
                if other not in reached_from and fits(one, other):
                    reached_from[other] = one
                    if other not in owners:
                        return other
                    waiting.append(owners[other])
        return None

    for start in range(left):
        if len(owners) == right:
            break
        reached_from: dict[int, int] = {}
        other = free_index(start, reached_from)
        while other is not None:
            one = owners[other] = reached_from[other]
            partners[one], other = other, partners.get(one)
    return partners
