"""Bytes to a JSON value that remembers where it came from, and values back to bytes."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

import orjson

from gamebatch.documents.encoding import to_utf8
from gamebatch.documents.errors import Diagnostic, ScenarioError
from gamebatch.documents.exact_json import dumps, loads
from gamebatch.documents.locate import Locator, repeated_keys
from gamebatch.documents.python_values import first_problem
from gamebatch.documents.syntax import MAX_NESTING, unreadable
from gamebatch.documents.text import Json, JsonPath, show

MAX_ERRORS = 50
_ORJSON_DUMP_LEVELS = 254


class Document:
    def __init__(self, name: str, value: Json, content: bytes | None = None) -> None:
        self.name = name
        self.value = value
        self.content = content
        self.locator = Locator(content or b"")
        # An error for each key that is given twice. A report starts with these.
        self.duplicate_keys: list[Diagnostic] = []

    def diagnostic(
        self, path: JsonPath, message: str, severity: str = "error", at_key: bool = False
    ) -> Diagnostic:
        place = self.locator.find(path, at_key) if self.locator.text else None
        return Diagnostic(self.name, message, path, place, severity)

    def error(self, path: JsonPath, message: str) -> ScenarioError:
        return ScenarioError([self.diagnostic(path, message)])

    def note_duplicate_keys(self, repeats: Iterable[tuple[JsonPath, int, int]]) -> None:
        for path, offset, first_use in islice(repeats, MAX_ERRORS - len(self.duplicate_keys)):
            line = self.locator.place(first_use).line
            message = f"duplicate key {show(path[-1])}, first given on line {line}"
            error = Diagnostic(self.name, message, path, self.locator.place(offset))
            if error not in self.duplicate_keys:
                self.duplicate_keys.append(error)


def decode(name: str, content: bytes) -> Document:
    """Raises ScenarioError."""
    content = to_utf8(name, content)
    try:
        value, repeats_keys = parse(content)
    except ValueError:
        raise unreadable(name, content) from None
    document = Document(name, value, content)
    if repeats_keys:
        document.note_duplicate_keys(repeated_keys(content, 0, len(content)))
    return document


def parse(content: bytes, levels: int = MAX_NESTING) -> tuple[Json, bool]:
    """The value, and whether any object in it repeats a key. Raises ValueError."""
    try:
        value, repeats_keys = loads(content, refuse_duplicate_keys=True), False
    except ValueError:
        value, repeats_keys = loads(content), True
    # jiter reads a number such as 1e999 as infinity, which would be written, and compared, as null.
    written = _dump_within(levels, value)
    if b"null" in written and loads(written) != value:
        raise ValueError("a number is too large")
    return value, repeats_keys


def _dump_within(levels: int, value: object) -> bytes:
    """Raises ValueError if it is nested deeper. Lists around it turn orjson's limit into ours."""
    padding = _ORJSON_DUMP_LEVELS - levels
    for _ in range(padding):
        value = [value]
    try:
        return dumps(value)[padding:-padding]
    except TypeError as error:
        raise ValueError(str(error)) from None


def from_value(name: str, value: object) -> Document:
    """A document from Python data, which it copies. What a file could not say is an error."""
    document = None
    with suppress(ValueError):
        document = Document(name, loads(_dump_within(MAX_NESTING, value)))
    # orjson changes some values in silence, such as NaN to null. An equal copy shows quickly that it did not.
    if (document is None or document.value != value) and (problem := first_problem(value)):
        raise ScenarioError([Diagnostic(name, problem.cause, problem.path)])
    return document or decode(name, dumps(value))


def copy_json(value: Json) -> Json:
    return loads(dumps(value))


def indented(value: Json) -> bytes:
    return dumps(value, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)


def serialize_entries(entries: list[Json]) -> bytes:
    """Entries as they stand inside an indented list, without its brackets."""
    return dumps(entries, option=orjson.OPT_INDENT_2)[1:-2]


def as_one_list(serialized: Iterable[bytes]) -> Iterator[bytes]:
    """The bytes of one list, from what `serialize_entries` gave for each batch of its entries."""
    separator = b"["
    for chunk in filter(None, serialized):
        yield separator
        yield chunk
        separator = b","
    yield b"[]" if separator == b"[" else b"\n]"


def output_chunks(batches: Iterable[list[Json]]) -> Iterator[bytes]:
    """The bytes of one indented list that holds every batch's entries, a batch at a time."""
    return as_one_list(map(serialize_entries, batches))
