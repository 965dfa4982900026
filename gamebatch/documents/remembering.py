"""Reading each distinct value once. A long file repeats a few thousand commands and cards."""

from typing import Any

from orjson import dumps

from gamebatch.documents.report import Report
from gamebatch.documents.shapes import ListOf, Shape
from gamebatch.documents.text import Json, JsonPath

# Some shapes live as long as the process.
_MOST_REMEMBERED = 20_000


class Remembering(Shape):
    """A shape whose results are immutable, and so can be shared.

    The key is the value's JSON, which unlike `==` keeps 1, 1.0 and true apart.
    """

    def __init__(self) -> None:
        self.known: dict[bytes, Any] = {}

    def build(self, value: Json, path: JsonPath, report: Report) -> Any:
        raise NotImplementedError

    def read(self, value: Json, path: JsonPath, report: Report) -> Any:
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


class RememberedList(ListOf):
    item: Remembering

    def read(self, value: Json, path: JsonPath, report: Report) -> Any:
        if type(value) is not list or self.most is not None:
            return super().read(value, path, report)
        items = list(map(self.item.known.get, map(dumps, value)))
        if all(items):
            return items
        return [
            item or self.item.read(value[index], (*path, index), report) for index, item in enumerate(items)
        ]
