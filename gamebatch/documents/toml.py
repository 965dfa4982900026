"""TOML as a document, so that shapes can read it and errors have a line and a column."""

import re
import tomllib
from contextlib import suppress
from functools import cached_property

from gamebatch.documents.document import Document
from gamebatch.documents.encoding import to_utf8
from gamebatch.documents.errors import Diagnostic, Place, ScenarioError, file_error
from gamebatch.documents.locate import Locator
from gamebatch.documents.text import JsonPath, format_path, printable

_STRING = r'''"""(?:\\.|[^\\])*?"{3,5}|\'\'\'.*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*\''''
_KEY_PART = rf"(?:{_STRING}|[\w-]+)"
_KEY = re.compile(rf"{_KEY_PART}(?:[ \t]*\.[ \t]*{_KEY_PART})*", re.DOTALL)
_SCALAR = re.compile(rf"{_STRING}|[^,\]}}#\r\n]+", re.DOTALL)
_GAP = re.compile(r"(?:[\s,=]|#[^\n]*)*")
_HEADER_MARKS = re.compile(r"[\[\] \t]*")


class TomlDocument(Document):
    def diagnostic(
        self, path: JsonPath, message: str, severity: str = "error", at_key: bool = False
    ) -> Diagnostic:
        known = path
        while known not in self._offsets:
            known = known[:-1]
        key_offset, value_offset = self._offsets[known]
        place = _place(self._text, key_offset if at_key else value_offset)
        if path and not at_key:
            message = f"{format_path(path, root='').removeprefix('.')}: {message}"
        return Diagnostic(self.name, message, None, place, severity)

    @cached_property
    def _offsets(self) -> dict[JsonPath, tuple[int, int]]:
        return _Scanner(self._text).scan()

    @property
    def _text(self) -> str:
        return (self.content or b"").decode()


def _place(text: str, offset: int) -> Place:
    return Locator(text.encode()).place(len(text[:offset].encode()))


def decode_toml(name: str, content: bytes) -> TomlDocument:
    content = to_utf8(name, content)
    try:
        text = content.decode()
        return TomlDocument(name, tomllib.loads(text), content)
    except UnicodeDecodeError as error:
        raise file_error(name, f"byte {error.start} is not UTF-8; save the file as UTF-8") from None
    except (ValueError, RecursionError) as error:
        cause, _, where = str(error).partition(" (at ")
    offset = len(text.rstrip())
    if spot := re.match(r"line (\d+), column (\d+)", where):
        earlier_lines = text.split("\n")[: int(spot[1]) - 1]
        offset = sum(len(line) + 1 for line in earlier_lines) + int(spot[2]) - 1
    message = f"this is not TOML: {printable(cause[:1].lower() + cause[1:])}"
    if cause == "Invalid value":
        message += "; text needs double quotes"
    raise ScenarioError([Diagnostic(name, message, place=_place(text, offset))])


class _Scanner:
    """Finds where each key and value begins in valid TOML, which tomllib does not tell."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.offset = 0
        self.found: dict[JsonPath, tuple[int, int]] = {(): (0, 0)}

    def scan(self) -> dict[JsonPath, tuple[int, int]]:
        table: JsonPath = ()
        # Whatever lies past a surprise is placed at its table, or at the top.
        with suppress(ValueError, RecursionError):
            while mark := self._next_mark():
                if mark == "[":
                    self._take(_HEADER_MARKS)
                    table = self._key(())
                    self._take(_HEADER_MARKS)
                else:
                    self._value(self._key(table))
        return self.found

    def _take(self, pattern: re.Pattern[str]) -> str:
        match = pattern.match(self.text, self.offset)
        if match is None:
            raise ValueError(f"unexpected text at {self.offset}")
        self.offset = match.end()
        return match[0]

    def _next_mark(self) -> str:
        self._take(_GAP)
        return self.text[self.offset : self.offset + 1]

    def _key(self, path: JsonPath) -> JsonPath:
        start = self.offset
        nested = tomllib.loads(f"{self._take(_KEY)} = 0")
        while isinstance(nested, dict):
            [(part, nested)] = nested.items()
            path = (*path, part)
            self.found.setdefault(path, (start, start))
        return path

    def _value(self, path: JsonPath) -> None:
        mark = self._next_mark()
        key_offset, _ = self.found.get(path, (self.offset, self.offset))
        self.found[path] = (key_offset, self.offset)
        if mark not in ("[", "{"):
            self._take(_SCALAR)
            return
        self.offset += 1
        index = 0
        while self._next_mark() not in ("]", "}"):
            self._value((*path, index) if mark == "[" else self._key(path))
            index += 1
        self.offset += 1
