"""Reading an output that was cut short, and saying how far it is right."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from gamebatch.documents.document import decode, to_utf8
from gamebatch.documents.errors import ScenarioError
from gamebatch.documents.text import Json, plural
from gamebatch.tools.golden.compare import compare, same_outputs
from gamebatch.tools.golden.origin import Spot
from gamebatch.tools.golden.results import Result

# Finds the command behind an entry, from the entry's index and what the engine wrote there.
Locate = Callable[[int, Json], Spot | None]

_OPENING = re.compile(r"\s*\[\s*")
_COMMA = re.compile(r"\s*,\s*")
_PUNCTUATION = re.compile(r"\s*[,\]]?")


class Beginning(NamedTuple):
    """The whole entries with which an output starts, and how many bytes they take."""

    entries: list[Json]
    size: int


def read_beginning(content: bytes) -> Beginning:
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


def with_progress(
    result: Result, locate: Locate, expected: list[Json], written: list[Json], decimals: int | None = None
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
    if mismatch := compare(expected[: len(written)], written, decimals):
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
