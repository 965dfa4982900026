"""A large file's one long list, split into parts that are decoded when they are needed.

As Python values, JSON takes ten times its size. So the list stays in its file, and the rest is held.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from gamebatch.documents.document import Document, parse
from gamebatch.documents.errors import Diagnostic
from gamebatch.documents.locate import LargeText, Locator, Member, members, repeated_keys, view_of
from gamebatch.documents.long_lists import LongList
from gamebatch.documents.syntax import MAX_NESTING, end_of_sound_syntax, unreadable
from gamebatch.documents.text import Json, JsonPath

PART_BYTES = 1 << 18


class Part(NamedTuple):
    """Some items in a row: the offsets of their bytes, the index of the first, and how many they are."""

    start: int
    end: int
    first: int
    size: int


def group_into_parts(items: Iterable[Member]) -> Iterator[Part]:
    """A part ends with the item that takes it past PART_BYTES."""
    start = end = first = size = 0
    for item in items:
        if not size:
            start = item.start
        end, size = item.end, size + 1
        if end - start >= PART_BYTES:
            yield Part(start, end, first, size)
            first, size = first + size, 0
    if size:
        yield Part(start, end, first, size)


def split(name: str, text: LargeText, key: str | None) -> "SplitDocument | None":
    """For the list under this key, or with None for a file that is a list. Raises ScenarioError.

    The result is None if the file has no such list, or only an empty one.
    """
    view = view_of(text)
    try:
        parts = list(group_into_parts(_items(view, key)))
        is_json = bool(parts) or end_of_sound_syntax(view) is None
    except (ValueError, RecursionError):
        is_json = False
    if not is_json:
        raise unreadable(name, text)
    return SplitDocument(name, text, key, parts) if parts else None


def _items(view: memoryview, key: str | None) -> Iterator[Member]:
    start, end = 0, len(view)
    if key is not None:
        found = {member.key: member for member in members(view, start, end)}.get(key)
        if found is None:
            return
        start, end = found.start, found.end
    yield from (member for member in members(view, start, end) if type(member.key) is int)


class SplitDocument(Document):
    """Its list is a LongList. A fault inside a part, such as a duplicate key, shows when that is decoded."""

    def __init__(self, name: str, text: LargeText, key: str | None, parts: list[Part]) -> None:
        super().__init__(name, None)
        self.locator = Locator(text)
        self._key = key
        self._parts = parts
        self._path: JsonPath = () if key is None else (key,)
        # Comparing entries goes back and forth a little.
        items = LongList((part.size for part in parts), lru_cache(maxsize=2)(self._decode_part))
        self.value = items if key is None else self._decode_outline() | {key: items}

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return SplitDocument, (self.name, self.locator.text, self._key, self._parts)

    def _decode_outline(self) -> Json:
        """The file without the items of its list."""
        text, start, end = self.locator.text, self._parts[0].start, self._parts[-1].end
        content = text[:start] + text[end:]

        def in_file(offset: int) -> int:
            return offset if offset < start else offset + end - start

        try:
            outline, repeats_keys = parse(content)
        except ValueError:
            raise unreadable(self.name, text) from None
        if repeats_keys:
            self.note_duplicate_keys(
                (path, in_file(offset), in_file(first_use))
                for path, offset, first_use in repeated_keys(content, 0, len(content))
            )
        return outline

    def _decode_part(self, number: int) -> list[Json]:
        text, part = self.locator.text, self._parts[number]
        content = b"[%b]" % text[part.start : part.end]
        try:
            items, repeats_keys = parse(content, MAX_NESTING - len(self._path))
        except ValueError:
            raise unreadable(self.name, text, part.start, len(self._path) + 1) from None
        if repeats_keys:
            shift = part.start - len(b"[")
            self.note_duplicate_keys(
                ((*self._path, part.first + int(path[0]), *path[1:]), offset + shift, first_use + shift)
                for path, offset, first_use in repeated_keys(content, 0, len(content))
            )
        return list(items)


class PartDocument(Document):
    """A document with only some items of its list. Its diagnostics give their paths in the whole."""

    def __init__(self, whole: Document, key: str, first: int, items: list[Json]) -> None:
        super().__init__(whole.name, whole.value | {key: items})
        self._whole = whole
        self._key = key
        self._first = first

    def diagnostic(
        self, path: JsonPath, message: str, severity: str = "error", at_key: bool = False
    ) -> Diagnostic:
        if len(path) > 1 and path[0] == self._key and isinstance(path[1], int):
            path = (self._key, self._first + path[1], *path[2:])
        return self._whole.diagnostic(path, message, severity, at_key)
