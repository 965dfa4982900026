"""JSON with each distinct value stored once. A step changes little, so its state costs a few numbers."""

import orjson

from gamebatch.documents.text import Json


class Pool:
    """A scalar stands for itself, a list is `[-1, *items]`, and an object `[its list of keys, *values]`.

    Parts are given by their index, which is always below that of the whole.
    """

    def __init__(self) -> None:
        self.values: list[Json] = []
        self._indices: dict[bytes, int] = {}

    def add(self, value: Json) -> int:
        key = orjson.dumps(value)
        if key not in self._indices:
            if isinstance(value, dict):
                value = [self.add(list(value)), *map(self.add, value.values())]
            elif isinstance(value, list | tuple):
                value = [-1, *map(self.add, value)]
            self._indices[key] = len(self.values)
            self.values.append(value)
        return self._indices[key]
