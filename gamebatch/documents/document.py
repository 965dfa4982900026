"""Bytes to a JSON value that remembers where it came from, and values back to bytes."""

import codecs
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

import orjson

from gamebatch.documents.errors import Diagnostic, ScenarioError, file_error
from gamebatch.documents.exact_json import dumps, loads
from gamebatch.documents.text import Json, JsonPath, printable, show

if TYPE_CHECKING:
    from gamebatch.documents.locate import Locator


MAX_NESTING = 100
MAX_ERRORS = 50
TOO_DEEP = f"the nesting is deeper than the limit of {MAX_NESTING} levels"
_ORJSON_DUMP_LEVELS = 254
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


class Document:
    def __init__(
        self, name: str, value: Json, content: bytes | None = None, may_repeat_keys: bool = False
    ) -> None:
        self.name = name
        self.may_repeat_keys = may_repeat_keys
        self.value = value
        self.content = content
        # Whether places can be found in it.
        self.has_text = bool(content)

    @cached_property
    def locator(self) -> "Locator":
        from gamebatch.documents.locate import Locator

        return Locator((self.content or b"").decode())

    def diagnostic(
        self, path: JsonPath, message: str, severity: str = "error", at_key: bool = False
    ) -> Diagnostic:
        place = self.locator.find(path, at_key) if self.has_text else None
        return Diagnostic(self.name, message, path, place, severity)

    def error(self, path: JsonPath, message: str) -> ScenarioError:
        return ScenarioError([self.diagnostic(path, message)])

    def duplicate_keys(self) -> list[Diagnostic]:
        if not self.may_repeat_keys:
            return []
        found = []
        for path, place, first in self.locator.duplicate_keys():
            message = f"duplicate key {show(path[-1])}, first given on line {first.line}"
            found.append(Diagnostic(self.name, message, path, place))
            if len(found) == MAX_ERRORS:
                break
        self.may_repeat_keys = bool(found)
        return found


def may_have_duplicate_keys(value: Json, content: bytes) -> bool:
    compact = dump_within_nesting_limit(value)
    return not compact or _has_lost_colons(compact, content)


def _has_lost_colons(dumped: bytes, content: bytes) -> bool:
    """A dropped duplicate takes its colon with it, so equal counts prove that there is none."""
    has_escaped_colon = b"\\" in content and (b"\\u003a" in content or b"\\u003A" in content)
    return has_escaped_colon or dumped.count(b":") != content.count(b":")


def decode(name: str, content: bytes) -> Document:
    content = to_utf8(name, content)
    try:
        document = Document(name, loads(content), content)
    except orjson.JSONDecodeError as error:
        if "memory" in error.msg.lower():
            raise MemoryError(f"not enough memory to read {printable(name)}") from None
        from gamebatch.documents.syntax import explain_malformed

        raise ScenarioError([explain_malformed(name, content, error)]) from None
    compact = dump_within_nesting_limit(document.value)
    if compact is None:
        raise too_deep(document)
    document.may_repeat_keys = _has_lost_colons(compact, content)
    return document


def too_deep(document: Document) -> ScenarioError:
    place = document.locator.first_deeper_than(MAX_NESTING)
    return ScenarioError([Diagnostic(document.name, TOO_DEEP, place=place)])


def from_value(name: str, value: object) -> Document:
    """A document from Python data, which it copies. What a file could not say is an error."""
    content = dump_within_nesting_limit(value)
    document = None
    if content is not None:
        with suppress(orjson.JSONDecodeError):
            document = Document(name, loads(content[_PADDING:-_PADDING]))
    # orjson changes some values in silence, such as NaN to null. An equal copy shows quickly that it did not.
    if document is None or document.value != value:
        from gamebatch.documents.python_values import first_problem

        if problem := first_problem(value):
            raise ScenarioError([Diagnostic(name, problem.cause, problem.path)])
    return document or decode(name, dumps(value))


_PADDING = _ORJSON_DUMP_LEVELS - MAX_NESTING


def dump_within_nesting_limit(value: object) -> bytes | None:
    """`value` as JSON inside a padding of brackets, which turns orjson's depth limit into ours."""
    for _ in range(_PADDING):
        value = [value]
    try:
        return dumps(value)
    except TypeError:
        return None


def to_utf8(name: str, content: bytes) -> bytes:
    if encoding := wide_encoding(content):
        try:
            content = content.decode(encoding).encode()
        except UnicodeDecodeError as error:
            raise wrong_encoding(name, encoding, error.start) from None
    return content.removeprefix(codecs.BOM_UTF8)


def wide_encoding(opening: bytes) -> str | None:
    """UTF-16 or UTF-32, if a file's first bytes say so."""
    encoding = next((encoding for mark, encoding in _BYTE_ORDER_MARKS if opening.startswith(mark)), None)
    if encoding is None and len(opening) >= 2 and opening[:2].count(0) == 1:
        return "utf-16-be" if opening[0] == 0 else "utf-16-le"
    return encoding


def wrong_encoding(name: str, encoding: str, offset: int) -> ScenarioError:
    return file_error(
        name, f"the file starts as {encoding.upper()} but is not at byte {offset}; save it as UTF-8"
    )


def copy_json(value: Json) -> Json:
    return loads(dumps(value))


def indented(value: Json) -> bytes:
    return dumps(value, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)


def output_chunks(batches: Iterable[list[Json]]) -> Iterator[bytes]:
    """The bytes of one indented list that holds every batch's entries, a batch at a time."""
    opening = b"["
    for entries in batches:
        if entries:
            yield opening
            yield dumps(entries, option=orjson.OPT_INDENT_2)[1:-2]
            opening = b","
    yield b"[]" if opening == b"[" else b"\n]"
