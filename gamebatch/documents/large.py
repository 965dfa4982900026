"""A document whose long list stays in its file, and is decoded a part at a time."""

import codecs
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import accumulate, islice
from typing import NamedTuple

import orjson

from gamebatch.documents.cutting import PART_BYTES, CutList, Source
from gamebatch.documents.document import MAX_ERRORS, Document, may_have_duplicate_keys
from gamebatch.documents.errors import Diagnostic, Place, ScenarioError
from gamebatch.documents.exact_json import loads
from gamebatch.documents.locate import Locator
from gamebatch.documents.long_lists import LongList
from gamebatch.documents.text import Json, JsonPath

_BLOCK_BYTES = 1 << 20
_EXCERPT_BYTES = 256
_CONTINUATION_BYTES = bytes(range(0x80, 0xC0))


class LargeDocument(Document):
    def __init__(self, cut: CutList, value: Json, sizes: list[int]) -> None:
        """`sizes` has the number of items in each part."""
        super().__init__(cut.source.name, value, may_repeat_keys=not cut.is_strict)
        self.has_text = True
        self.cut = cut
        self._firsts = list(accumulate(sizes[:-1], initial=0))

    @cached_property
    def locator(self) -> "_PartsLocator":
        return _PartsLocator(self.cut, self._firsts)


def large_document(cut: CutList) -> LargeDocument:
    """Decodes every part once, to prove and count it. Raises UncutError."""
    cut, sizes = cut.proved()
    # Comparing entries goes back and forth a little, and games are only ever read in order.
    items = LongList(sizes, lru_cache(maxsize=2 if cut.key is None else 1)(cut.items))
    return LargeDocument(cut, items if cut.key is None else cut.outline() | {cut.key: items}, sizes)


class _Piece(NamedTuple):
    """Valid JSON that is made of parts of the file."""

    content: bytes
    # Its first `head` bytes stand where they do in the file, and the others `shift` bytes further on.
    head: int
    shift: int

    def in_file(self, text: str, offset: int) -> int:
        at = len(text[:offset].encode())
        return at if at < self.head else at + self.shift


class _PartsLocator(Locator):
    """It finds places in a scenario's pieces, and gives them as places in its file."""

    def __init__(self, cut: CutList, firsts: list[int]) -> None:
        self._cut = cut
        self._firsts = firsts
        self._last = len(firsts) - 1
        self._places = FilePlaces(cut.source)
        self._opened = lru_cache(maxsize=1)(self._open)

    def find(self, path: JsonPath, at_key: bool = False) -> Place:
        number = self._last
        if path[:1] == (self._cut.key,) and len(path) > 1 and isinstance(path[1], int):
            number = bisect_right(self._firsts, path[1]) - 1
            path = (path[0] if number == self._last else 0, path[1] - self._firsts[number], *path[2:])
        piece, locator = self._opened(number)
        return self._places.at(piece.in_file(locator.text, locator.offset_of(path, at_key)))

    def duplicate_keys(self) -> Iterator[tuple[JsonPath, Place, Place]]:
        earlier = (found for number in range(self._last) for found in self._repeats(number))
        repeats = [*islice(earlier, MAX_ERRORS), *islice(self._repeats(self._last), MAX_ERRORS)]
        for path, offset, first in sorted(repeats, key=lambda found: found[1]):
            yield path, self._places.at(offset), self._places.at(first)

    def first_deeper_than(self, levels: int) -> Place | None:
        offsets: list[int] = []
        for number in range(self._last + 1):
            if offsets and number != self._last:
                continue
            piece, locator = self._opened(number)
            if (offset := locator.first_offset_deeper_than(levels)) is not None:
                offsets.append(piece.in_file(locator.text, offset))
        return self._places.at(min(offsets)) if offsets else None

    def _repeats(self, number: int) -> Iterator[tuple[JsonPath, int, int]]:
        piece, locator = self._opened(number)
        if not may_have_duplicate_keys(loads(piece.content), piece.content):
            return
        for path, offset, first in locator.repeats():
            if len(path) > 1 and isinstance(path[1], int) and path[0] in (0, self._cut.key):
                path = (self._cut.key or "", path[1] + self._firsts[number], *path[2:])
            yield path, piece.in_file(locator.text, offset), piece.in_file(locator.text, first)

    def _open(self, number: int) -> tuple[_Piece, Locator]:
        cut = self._cut
        if number == self._last:
            piece = _Piece(cut.outline_text(), cut.starts[0], cut.starts[-1] - cut.starts[0])
        else:
            piece = _Piece(cut.part_text(number), 0, cut.starts[number] - cut.depth)
        return piece, Locator(piece.content.decode())


class FilePlaces:
    """Lines and columns by byte offset. It remembers only where each block of the file starts."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._block_starts = [(1, 1)]

    def at(self, offset: int) -> Place:
        block = offset // _BLOCK_BYTES
        while len(self._block_starts) <= block:
            number = len(self._block_starts) - 1
            self._block_starts.append(self._advance(number, (number + 1) * _BLOCK_BYTES))
        line, column = self._advance(block, offset)
        before = self._source.read(max(0, offset - _EXCERPT_BYTES), offset).decode(errors="replace")
        after = self._source.read(offset, offset + _EXCERPT_BYTES).decode(errors="replace")
        return Locator(before + after).place(len(before))._replace(line=line, column=column)

    def _advance(self, block: int, end: int) -> tuple[int, int]:
        """The line and the column at `end`, which is within this block."""
        line, column = self._block_starts[block]
        start = block * _BLOCK_BYTES
        data = self._source.read(start, end)
        line += data.count(b"\n") + data.count(b"\r") - data.count(b"\r\n")
        if start and data.startswith(b"\n") and self._source.read(start - 1, start) == b"\r":
            line -= 1
        last_break = max(data.rfind(b"\n"), data.rfind(b"\r"))
        characters = len(data[last_break + 1 :].translate(None, _CONTINUATION_BYTES))
        return line, characters + (column if last_break < 0 else 1)


def raise_if_malformed(source: Source, head: bytes, start: int, most_bytes: int) -> None:
    """Raise the error that decoding the whole file would. All between `head` and `start` is sound."""
    from gamebatch.documents.syntax import FAR_FROM_THE_END, find_malformation, not_utf8

    if (bad := _first_bad_byte(source)) is not None:
        cause = not_utf8(source.read(bad, bad + 1)[0])
        raise ScenarioError([Diagnostic(source.name, cause, place=FilePlaces(source).at(bad))])
    size = 4 * PART_BYTES
    while True:
        is_whole = start + size >= source.size
        text = (head + source.read(start, start + size)).decode(errors="ignore")
        try:
            loads(text.encode())
            if is_whole:
                return
        except orjson.JSONDecodeError as error:
            if "memory" in error.msg.lower():
                raise MemoryError from None
            if is_whole or error.pos < len(text) - FAR_FROM_THE_END:
                offset, cause = find_malformation(text, error, is_whole)
                piece = _Piece(b"", len(head), start - len(head))
                place = None if offset is None else FilePlaces(source).at(piece.in_file(text, offset))
                raise ScenarioError([Diagnostic(source.name, cause, place=place)]) from None
        if size > most_bytes:
            return
        size *= 4


def _first_bad_byte(source: Source) -> int | None:
    start = 0
    while start < source.size:
        end = start + _BLOCK_BYTES
        try:
            start += codecs.utf_8_decode(source.read(start, end), "strict", end >= source.size)[1]
        except UnicodeDecodeError as error:
            return start + error.start
    return None
