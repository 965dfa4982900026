"""Lining up two lists, so that one missing item is one difference and not a cascade."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import orjson

from gamebatch.documents.text import Json

MAX_EDITS = 200


class Edit(NamedTuple):
    """`kind` is "changed", "missing" (from the actual list) or "extra". The indices say where in each."""

    kind: str
    expected: int
    actual: int

    @property
    def end(self) -> tuple[int, int]:
        """Where each list goes on after it."""
        return self.expected + (self.kind != "extra"), self.actual + (self.kind != "missing")


def canonical(value: Json) -> bytes:
    """Equal for equal JSON values: key order does not count, and 1, 1.0 and true all differ."""
    return orjson.dumps(value, option=orjson.OPT_SORT_KEYS)


def align(
    expected: Sequence[Json], actual: Sequence[Json], limit: int = MAX_EDITS
) -> tuple[list[Edit], bool]:
    """The fewest edits between the lists, and whether those are all: only the first `limit` are sought.

    This is Ukkonen's edit distance: each round finds how far every diagonal gets with one more edit.
    """
    left, right = list(map(canonical, expected)), list(map(canonical, actual))

    def slide(index: int, diagonal: int) -> int:
        end = min(len(left), len(right) - diagonal)
        while index < end and left[index] == right[index + diagonal]:
            index += 1
        return index

    goal = len(right) - len(left)
    reach: dict[int, tuple[int, tuple[Edit, ...]]] = {0: (slide(0, 0), ())}
    for _ in range(limit):
        if goal in reach and reach[goal][0] == len(left):
            break
        starts: dict[int, tuple[int, tuple[Edit, ...], Edit]] = {}
        for kind, advance, shift in (("changed", 1, 0), ("missing", 1, -1), ("extra", 0, 1)):
            for diagonal, (index, edits) in reach.items():
                start, onto = index + advance, diagonal + shift
                fits = start <= len(left) and start + onto <= len(right)
                if fits and (onto not in starts or start > starts[onto][0]):
                    starts[onto] = (start, edits, Edit(kind, index, index + diagonal))
        reach = {onto: (slide(start, onto), (*edits, edit)) for onto, (start, edits, edit) in starts.items()}
    if goal in reach and reach[goal][0] == len(left):
        return list(reach[goal][1]), True
    furthest = max(reach, key=lambda diagonal: 2 * reach[diagonal][0] + diagonal - abs(diagonal))
    return list(reach[furthest][1]), False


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
    from difflib import SequenceMatcher

    (_, left, right), (left_end, right_end) = run[0], run[-1].end
    echoes = list(map(echo, expected[left:left_end])), list(map(echo, actual[right:right_end]))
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
            if kind != "changed" or canonical(expected[here]) != canonical(actual[there]):
                yield edit
            here, there = edit.end


def echo(entry: Json) -> bytes:
    """An entry's command and arguments."""
    is_entry = type(entry) is dict
    return canonical(
        {key: entry[key] for key in entry if key not in ("output", "error")} if is_entry else entry
    )
