"""Reading an output that was cut short, and saying how far it is right."""

import codecs
import json
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import orjson

from gamebatch.documents.document import decode, dump_within_nesting_limit, to_utf8
from gamebatch.documents.errors import ScenarioError
from gamebatch.documents.exact_json import loads
from gamebatch.documents.long_lists import LongList
from gamebatch.documents.text import Json, plural
from gamebatch.system.files import MAX_BYTES
from gamebatch.tools.golden.compare import compare, same_outputs
from gamebatch.tools.golden.contents import Content
from gamebatch.tools.golden.origin import Spot
from gamebatch.tools.golden.outputs import first_entries
from gamebatch.tools.golden.results import Result

if TYPE_CHECKING:
    from gamebatch.system.large_files import LargeFile

# Finds the command behind an entry, from the entry's index and what the engine wrote there.
Locate = Callable[[int, Json], Spot | None]

_FIRST_WINDOW_BYTES = 1 << 18
_OPENING = re.compile(r"\s*\[\s*")
_COMMA = re.compile(r"\s*,\s*")
_PUNCTUATION = re.compile(r"\s*[,\]]?")


class Beginning(NamedTuple):
    """The whole entries with which an output starts, and how many bytes they take."""

    entries: Sequence[Json]
    size: int


def read_beginning(content: Content) -> Beginning:
    if not isinstance(content, bytes):
        return _long_beginning(content)
    with suppress(ScenarioError):
        content = to_utf8("", content)
    text = content.decode(errors="surrogateescape")
    entries: list[Json] = []
    end = 0
    # The standard decoder can say where a value ends. Ours then reads it, within the usual limits.
    decoder = json.JSONDecoder()
    with suppress(ValueError, RecursionError, ScenarioError):
        while separator := (_COMMA if entries else _OPENING).match(text, end):
            _, stop = decoder.raw_decode(text, separator.end())
            entries.append(decode("", text[separator.end() : stop].encode()).value)
            end = stop
    if entries and (punctuation := _PUNCTUATION.match(text, end)):
        end = punctuation.end()
    return Beginning(entries, len(text[:end].encode(errors="surrogateescape")))


def _long_beginning(file: "LargeFile") -> Beginning:
    """The sound parts stay in the file, and only what lies between them and the fault is held."""
    from gamebatch.documents.cutting import UncutError, cut_entries

    cut = cut_entries(file)
    if cut is None:
        return Beginning([], 0)
    sizes: list[int] = []
    with suppress(UncutError):
        for part in map(cut.items, range(len(cut.starts) - 1)):
            if dump_within_nesting_limit(part) is None:
                break
            sizes.append(len(part))
    start = cut.starts[len(sizes)]
    last = read_beginning(_past_the_fault(file, start))

    @lru_cache(maxsize=2)
    def block(number: int) -> list[Json]:
        return cut.items(number) if number < len(sizes) else list(last.entries)

    entries = LongList([*sizes, len(last.entries)], block)
    return Beginning(entries, start + max(last.size - 1, 0) if entries else 0)


def _past_the_fault(file: "LargeFile", start: int) -> bytes:
    """The entries from `start` as a list of their own, at least as far as that is JSON and may be held."""
    from gamebatch.documents.syntax import FAR_FROM_THE_END

    size = _FIRST_WINDOW_BYTES
    while True:
        content = b"[" + file.read(start, start + size)
        if start + size >= file.size or size >= MAX_BYTES:
            return content
        try:
            # A character that the window cuts in two is no fault.
            text = codecs.utf_8_decode(content, "strict", False)[0]
            loads(text.encode())
        except UnicodeDecodeError:
            return content
        except orjson.JSONDecodeError as error:
            if error.pos < len(text) - FAR_FROM_THE_END:
                return content
        size *= 4


def with_progress(
    result: Result,
    locate: Locate,
    expected: Sequence[Json],
    written: Sequence[Json],
    decimals: int | None = None,
) -> Result:
    """Add how far `written` is right, and point at its first wrong entry, or else at its last one."""
    right = 0
    for ours, theirs in zip(expected, written, strict=False):
        if not same_outputs(ours, theirs, decimals):
            break
        right += 1
    total = plural(len(expected), "entry", "entries")
    if not written:
        return result._replace(details=(*result.details, f"its output has no whole entry, of {total}"))

    file = result.case.input
    lines = [f"its output is right for {right:,} of {total}"]
    if mismatch := compare(first_entries(expected, len(written)), written, decimals):
        lines[0] += ", and then differs"
        if spot := locate(right, written[right]):
            lines.append(f"  at {spot.in_file(file)}")
        # Later differences may only come from where the output was cut.
        lines += [f"  {line}" for line in mismatch.describe_edit(mismatch.edits[0])]
    else:
        if spot := locate(right - 1, written[-1]):
            lines.append(f"  it reached {spot.in_file(file)}")
        if right < len(expected) and (due := locate(right, expected[right])):
            lines.append(f"  the next entry is due from {due.in_file(file)}")
    result = result._replace(details=(*result.details, *lines))
    if spot is None:
        return result
    return result._replace(line=spot.line, game=spot.game, step=spot.step)
