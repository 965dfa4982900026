"""Reading large JSON a slice at a time, since as Python values it takes ten times its size.

Regular expressions only find where to cut. orjson reads each slice, and so decides what is valid.
"""

import re
from functools import lru_cache
from itertools import count
from typing import NamedTuple

import orjson

from gamebatch.documents.document import (
    MAX_NESTING,
    Document,
    decode,
    may_have_duplicate_keys,
    to_utf8,
    too_deep,
)
from gamebatch.documents.exact_json import loads
from gamebatch.documents.long_lists import LongList
from gamebatch.documents.text import Json, JsonPath

SLICE_BYTES = 1 << 15
# No pattern backtracks. Repeated groups are atomic, since (?:...)*+ misbehaves before Python 3.11.5.
_SPACE = rb"[ \t\r\n]*+"
STRING = rb'"[^"\\]*+(?>\\.[^"\\]*+)*+"'
_SCALAR = rb'(?:%b|[^][{}",: \t\r\n]++)' % STRING
_KEY = rb"%b(%b)%b:%b" % (_SPACE, STRING, _SPACE, _SPACE)


def _container(levels: int) -> bytes:
    """A pattern for a list or an object that is nested at most this deep."""
    inner = b"|" + _container(levels - 1) if levels > 1 else b""
    return rb'[\[{](?>[^][{}"]++|%b%b)*+[]}]' % (STRING, inner)


CONTAINER = _container(8)
_VALUE = rb"(?:%b|%b)" % (CONTAINER, _SCALAR)
# Members of a list or an object, up to the last comma or to the closing bracket.
_MEMBER = rb'(?>[^][{}",]++|%b|%b)++' % (STRING, CONTAINER)
_MEMBERS = rb"%b(?=[],}])(?>,%b(?=[],}]))*+" % (_MEMBER, _MEMBER)


class _MalformedError(Exception):
    pass


class _TooDeepError(Exception):
    pass


class _Slice(NamedTuple):
    """Whole items of a list. An item that is large or deeply nested has a slice to itself."""

    start: int
    end: int
    size: int
    is_large: bool


def decode_in_slices(name: str, content: bytes) -> Document:
    """Like `decode`, and as strict, but each long list in the value is a LongList."""
    content = to_utf8(name, content)
    if len(content) <= SLICE_BYTES:
        return decode(name, content)
    reader = _Reader(content)
    try:
        value, end = reader.value(reader.skip_space(0), depth=0)
        if reader.skip_space(end) == len(content):
            return Document(name, value, content, reader.may_repeat_keys)
    except _TooDeepError:
        raise too_deep(Document(name, None, content)) from None
    except (_MalformedError, orjson.JSONDecodeError):
        pass
    # This names the place and the cause.
    return decode(name, content)


