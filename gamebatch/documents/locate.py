"""Positions in JSON text: where each value lies, and the line and column of an offset."""

import re
from collections.abc import Iterator
from typing import NamedTuple, Protocol

from gamebatch.documents.errors import Place
from gamebatch.documents.exact_json import loads
from gamebatch.documents.text import JsonPath, printable

STRING = rb'"[^"\\]*(?:\\.[^"\\]*)*"'
_BLOCK_BYTES = 1 << 14
_EXCERPT_CHARACTERS = 60
_CONTINUATION_BYTES = bytes(range(0x80, 0xC0))


class LargeText(Protocol):
    """UTF-8 that stays in its file. It is sliced like bytes."""

    def __len__(self) -> int: ...

    def __getitem__(self, span: slice, /) -> bytes: ...

    def mapped(self) -> memoryview: ...


Text = bytes | LargeText


def view_of(text: Text) -> memoryview:
    """All of a text, without a copy in memory."""
    return memoryview(text) if isinstance(text, bytes) else text.mapped()


class Member(NamedTuple):
    """A value inside an object or a list, with its offsets. In a list, the key is the index."""

    key: str | int
    key_start: int
    start: int
    end: int


class _Key:
    """No two are equal, so a dict of them keeps the keys that an object repeats."""

    def __init__(self, text: str) -> None:
        self.text = text


def members(view: memoryview, start: int, end: int) -> Iterator[Member]:
    """What the value between these offsets holds. Raises ValueError or RecursionError if it is no JSON."""
    import msgspec

    # msgspec steps over each member without decoding it. Their lengths then give their offsets.
    gap, key_and_colon = re.compile(rb"[ \t\r\n,]*"), re.compile(STRING + rb"\s*:\s*")
    start = _after(gap, view, start)
    opening, offset = bytes(view[start : start + 1]), start + 1
    if opening == b"[":
        for index, raw in enumerate(msgspec.json.decode(view[start:end], type=list[msgspec.Raw])):
            start = _after(gap, view, offset)
            offset = start + len(raw)
            yield Member(index, start, start, offset)
    elif opening == b"{":
        decoder = msgspec.json.Decoder(dict[_Key, msgspec.Raw], dec_hook=lambda _, text: _Key(text))
        for key, raw in decoder.decode(view[start:end]).items():
            key_start = _after(gap, view, offset)
            start = _after(key_and_colon, view, key_start)
            offset = start + len(raw)
            yield Member(key.text, key_start, start, offset)


def _after(pattern: re.Pattern[bytes], view: memoryview, offset: int) -> int:
    match = pattern.match(view, offset)
    assert match
    return match.end()


def repeated_keys(content: bytes, start: int, end: int) -> Iterator[tuple[JsonPath, int, int]]:
    """The path and the offset of each key that its object already has, and the offset of its first use."""
    first_uses: dict[str | int, int] = {}
    for member in members(memoryview(content), start, end):
        first_use = first_uses.setdefault(member.key, member.key_start)
        if first_use != member.key_start:
            yield (member.key,), member.key_start, first_use
        try:
            loads(content[member.start : member.end], refuse_duplicate_keys=True)
        except ValueError:
            for path, offset, first_use in repeated_keys(content, member.start, member.end):
                yield (member.key, *path), offset, first_use


class Locator:
    """Finds places in a text of any size. It does no work until it is asked."""

    def __init__(self, text: Text) -> None:
        self.text = text
        self._members: dict[int, dict[str | int, Member]] = {}
        # The line and the column at which each block of the text starts.
        self._block_starts = [(1, 1)]

    def find(self, path: JsonPath, at_key: bool = False) -> Place:
        found = self.member(path)
        return self.place(found.key_start if at_key else found.start)

    def member(self, path: JsonPath) -> Member:
        """Where `path` is, or the deepest part of it that exists. Of duplicate keys, the last counts."""
        start = _after(re.compile(rb"\s*"), view_of(self.text), 0)
        found = Member("", start, start, len(self.text))
        for key in path:
            if found.start not in self._members:
                inside = members(view_of(self.text), found.start, found.end)
                self._members[found.start] = {member.key: member for member in inside}
            if key not in self._members[found.start]:
                break
            found = self._members[found.start][key]
        return found

    def place(self, offset: int) -> Place:
        block = offset // _BLOCK_BYTES
        for number in range(len(self._block_starts), block + 1):
            self._block_starts.append(self._line_and_column(number - 1, number * _BLOCK_BYTES))
        # A character takes at most four bytes.
        reach = 4 * (_EXCERPT_CHARACTERS + 1)
        before = _lines(self.text[max(0, offset - reach) : offset])[-1][-_EXCERPT_CHARACTERS:]
        after = _lines(self.text[offset : offset + reach])[0][:_EXCERPT_CHARACTERS]
        before = printable(before.lstrip(" "))
        return Place(*self._line_and_column(block, offset), before + printable(after).rstrip(), len(before))

    def _line_and_column(self, block: int, offset: int) -> tuple[int, int]:
        """For an offset within this block, or at its end."""
        line, column = self._block_starts[block]
        start = block * _BLOCK_BYTES
        passed = self.text[start:offset]
        line += passed.count(b"\n") + passed.count(b"\r") - passed.count(b"\r\n")
        if start and passed and self.text[start - 1 : start + 1] == b"\r\n":
            line -= 1
        last_break = max(passed.rfind(b"\n"), passed.rfind(b"\r"))
        characters = len(passed[last_break + 1 :].translate(None, _CONTINUATION_BYTES))
        return line, characters + (column if last_break < 0 else 1)


def _lines(content: bytes) -> list[str]:
    return re.split("[\r\n]", content.decode(errors="replace").replace("\t", " "))
