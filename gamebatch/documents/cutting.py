"""Cutting the one long list of a large file into parts, without reading all of the file.

The cuts are guesses. A part that starts at an item and decodes must end at one too, so decoding proves them.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple, Protocol

import orjson

from gamebatch.documents.document import may_have_duplicate_keys
from gamebatch.documents.exact_json import dumps, loads
from gamebatch.documents.slices import CONTAINER, STRING
from gamebatch.documents.text import Json

PART_BYTES = 1 << 19
_WINDOW_BYTES = 1 << 16
_MOST_WRONG_GUESSES = 4
_MOST_SPACES = 256
MARKER = "\0cut"
_GAMES = re.compile(rb'"games"\s*:\s*\[')
_ACTIONS = re.compile(rb'"actions"\s*:')
_END_BEFORE_START = re.compile(rb'}\s*,(?=\s*{\s*"startGame")')
# It takes long to compile, and few files need it.
_REST_OF_GAME = rb'(?>[^][{}"]++|%b|%b)*+}\s*,' % (STRING, CONTAINER)
_END_OF_ENTRY = re.compile(rb'}\s*,(?=\s*{\s*"command")')


class Source(Protocol):
    """UTF-8 that is too long to hold."""

    name: str
    size: int

    def read(self, start: int, end: int) -> bytes: ...


class UncutError(Exception):
    """From `start` on, the list does not decode in parts. It may be malformed, or only unusual."""

    def __init__(self, start: int) -> None:
        self.start = start


class CutList(NamedTuple):
    source: Source
    # The list's key in the top object, or None if the file is the list.
    key: str | None
    # Where each part starts, just after the opening bracket or a comma. The last runs to the file's end.
    starts: list[int]
    # Whether a part that may repeat a key counts as one that does not decode.
    is_strict: bool = False

    @property
    def head(self) -> bytes:
        return self.source.read(0, self.starts[0])

    def outline_text(self) -> bytes:
        """The file without all parts but the last."""
        return self.head + self.source.read(self.starts[-1], self.source.size)

    def outline(self) -> Json:
        """The value of `outline_text`. Raises UncutError."""
        marked = self.head + dumps(MARKER) + b"," + self.source.read(self.starts[-1], self.source.size)
        with suppress(orjson.JSONDecodeError):
            value = self.decode(marked, self.starts[-1])
            items = self.list_in(value)
            # Without the marker, a later duplicate of the key has replaced the list.
            if type(items) is list and items[:1] == [MARKER]:
                del items[0]
                return value
        raise UncutError(self.starts[-1])

    def decode(self, text: bytes, start: int) -> Json:
        value = loads(text)
        if self.is_strict and may_have_duplicate_keys(value, text):
            raise UncutError(start)
        return value

    def list_in(self, value: Json) -> Json:
        return value if self.key is None else value[self.key]

    def part_text(self, number: int) -> bytes:
        """Any part but the last, as deep in brackets as it is in the file."""
        inside = self.source.read(self.starts[number], self.starts[number + 1] - 1)
        return b"".join([b"[" * self.depth, inside, b"]" * self.depth])

    @property
    def depth(self) -> int:
        return 1 if self.key is None else 2

    def items(self, number: int) -> list[Json]:
        """Raises UncutError."""
        if number == len(self.starts) - 1:
            return list(self.list_in(self.outline()))
        return self.items_in(self.part_text(number), number)

    def items_in(self, part_text: bytes, number: int) -> list[Json]:
        """Raises UncutError."""
        with suppress(orjson.JSONDecodeError):
            value: list[Json] = self.decode(part_text, self.starts[number])
            if self.key is None:
                return value
            if len(value) == 1:
                return list(value[0])
        raise UncutError(self.starts[number])

    def proved(self) -> tuple["CutList", list[int]]:
        """The list without its wrong cuts, and the number of items in each part. Raises UncutError."""
        cut = self._replace(starts=list(self.starts))
        sizes: list[int] = []
        wrong_guesses = 0
        while len(sizes) < len(cut.starts):
            try:
                sizes.append(len(cut.items(len(sizes))))
                wrong_guesses = 0
            except UncutError:
                wrong_guesses += 1
                if len(sizes) == len(cut.starts) - 1 or wrong_guesses > _MOST_WRONG_GUESSES:
                    raise
                del cut.starts[len(sizes) + 1]
        return cut, sizes


def cut_games(source: Source) -> CutList | None:
    """The "games" of a scenario, or None if no such list is found."""
    start = 0
    for _ in range(_MOST_WRONG_GUESSES):
        end = _search(source, start, _end_of(_GAMES))
        if end is None:
            return None
        head = source.read(0, end)
        with suppress(orjson.JSONDecodeError):
            if loads(head + b"]}").get("games") == []:
                return CutList(source, "games", list(_starts(source, end, PART_BYTES, _end_of_game)))
        start = end
    return None


def cut_entries(source: Source) -> CutList | None:
    """The entries of an output, or None if it is no list."""
    opening = re.match(rb"[ \t\r\n]*\[", source.read(0, _WINDOW_BYTES))
    if opening is None:
        return None
    # Nothing is paid for each part of an output, so they can be smaller.
    starts = _starts(source, opening.end(), PART_BYTES // 8, _end_of(_END_OF_ENTRY))
    return CutList(source, None, list(starts))


# Gives the offset just after what it looks for, if these bytes hold all of that.
_Finder = Callable[[bytes], int | None]


def _end_of(pattern: re.Pattern[bytes]) -> _Finder:
    return lambda window: found.end() if (found := pattern.search(window)) else None


def _end_of_game(window: bytes) -> int | None:
    # Finding a word is much quicker than trying a pattern at each brace.
    near = max(0, window.find(b'"startGame"') - _MOST_SPACES)
    if usual := _END_BEFORE_START.search(window, near):
        return usual.end()
    actions = _ACTIONS.search(window)
    rest = actions and re.compile(_REST_OF_GAME).match(window, actions.end())
    return rest.end() if rest else None


def _starts(source: Source, first: int, least_bytes: int, find: _Finder) -> Iterator[int]:
    start: int | None = first
    while start is not None:
        yield start
        start = _search(source, start + least_bytes, find)


def _search(source: Source, start: int, find: _Finder) -> int | None:
    """Look in ever larger windows, and then further on. To miss a cut only makes a part longer."""
    size = _WINDOW_BYTES
    while start < source.size:
        end = find(source.read(start, start + size))
        if end is not None:
            return start + end
        if size < 16 * _WINDOW_BYTES:
            size *= 4
        else:
            start += size - _WINDOW_BYTES // 2
    return None
