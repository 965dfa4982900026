"""TOML as a document, so that shapes can read it and errors have a line and a column."""

import re
from contextlib import suppress
from functools import reduce
from operator import getitem
from typing import Any, cast

from gamebatch.documents.document import Document
from gamebatch.documents.encoding import to_utf8
from gamebatch.documents.errors import Diagnostic, Place, ScenarioError, file_error
from gamebatch.documents.locate import Locator
from gamebatch.documents.text import JsonPath, format_path, printable

_MARK = "gamebatch marks this place"


class TomlDocument(Document):
    def diagnostic(
        self, path: JsonPath, message: str, severity: str = "error", at_key: bool = False
    ) -> Diagnostic:
        text = (self.content or b"").decode()
        place = _place(text, _offset(text, path, at_key))
        if path and not at_key:
            message = f"{format_path(path, root='').removeprefix('.')}: {message}"
        return Diagnostic(self.name, message, None, place, severity)


def _offset(text: str, path: JsonPath, at_key: bool) -> int:
    """Where a value or its key begins. Neither library tells, but tomlkit writes a mark in its place."""
    import tomlkit

    if not path:
        return 0
    with suppress(LookupError, ValueError, RecursionError, tomlkit.exceptions.TOMLKitError):
        marked = tomlkit.parse(text)
        parent: Any = reduce(getitem, path[:-1], cast(Any, marked))
        key = path[-1]
        # A table would move if it were replaced, so the mark goes into it, and its name is looked for.
        while isinstance(parent, dict) and isinstance(table := parent.get(key), dict | tomlkit.items.AoT):
            parent = table if isinstance(table, dict) else table[0]
            key, at_key = next(iter(parent), "mark"), True
        parent[key] = _MARK
        written = marked.as_string()
        offset = written.index(f'"{_MARK}"')
        if at_key and (start := written.rfind(str(path[-1]), 0, offset)) >= 0:
            return start - written[:start].endswith(("'", '"'))
        return offset
    return 0


def _place(text: str, offset: int) -> Place:
    return Locator(text.encode()).place(len(text[:offset].encode()))


def decode_toml(name: str, content: bytes) -> TomlDocument:
    import tomllib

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
