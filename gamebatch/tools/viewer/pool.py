"""JSON with each distinct value stored once. A step changes little, so its state costs a few numbers."""

from collections.abc import Iterable
from hashlib import blake2b

from gamebatch.documents.exact_json import dumps
from gamebatch.documents.text import Json

# These bound the memory that building a page takes, and what a browser is asked to open.
MOST_VALUES = 400_000
MOST_BYTES = 12 << 20
_LIST = -1


class Pool:
    """A scalar stands for itself, a list is `[-1, *items]`, and an object `[its list of keys, *values]`.

    Parts are given by their index, which is always below that of the whole. A value is written out as it
    is added and known again by a hash, so the pool holds on to nothing that it is given.
    """

    def __init__(self) -> None:
        self._written = bytearray()
        self._count = 0
        self._indices: dict[bytes, int] = {}

    @property
    def is_full(self) -> bool:
        return self._count > MOST_VALUES or len(self._written) > MOST_BYTES

    def add(self, value: Json) -> int:
        """The index of a value, which is stored unless an equal one has been."""
        key = blake2b(dumps(value), digest_size=15).digest()
        if key not in self._indices:
            if isinstance(value, dict):
                index = self.add_object({name: self.add(part) for name, part in value.items()})
            elif isinstance(value, list | tuple):
                index = self.add_list(map(self.add, value))
            else:
                index = self._write(value)
            self._indices[key] = index
        return self._indices[key]

    def add_list(self, indices: Iterable[int]) -> int:
        """Store a list of values that are already here."""
        return self._write([_LIST, *indices])

    def add_object(self, indices: dict[str, int]) -> int:
        """Store an object of values that are already here."""
        return self._write([self.add(list(indices)), *indices.values()])

    def to_json(self) -> bytes:
        return b"".join([b"[", memoryview(self._written)[:-1], b"]"])

    def _write(self, item: Json) -> int:
        self._written += dumps(item)
        self._written += b","
        self._count += 1
        return self._count - 1
