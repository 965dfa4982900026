"""Taking out of an output the differences that do not count, so that all else can compare exactly."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

from gamebatch.documents.leeway import EXACT, Leeway
from gamebatch.documents.long_lists import LongList, digest, is_list
from gamebatch.documents.pairing import best_pairing
from gamebatch.documents.text import Json
from gamebatch.tools.golden.align import Edit, align
from gamebatch.tools.golden.marking import NOWHERE, Bag, Window, is_all_unordered, marked

_BLOCK_ITEMS = 64
# Some items of a list, by their indices.
_Run = tuple[Sequence[Json], range]


def reconciled(expected: Json, actual: Json, leeway: Leeway, window: Window | None = None) -> Json:
    """`actual`, made like `expected` wherever the leeway lets the two differ."""
    if leeway == EXACT:
        return actual
    left, right = marked(expected, leeway, window), marked(actual, leeway, window)
    judge = _Judge(leeway.tolerance)
    if is_list(left) and is_list(right):
        return judge.lists(expected, left, right, is_all_unordered(leeway))
    return judge.values(expected, left, right)


def reconciled_entry(expected: Json, actual: Json, leeway: Leeway) -> Json:
    """For two entries on their own. None stands for no entry."""
    if expected is None or actual is None:
        return actual
    return reconciled([expected], [actual], leeway, NOWHERE)[0]


class _Judge(NamedTuple):
    """`left` and `right` are marked copies of `expected` and of the actual value."""

    tolerance: float | None

    def values(self, expected: Json, left: Json, right: Json) -> Json:
        if self.agree(left, right):
            return expected
        if type(left) is dict and type(right) is dict:
            ignored = {key: expected[key] for key in expected if key not in left}
            return ignored | {
                key: self.values(expected[key], left[key], item) if key in left else item
                for key, item in right.items()
            }
        if is_list(left) and is_list(right):
            return self.lists(expected, left, right, Bag in (type(left), type(right)))
        return list(right) if type(right) is Bag else right

    def lists(self, expected: Json, left: Json, right: Json, is_unordered: bool) -> Sequence[Json]:
        if is_unordered:
            edits, is_complete = self._edits_of_bags(left, right), True
        else:
            edits, is_complete = align(left, right, agree=self.agree)
        runs: list[_Run] = []
        reached = other = 0
        for edit in edits:
            runs.append((expected, range(reached, edit.expected)))
            if edit.kind == "changed":
                item = self.values(expected[edit.expected], left[edit.expected], right[edit.actual])
                runs.append(([item], range(1)))
            elif edit.kind == "extra":
                runs.append((right, range(edit.actual, edit.actual + 1)))
            reached, other = edit.end
        if is_complete:
            runs.append((expected, range(reached, len(left))))
        else:
            runs.append(self._item_by_item(expected, left, right, reached, other))
        if isinstance(left, LongList) or isinstance(right, LongList):
            return _joined(runs)
        return [items[index] for items, indices in runs for index in indices]

    def _item_by_item(self, expected: Json, left: Json, right: Json, start: int, other: int) -> _Run:
        """The rest of two lists that differ too much to be lined up."""

        def item(index: int) -> Json:
            own = index - other + start
            return self.values(expected[own], left[own], right[index]) if own < len(left) else right[index]

        return _lazy(range(other, len(right)), item), range(len(right) - other)

    def agree(self, left: Json, right: Json) -> bool:
        if type(left) is dict and type(right) is dict:
            return left.keys() == right.keys() and all(self.agree(left[key], right[key]) for key in left)
        if is_list(left) and is_list(right):
            if len(left) != len(right):
                return False
            if Bag in (type(left), type(right)):
                return not self._edits_of_bags(left, right)
            return all(map(self.agree, left, right))
        if self.tolerance is not None and _is_number(left) and _is_number(right):
            # As they are written: 1.01 is within 0.01 of 1, though the float is not.
            return left == right or abs(Fraction(repr(left)) - Fraction(repr(right))) <= Fraction(
                repr(self.tolerance)
            )
        return type(left) is type(right) and repr(left) == repr(right)

    def _edits_of_bags(self, left: Sequence[Json], right: Sequence[Json]) -> list[Edit]:
        """What is left over of each, in the order of `left`."""
        kinds: dict[bytes, tuple[list[Json], list[Json]]] = defaultdict(lambda: ([], []))
        for side, items in enumerate((left, right)):
            for index, item in enumerate(items):
                numbers: list[Json] = []
                kind = digest(self._kind(item, numbers))
                # Without a tolerance the kind says all, and a long list need not be held.
                kinds[kind][side].append((numbers, index, item if numbers else None))
        missing, extra = [], []
        for ours, theirs in kinds.values():
            lacking, spare = self._left_over(sorted(ours), sorted(theirs))
            missing += lacking
            extra += spare
        return list(_as_edits(sorted(missing), sorted(extra), len(left)))

    def _left_over(self, ours: list[Json], theirs: list[Json]) -> tuple[list[int], list[int]]:
        pairs = best_pairing(
            len(ours), len(theirs), lambda one, other: self.agree(ours[one][2], theirs[other][2])
        )
        taken = set(pairs.values())
        return (
            [each[1] for at, each in enumerate(ours) if at not in pairs],
            [each[1] for at, each in enumerate(theirs) if at not in taken],
        )

    def _kind(self, value: Json, numbers: list[Json]) -> Json:
        """What values that agree have in common. Their numbers, which may differ, go into `numbers`."""
        if type(value) is dict:
            return {key: self._kind(value[key], numbers) for key in sorted(value)}
        if is_list(value):
            kinds = [self._kind(item, numbers) for item in value]
            return sorted(kinds, key=digest) if type(value) is Bag else kinds
        if self.tolerance is not None and _is_number(value):
            numbers.append(value)
            return 0
        return value


def _is_number(value: Json) -> bool:
    return type(value) in (int, float)


def _as_edits(missing: list[int], extra: list[int], end: int) -> Iterator[Edit]:
    for one, other in zip_longest(missing, extra):
        if one is None:
            yield Edit("extra", end, other)
        else:
            yield Edit("missing", one, 0) if other is None else Edit("changed", one, other)


def _joined(runs: list[_Run]) -> LongList:
    blocks = [
        (items, span[at : at + _BLOCK_ITEMS])
        for items, span in runs
        for at in range(0, len(span), _BLOCK_ITEMS)
    ]

    @lru_cache(maxsize=2)
    def load(number: int) -> list[Json]:
        items, span = blocks[number]
        return [items[index] for index in span]

    return LongList((len(span) for _, span in blocks), load)


def _lazy(indices: range, item: Callable[[int], Json]) -> LongList:
    return _joined([(indices, range(len(indices)))]).map_blocks(lambda _, block: list(map(item, block)))
