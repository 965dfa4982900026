"""Reading an output that was cut short, and saying how far it is right."""

import json
import re
from contextlib import suppress
from typing import NamedTuple

from gamebatch.documents.document import decode, to_utf8
from gamebatch.documents.errors import ScenarioError
from gamebatch.documents.slices import line_of
from gamebatch.documents.text import Json, plural, printable, show
from gamebatch.kit import step_path
from gamebatch.kit.scenarios import AnyScenario
from gamebatch.tools.golden.compare import compare, same_values
from gamebatch.tools.golden.origin import Origin, find_origin
from gamebatch.tools.golden.results import Result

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


def with_progress(result: Result, scenario: AnyScenario, expected: list[Json], written: list[Json]) -> Result:
    """Add how far `written` is right, and point at its first wrong entry, or else at its last one."""
    right = 0
    while right < min(len(expected), len(written)) and same_values(expected[right], written[right]):
        right += 1
    total = plural(len(expected), "entry", "entries")
    if not written:
        return result._replace(details=(*result.details, f"its output has no whole entry, of {total}"))

    def place(origin: Origin) -> str:
        command = f"game {origin.game}, command {origin.step}: {show(origin.command, 160)}"
        return f"{printable(result.case.input)}:{_line(scenario, origin)}: {command}"

    lines = [f"its output is right for {right:,} of {total}"]
    if mismatch := compare(expected[: len(written)], written):
        lines[0] += ", and then differs"
        if origin := find_origin(scenario, right, written[right]):
            lines.append(f"  at {place(origin)}")
        # Later differences may only come from where the output was cut.
        lines += [f"  {line}" for line in mismatch.describe_edit(mismatch.edits[0])]
    else:
        if origin := find_origin(scenario, right - 1, written[-1]):
            lines.append(f"  it reached {place(origin)}")
        if right < len(expected) and (due := find_origin(scenario, right, expected[right])):
            lines.append(f"  the next entry is due from {place(due)}")
    result = result._replace(details=(*result.details, *lines))
    if origin is None:
        return result
    return result._replace(line=_line(scenario, origin), game=origin.game, step=origin.step)


def _line(scenario: AnyScenario, origin: Origin) -> int:
    return line_of(scenario.document, step_path(origin.game, origin.step))
