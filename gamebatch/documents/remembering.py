"""Reading each distinct value once. A long file repeats a few thousand commands and cards."""

from typing import Any

from orjson import dumps

from gamebatch.documents.report import Report
from gamebatch.documents.shapes import ListOf, Shape, T
from gamebatch.documents.text import Json, JsonPath

# Some shapes live as long as the process.
_MOST_REMEMBERED = 20_000


class Remembering(Shape[T]):
    """A shape whose results are immutable, and so can be shared.

    The key is the value's JSON, which unlike `==` keeps 1, 1.0 and true apart.
    """

    def __init__(self) -> None:
        self.known: dict[bytes, T | None] = {}

    def build(self, value: Json, path: JsonPath, report: Report) -> T | None:
        raise NotImplementedError

    def read(self, value: Json, path: JsonPath, report: Report) -> T | None:
        key = dumps(value)
        result = self.known.get(key)
        if result is None:
            problems = report.count
            result = self.build(value, path, report)
            if len(self.known) >= _MOST_REMEMBERED:
                self.known.clear()
            if report.count == problems:
                # A copy, since each result of `dumps` holds about 4 KB, however short it is.
                self.known[bytes(memoryview(key))] = result
        return result


class RememberedList(ListOf[T]):
    item: Remembering[T]

    def read(self, value: Json, path: JsonPath, report: Report) -> list[T] | None:
        if type(value) is not list or self.most is not None:
            return super().read(value, path, report)
        items: list[Any] = list(map(self.item.known.get, map(dumps, value)))
        if not all(items):
            items = [
                item or self.item.read(value[index], (*path, index), report)
                for index, item in enumerate(items)
            ]
        return items
