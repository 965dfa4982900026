"""Reading each distinct value once. A long file repeats a few thousand commands and cards."""

from typing import Any

import orjson

from gamebatch.documents.exact_json import dumps
from gamebatch.documents.report import Report
from gamebatch.documents.shapes import ListOf, Shape, T
from gamebatch.documents.text import Json, JsonPath

# Some shapes live as long as the process.
_CACHE_SIZE = 20_000


class CachedShape(Shape[T]):
    """A shape whose results are immutable, and so can be shared.

    The cache's key is a value's JSON, which unlike `==` keeps 1, 1.0 and true apart.
    """

    def __init__(self) -> None:
        self.cache: dict[bytes, T | None] = {}

    def build(self, value: Json, path: JsonPath, report: Report) -> T | None:
        raise NotImplementedError

    def read(self, value: Json, path: JsonPath, report: Report) -> T | None:
        key = dumps(value)
        result = self.cache.get(key)
        if result is None:
            problems = report.count
            result = self.build(value, path, report)
            if len(self.cache) >= _CACHE_SIZE:
                self.cache.clear()
            if report.count == problems:
                # The key is copied, since each result of `dumps` holds about 4 KB, however short it is.
                self.cache[bytes(memoryview(key))] = result
        return result


class CachedList(ListOf[T]):
    """A list whose items are first looked up in their cache all at once, which is quicker than one by one."""

    item: CachedShape[T]

    def __init__(self, item: CachedShape[T], most: int | None = None) -> None:
        super().__init__(item, most=most)

    def read(self, value: Json, path: JsonPath, report: Report) -> list[T] | None:
        if type(value) is not list or self.most is not None:
            return super().read(value, path, report)
        try:
            items: list[Any] = list(map(self.item.cache.get, map(orjson.dumps, value)))
        except TypeError:
            # An integer is too long for orjson alone.
            return super().read(value, path, report)
        for index, item in enumerate(items):
            if item is None:
                items[index] = self.item.read(value[index], (*path, index), report)
        return items
