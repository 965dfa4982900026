"""Reading each distinct value once. A long file repeats a few thousand commands and cards."""

from collections.abc import Iterable
from typing import Any

from orjson import dumps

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


class RememberedList(ListOf[T]):
    item: Remembering[T]

    def read(self, value: Json, path: JsonPath, report: Report) -> list[T] | None:
        if type(value) is not list or self.most is not None:
            return super().read(value, path, report)
        items: list[Any] = list(map(self.item.known.get, _keys(value)))
        if not all(items):
            items = [
                item or self.item.read(value[index], (*path, index), report)
                for index, item in enumerate(items)
            ]
        return items
