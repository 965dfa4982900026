"""Two outputs as the rows of a table, for a failure that has no replay."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import NamedTuple

import orjson

from gamebatch.documents.exact_json import dumps, loads
from gamebatch.documents.long_lists import json_chunks
from gamebatch.documents.text import Json, clip, plural, printable
from gamebatch.tools.golden.compare import Mismatch
from gamebatch.tools.golden.rounding import rounded

_MOST_EDITS = 50
_MOST_LINES = 1000
_CONTEXT_LINES = 12
_LINE_WIDTH = 2000


class Row(NamedTuple):
    """`kind` is "same" or "differs", or "heading" or "gap" for a row with one text across both sides."""

    kind: str
    expected: str | None
    actual: str | None = None


def rows(expected: Json, actual: Json, mismatch: Mismatch) -> Iterator[Row]:
    """The outputs are shown as they were written, and marked where they differ after rounding.

    Where more than that may differ, the actual one is shown like the expected one.
    """
    if not mismatch.leeway.only_rounds:
        expected, actual = mismatch.outputs()
    if mismatch.is_whole:
        yield from _lines_beside([expected], [actual], mismatch.leeway.decimals)
        return
    reached = 0
    for edit in mismatch.edits[:_MOST_EDITS]:
        yield from _agreeing(edit.expected - reached)
        number = edit.actual if edit.kind == "extra" else edit.expected
        yield Row("heading", f"Entry {number} {'differs' if edit.kind == 'changed' else 'is ' + edit.kind}")
        reached, actual_end = edit.end
        sides = expected[edit.expected : reached], actual[edit.actual : actual_end]
        yield from _lines_beside(*sides, mismatch.leeway.decimals)
    if len(mismatch.edits) > _MOST_EDITS:
        yield Row("gap", f"only the first {_MOST_EDITS} differences are shown")
    else:
        yield from _agreeing(len(expected) - reached)


def _agreeing(count: int) -> Iterator[Row]:
    if count:
        yield Row("gap", plural(count, "entry agrees", "entries agree"))


def _lines_beside(expected: list[Json], actual: list[Json], decimals: int | None) -> Iterator[Row]:
    """Each side is a list of one value, or of none."""
    left, right = _lines(expected), _lines(actual)
    # Rounding changes no value's number of lines. A comma only tells of the next line.
    left_keys, right_keys = (
        [line.removesuffix(",") for line in _lines(rounded(side, decimals))] for side in (expected, actual)
    )
    pairs = enumerate(zip_longest(left_keys, right_keys))
    first_differing = next((number for number, (one, other) in pairs if one != other), 0)
    start = max(first_differing - _CONTEXT_LINES, 0)
    if start:
        yield Row("gap", plural(start, "line agrees", "lines agree"))
    stop = start + _MOST_LINES
    matcher = SequenceMatcher(None, left_keys[start:stop], right_keys[start:stop], autojunk=False)
    left, right = left[start:], right[start:]
    for kind, left_from, left_to, right_from, right_to in matcher.get_opcodes():
        for one, other in zip_longest(left[left_from:left_to], right[right_from:right_to]):
            shown = (line and clip(printable(line), _LINE_WIDTH) for line in (one, other))
            yield Row("same" if kind == "equal" else "differs", *shown)
    if max(len(left), len(right)) > _MOST_LINES:
        yield Row("gap", f"only {_MOST_LINES:,} lines are shown")


def _lines(values: list[Json]) -> list[str]:
    if not values:
        return []
    whole = loads(b"".join(json_chunks(values[0])))
    return dumps(whole, option=orjson.OPT_INDENT_2 | orjson.OPT_SORT_KEYS).decode().split("\n")