class _Reader:
    def __init__(self, content: bytes) -> None:
        self.content = content
        self.may_repeat_keys = False
        self._space, self._scalar, self._key, self._members = map(
            re.compile, (_SPACE, _SCALAR, _KEY, _MEMBERS)
        )
        # Each long list and its end, by its start, so that it is cut only once.
        self._lists: dict[int, tuple[LongList, int]] = {}
        self._items = lru_cache(maxsize=2)(self._read_items)

    def skip_space(self, start: int) -> int:
        return _match(self._space, self.content, start).end()

    def value(self, start: int, depth: int) -> tuple[Json, int]:
        """The value that begins at `start`, and its end."""
        if not self.content.startswith((b"[", b"{"), start):
            end = _match(self._scalar, self.content, start).end()
            return loads(self.content[start:end]), end
        if depth >= MAX_NESTING:
            raise _TooDeepError
        inside = self.skip_space(start + 1)
        if self.content.startswith((b"]", b"}"), inside):
            return loads(self.content[start : inside + 1]), inside + 1
        if self.content.startswith(b"{", start):
            return self._object(start, depth)
        if start not in self._lists:
            self._lists[start] = self._list(start, depth)
        return self._lists[start]

    def _object(self, end: int, depth: int) -> tuple[dict[str, Json], int]:
        members: dict[str, Json] = {}
        while True:
            start = self.skip_space(end + 1)
            if small := self._members.match(self.content, start, start + SLICE_BYTES):
                new, end = self._decoded(b"{%b}" % small[0]), small.end()
            else:
                key = _match(self._key, self.content, start)
                value, end = self.value(key.end(), depth + 1)
                new, end = {loads(key[1]): value}, self.skip_space(end)
            self.may_repeat_keys |= not members.keys().isdisjoint(new)
            members |= new
            if self._closes(end, b"}"):
                return members, end + 1

    def _list(self, end: int, depth: int) -> tuple[LongList, int]:
        slices: list[_Slice] = []
        while True:
            start = self.skip_space(end + 1)
            if small := self._members.match(self.content, start, start + SLICE_BYTES):
                end = small.end()
                slices.append(_Slice(start, end, len(self._decoded(b"[%b]" % small[0])), is_large=False))
            else:
                end = self.skip_space(self.value(start, depth + 1)[1])
                slices.append(_Slice(start, end, 1, is_large=True))
            if self._closes(end, b"]"):
                sizes = (piece.size for piece in slices)
                return LongList(sizes, lambda number: self._items(slices[number])), end + 1

    def _decoded(self, text: bytes) -> Json:
        value = loads(text)
        self.may_repeat_keys = self.may_repeat_keys or may_have_duplicate_keys(value, text)
        return value

    def _closes(self, offset: int, bracket: bytes) -> bool:
        """Whether a member is followed by the closing bracket, and not by a comma."""
        if not self.content.startswith((b",", bracket), offset):
            raise _MalformedError
        return self.content.startswith(bracket, offset)

    def _read_items(self, piece: _Slice) -> list[Json]:
        if piece.is_large:
            return [self.value(piece.start, depth=0)[0]]
        items: list[Json] = loads(b"[%b]" % self.content[piece.start : piece.end])
        return items


def _match(pattern: re.Pattern[bytes], content: bytes, start: int) -> re.Match[bytes]:
    match = pattern.match(content, start)
    if match is None:
        raise _MalformedError
    return match


def line_of(document: Document, path: JsonPath) -> int:
    """The line of `path`, or of the deepest part of it that exists. Nothing is decoded on the way."""
    if document.content is None and document.has_text:
        return document.locator.find(path).line
    content = document.content or b""
    offset = _match(re.compile(_SPACE), content, 0).end()
    for part in path:
        member = _find_member(content, offset, part)
        if member is None:
            break
        offset = member
    breaks = content.count(b"\n", 0, offset) + content.count(b"\r", 0, offset)
    return 1 + breaks - content.count(b"\r\n", 0, offset)


def _find_member(content: bytes, start: int, wanted: str | int) -> int | None:
    """Where the value with this key or index begins, in the valid JSON that begins at `start`."""
    if not content.startswith(b"{" if isinstance(wanted, str) else b"[", start):
        return None
    before_value = re.compile(rb"[ \t\r\n,]*+(?:%b)?" % _KEY)
    found, offset = None, start + 1
    for index in count():
        before = _match(before_value, content, offset)
        if content.startswith((b"]", b"}"), before.end()):
            break
        if index == wanted:
            return before.end()
        # Of duplicate keys, the last counts.
        if before[1] and loads(before[1]) == wanted:
            found = before.end()
        offset = _end_of_value(content, before.end())
    return found


def _end_of_value(content: bytes, start: int) -> int:
    depth = 0
    # A value that is nested too deep for the pattern is entered a bracket at a time.
    for token in re.compile(rb"%b|([\[{])|([]}])" % _VALUE).finditer(content, start):
        if token[1]:
            depth += 1
        elif token[2]:
            depth -= 1
        if depth == 0:
            break
    return token.end()
