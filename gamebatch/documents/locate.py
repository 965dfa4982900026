"""The slow second pass over JSON text: lines, columns and duplicate keys, which orjson cannot give."""

import json
import re
from array import array
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property

from gamebatch.documents.errors import Place
from gamebatch.documents.text import JsonPath, printable

_GAP = re.compile(r"[ \t\r\n,:]*")
_TOKEN = re.compile(r'("[^"\\]*(?:\\.[^"\\]*)*")(\s*:)?|[][{},]')
# It is used to skip values, so each object is dropped as soon as it is read.
_DECODER = json.JSONDecoder(parse_int=str, object_pairs_hook=len)
_EXCERPT_REACH = 60


class Locator:
    def __init__(self, text: str) -> None:
        self.text = text
        self._members: dict[int, dict[str | int, tuple[int, int]]] = {}

    def find(self, path: JsonPath, at_key: bool = False) -> Place:
        """Where `path` is, or the deepest part of it that exists."""
        return self.place(self.offset_of(path, at_key))

    def offset_of(self, path: JsonPath, at_key: bool) -> int:
        key_offset = offset = self._skip_gap(0)
        for part in path:
            member = self._members_at(offset).get(part)
            if member is None:
                break
            key_offset, offset = member
        return key_offset if at_key else offset

    def place(self, offset: int) -> Place:
        line = bisect_right(self._line_starts, offset)
        start = self._line_starts[line - 1]
        before = self.text[max(start, offset - _EXCERPT_REACH) : offset].replace("\t", " ").lstrip(" ")
        after = re.split("[\r\n]", self.text[offset : offset + _EXCERPT_REACH])[0].replace("\t", " ")
        before = printable(before)
        return Place(line, offset - start + 1, before + printable(after).rstrip(), len(before))

    def duplicate_keys(self) -> Iterator[tuple[JsonPath, Place, Place]]:
        """Each repeated key's path and place, and the place of its first use."""
        return ((path, self.place(offset), self.place(first)) for path, offset, first in self.repeats())

    def repeats(self) -> Iterator[tuple[JsonPath, int, int]]:
        return ((tuple(path), offset, first) for path, offset, first in self._walk() if first is not None)

    def first_deeper_than(self, levels: int) -> Place | None:
        offset = self.first_offset_deeper_than(levels)
        return None if offset is None else self.place(offset)

    def first_offset_deeper_than(self, levels: int) -> int | None:
        return next((offset for path, offset, _ in self._walk() if len(path) > levels), None)

    def _walk(self) -> Iterator[tuple[list[str | int], int, int | None]]:
        """Every opening bracket and repeated key, without recursion."""
        path: list[str | int] = []
        keys: list[dict[str, int]] = []
        for token in _TOKEN.finditer(self.text):
            mark = token[0]
            if mark in "[{":
                path.append(0 if mark == "[" else "")
                keys.append({})
                yield path, token.start(), None
            elif not path:
                continue
            elif mark in "]}":
                path.pop()
                keys.pop()
            elif mark == "," and isinstance(path[-1], int):
                path[-1] += 1
            elif token[2]:
                path[-1] = key = json.loads(token[1])
                first = keys[-1].setdefault(key, token.start())
                if first != token.start():
                    yield path, token.start(), first

    @cached_property
    def _line_starts(self) -> Sequence[int]:
        return array("q", (match.end() for match in re.finditer(r"\A|\r\n?|\n", self.text)))

    def _skip_gap(self, offset: int) -> int:
        gap = _GAP.match(self.text, offset)
        return gap.end() if gap else offset

    def _members_at(self, start: int) -> dict[str | int, tuple[int, int]]:
        """The offsets of each key and value directly inside the container at `start`."""
        if start in self._members:
            return self._members[start]
        members = self._members[start] = {}
        text = self.text
        if text[start] not in "[{":
            return members
        offset = self._skip_gap(start + 1)
        while text[offset] not in "]}":
            key: str | int = len(members)
            key_offset = offset
            if text[start] == "{":
                key, offset = _DECODER.raw_decode(text, offset)
                offset = self._skip_gap(offset)
            members[key] = (key_offset, offset)
            try:
                offset = self._skip_gap(_DECODER.raw_decode(text, offset)[1])
            except RecursionError:
                break
        return members
