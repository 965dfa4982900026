"""Lining up two lists, so that one missing item is one difference and not a cascade."""

from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

from gamebatch.documents.long_lists import DIGEST_BYTES, digest, json_chunks
from gamebatch.documents.text import Json

MAX_EDITS = 200
_PAGE_ITEMS = 32


class Edit(NamedTuple):
    """`kind` is "changed", "missing" (from the actual list) or "extra". The indices say where in each."""

    kind: str
    expected: int
    actual: int

    @property
    def end(self) -> tuple[int, int]:
        """Where each list goes on after it."""
        return self.expected + (self.kind != "extra"), self.actual + (self.kind != "missing")


class _Trail(NamedTuple):
    """An edit and those before it, which other trails share."""

    earlier: "_Trail | None"
    kind: str
    expected: int
    actual: int


def canonical(value: Json) -> bytes:
    """Equal for equal JSON values: key order does not count, and 1, 1.0 and true all differ."""
    # Joining copies it, and what orjson returns holds 4 KB however short it is.
    return b"".join(map(memoryview, json_chunks(value, sort_keys=True)))


def _digests(items: Sequence[Json]) -> Callable[[int], bytes]:
    """A function from an index to that item's digest. It remembers only the pages that were used last."""

    # A search is at one place on each diagonal, and there are two diagonals to an edit.
    @lru_cache(maxsize=4 * MAX_EDITS)
    def page(number: int) -> bytes:
        indices = range(len(items))[number * _PAGE_ITEMS : (number + 1) * _PAGE_ITEMS]
        return b"".join(digest(items[index]) for index in indices)

    def digest_at(index: int) -> bytes:
        start = index % _PAGE_ITEMS * DIGEST_BYTES
        return page(index // _PAGE_ITEMS)[start : start + DIGEST_BYTES]

    return digest_at


def align(
    expected: Sequence[Json],
    actual: Sequence[Json],
    limit: int = MAX_EDITS,
    agree: Callable[[Json, Json], bool] | None = None,
) -> tuple[list[Edit], bool]:
    """The fewest edits between the lists, and whether those are all: only the first `limit` are sought.

    `agree` can let two items pass that are not equal.
    This is Ukkonen's edit distance: each round finds how far every diagonal gets with one more edit.
    """
    left, right = _digests(expected), _digests(actual)
    left_size, right_size = len(expected), len(actual)

    def slide(index: int, diagonal: int) -> int:
        end = min(left_size, right_size - diagonal)
        while index < end and (
            left(index) == right(index + diagonal)
            or (agree and agree(expected[index], actual[index + diagonal]))
        ):
            index += 1
        return index

    goal = right_size - left_size
    reach: dict[int, tuple[int, _Trail | None]] = {0: (slide(0, 0), None)}
    for _ in range(limit):
        if goal in reach and reach[goal][0] == left_size:
            break
        starts: dict[int, tuple[int, _Trail]] = {}
        for kind, advance, shift in (("changed", 1, 0), ("missing", 1, -1), ("extra", 0, 1)):
            for diagonal, (index, trail) in reach.items():
                start, onto = index + advance, diagonal + shift
                fits = start <= left_size and start + onto <= right_size
                if fits and (onto not in starts or start > starts[onto][0]):
                    starts[onto] = (start, _Trail(trail, kind, index, index + diagonal))
        reach = {onto: (slide(start, onto), trail) for onto, (start, trail) in starts.items()}
    if goal in reach and reach[goal][0] == left_size:
        return _edits(reach[goal][1]), True
    furthest = max(reach, key=lambda diagonal: 2 * reach[diagonal][0] + diagonal - abs(diagonal))
    return _edits(reach[furthest][1]), False


def _edits(trail: _Trail | None) -> list[Edit]:
    edits = []
    while trail:
        edits.append(Edit(trail.kind, trail.expected, trail.actual))
        trail = trail.earlier
    return edits[::-1]


def align_entries(expected: Sequence[Json], actual: Sequence[Json]) -> tuple[list[Edit], bool]:
    """Like `align`, but where several entries in a row differ, those of the same command are paired."""
    edits, complete = align(expected, actual)
    runs: list[list[Edit]] = []
    for edit in edits:
        if not runs or runs[-1][-1].end != edit[1:]:
            runs.append([])
        runs[-1].append(edit)
    return [edit for run in runs for edit in (_paired(run, expected, actual) if run[1:] else run)], complete


def _paired(run: list[Edit], expected: Sequence[Json], actual: Sequence[Json]) -> Iterator[Edit]:
    (_, left, right), (left_end, right_end) = run[0], run[-1].end
    echoes = (
        [_echo(expected[index]) for index in range(left, left_end)],
        [_echo(actual[index]) for index in range(right, right_end)],
    )
    if echoes[0] == echoes[1]:
        yield from run
        return
    for _, start, stop, other_start, other_stop in SequenceMatcher(
        None, *echoes, autojunk=False
    ).get_opcodes():
        here, there = left + start, right + other_start
        while here < left + stop or there < right + other_stop:
            kind = "extra" if here == left + stop else "missing" if there == right + other_stop else "changed"
            edit = Edit(kind, here, there)
            if kind != "changed" or digest(expected[here]) != digest(actual[there]):
                yield edit
            here, there = edit.end


def _echo(entry: Json) -> bytes:
    """The digest of an entry's command and arguments."""
    is_entry = type(entry) is dict
    return digest({key: entry[key] for key in entry if key not in ("output", "error")} if is_entry else entry)
