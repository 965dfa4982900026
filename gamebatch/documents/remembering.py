"""Reading each distinct value once. A long file repeats a few thousand commands and cards."""

from collections.abc import Iterable
from itertools import compress
from operator import not_
from typing import Any

from gamebatch.documents.exact_json import dumps
from gamebatch.documents.report import Report
from gamebatch.documents.shapes import ListOf, Shape, T
from gamebatch.documents.text import Json, JsonPath

# Some shapes live as long as the process.
_MOST_REMEMBERED = 20_000


def _key(value: Json) -> bytes:
    """Its JSON, which unlike `==` keeps 1, 1.0 and true apart. An object's has no braces."""
    # Either way it is a copy, since each result of `dumps` holds about 4 KB, however short it is.
    written = dumps(value)
    return written[1:-1] if type(value) is dict else bytes(memoryview(written))


def _keys(values: list[Json]) -> Iterable[bytes]:
    """One dump of a list of objects, cut between them, is much quicker than a dump of each."""
    if set(map(type, values)) == {dict}:
        keys = dumps(values)[2:-2].split(b"},{")
        if len(keys) == len(values):
            return keys
    return map(_key, values)


class Remembering(Shape[T]):
    """A shape whose results are immutable, and so can be shared."""

    def __init__(self) -> None:
        self.known: dict[bytes, T | None] = {}

    def build(self, value: Json, path: JsonPath, report: Report) -> T | None:
        raise NotImplementedError

    def read(self, value: Json, path: JsonPath, report: Report) -> T | None:
        key = _key(value)
        result = self.known.get(key)
        if result is None:
            problems = report.count
            result = self.build(value, path, report)
            if len(self.known) >= _MOST_REMEMBERED:
                self.known.clear()
            if report.count == problems:
                self.known[key] = result
        return result


class Undecoded:
    """A list whose items are decoded only if their texts are new."""

    def texts(self) -> list[bytes]:
        raise NotImplementedError

    def decode(self, text: bytes) -> Json:
        raise NotImplementedError


class RememberedList(ListOf[T]):
    item: Remembering[T]

    def __init__(self, item: Remembering[T], most: int | None = None) -> None:
        super().__init__(item, most=most)
        self._by_text: dict[bytes, T] = {}

    def read(self, value: Json, path: JsonPath, report: Report) -> list[T] | None:
        if isinstance(value, Undecoded):
            return self._read_undecoded(value, path, report)
        if type(value) is not list or self.most is not None:
            return super().read(value, path, report)
        items: list[Any] = list(map(self.item.known.get, _keys(value)))
        if not all(items):
            items = [
                item or self.item.read(value[index], (*path, index), report)
                for index, item in enumerate(items)
            ]
        return items

    def _read_undecoded(self, value: Undecoded, path: JsonPath, report: Report) -> list[T]:
        """Only new texts are read, so the path of a problem does not say which item has it."""
        texts = value.texts()
        items: list[Any] = list(map(self._by_text.get, texts))
        if all(items):
            return items
        new = list(dict.fromkeys(compress(texts, map(not_, items))))
        problems = report.count
        found = dict(zip(new, self.read(list(map(value.decode, new)), path, report) or (), strict=True))
        if len(self._by_text) >= _MOST_REMEMBERED:
            self._by_text.clear()
        if report.count == problems:
            self._by_text |= found
        return list(map(found.get, texts, items))
