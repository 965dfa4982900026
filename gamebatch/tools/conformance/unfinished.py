"""Reading an output that was cut short, and saying how far it is right."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from gamebatch.documents.document import parse
from gamebatch.documents.encoding import to_utf8
from gamebatch.documents.errors import ScenarioError
from gamebatch.documents.exact_json import loads
from gamebatch.documents.leeway import EXACT, Leeway
from gamebatch.documents.locate import Member, view_of
from gamebatch.documents.long_lists import LongList
from gamebatch.documents.splitting import group_into_parts
from gamebatch.documents.syntax import end_of_sound_syntax
from gamebatch.documents.text import Json, plural
from gamebatch.system.files import MAX_BYTES
from gamebatch.system.large_files import Content
from gamebatch.tools.golden.compare import compare
from gamebatch.tools.golden.origin import Spot
from gamebatch.tools.golden.outputs import first_entries
from gamebatch.tools.golden.results import Result

# Finds the command behind an entry, from the entry's index and what the engine wrote there.
Locate = Callable[[int, Json], Spot | None]

_WINDOW_BYTES = 1 << 18
_OPENING = re.compile(r"\s*\[\s*", re.ASCII)
_COMMA = re.compile(r"[ \t\r\n]*,[ \t\r\n]*")
_PUNCTUATION = re.compile(rb"\s*[,\]]?")


class Beginning(NamedTuple):
    """The whole entries with which an output starts, and how many bytes they take."""

    entries: Sequence[Json]
    size: int


def read_beginning(content: Content) -> Beginning:
    """The entries of a large output stay in its file."""
    if isinstance(content, bytes):
        with suppress(ScenarioError):
            content = to_utf8("", content)
    parts = list(group_into_parts(_whole_entries(content)))
    if not parts:
        return Beginning([], 0)

    @lru_cache(maxsize=2)
    def block(number: int) -> list[Json]:
        return list(loads(b"[%b]" % content[parts[number].start : parts[number].end]))

    punctuation = _PUNCTUATION.match(view_of(content), parts[-1].end)
    assert punctuation
    entries = LongList((part.size for part in parts), block)
    return Beginning(list(entries) if isinstance(content, bytes) else entries, punctuation.end())


def _whole_entries(content: Content) -> Iterator[Member]:
    """msgspec finds nothing in a list that is broken, but the standard decoder can say where an item ends."""
    limit = len(content)
    with suppress(RecursionError):
        limit = min(limit, (end_of_sound_syntax(view_of(content)) or limit) + 1)
    decoder = json.JSONDecoder(parse_int=str)
    count, start, size = 0, 0, _WINDOW_BYTES
    while size <= MAX_BYTES:
        window = content[start : min(start + size, limit)]
        is_last = start + size >= limit
        # In Latin-1 a character is a byte, so the offsets are those of the file.
        text, end = window.decode("latin-1"), 0
        with suppress(ValueError, RecursionError):
            while separator := (_COMMA if count else _OPENING).match(text, end):
                first, stop = separator.end(), decoder.raw_decode(text, separator.end())[1]
                # A number may go on in the next window.
                if not (is_last or _COMMA.match(text, stop)):
                    break
                if not _is_within_limits(window[first:stop]):
                    return
                yield Member(count, start + first, start + first, start + stop)
                count, end = count + 1, stop
        if is_last:
            return
        start, size = start + end, _WINDOW_BYTES if end else 2 * size


def _is_within_limits(entry: bytes) -> bool:
    try:
        parse(entry)
    except ValueError:
        return False
    return True


def with_progress(
    result: Result,
    locate: Locate,
    expected: Sequence[Json],
    written: Sequence[Json],
    leeway: Leeway = EXACT,
) -> Result:
    """Add how far `written` is right, and point at its first wrong entry, or else at its last one."""
    mismatch = compare(first_entries(expected, len(written)), written, leeway)
    right = min(mismatch.edits[0].expected, len(written) - 1) if mismatch else len(written)
    total = plural(len(expected), "entry", "entries")
    if not written:
        return result._replace(details=(*result.details, f"it wrote none of the {total} expected"))

    file = result.case.input
    lines = [f"its output is right for {right:,} of {total}"]
    if mismatch:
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
