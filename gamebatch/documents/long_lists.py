"""Lists that are too long to hold as Python values, and comparing values that may have them inside."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from hashlib import blake2b
from itertools import accumulate, chain, pairwise
from typing import TypeVar

import orjson

from gamebatch.documents.exact_json import dumps
from gamebatch.documents.text import Json

DIGEST_BYTES = 16
T = TypeVar("T")
R = TypeVar("R")


class LongList(Sequence[Json]):
    """A list that is loaded a block of items at a time.

    `sizes` has each block's length, and `load` gives the block with a certain number.
    """

    def __init__(self, sizes: Iterable[int], load: Callable[[int], list[Json]]) -> None:
        self._starts = list(accumulate(sizes, initial=0))
        self._load = load

    @staticmethod
    def of(items: "list[Json] | LongList") -> "LongList":
        """An ordinary list becomes one block."""
        return items if isinstance(items, LongList) else LongList([len(items)], lambda number: items)

    @property
    def block_count(self) -> int:
        return len(self._starts) - 1

    def block(self, number: int) -> tuple[int, list[Json]]:
        """The index of a block's first item, and the block."""
        return self._starts[number], self._load(number)

    def __len__(self) -> int:
        return self._starts[-1]

    def __getitem__(self, index: int | slice) -> Json:
        position = range(len(self))[index]
        if isinstance(position, range):
            return [self[each] for each in position]
        number = bisect_right(self._starts, position) - 1
        return self._load(number)[position - self._starts[number]]

    def __iter__(self) -> Iterator[Json]:
        return chain.from_iterable(self.blocks())

    def blocks(self) -> Iterator[list[Json]]:
        return map(self._load, range(self.block_count))

    def map_blocks(self, convert: Callable[[int, list[Json]], list[Json]]) -> "LongList":
        """`convert` gets the index of a block's first item, and the block. It must keep the length."""

        @lru_cache(maxsize=1)
        def load(number: int) -> list[Json]:
            return convert(*self.block(number))

        return LongList((end - start for start, end in pairwise(self._starts)), load)

    def first(self, count: int) -> "LongList":
        sizes = [min(end, count) - start for start, end in pairwise(self._starts) if start < count]
        return LongList(sizes, lambda number: self._load(number)[: sizes[number]])


def map_items(items: Sequence[T], convert: Callable[[T], R]) -> Sequence[R]:
    """A long list stays one."""
    if isinstance(items, LongList):
        return items.map_blocks(lambda first, block: list(map(convert, block)))
    return list(map(convert, items))


def is_list(value: Json) -> bool:
    return isinstance(value, list | tuple | LongList)


def json_chunks(value: Json, sort_keys: bool = False) -> Iterator[bytes | memoryview]:
    """Compact JSON in pieces. Joined, they are the same whether a list is a LongList or not."""
    try:
        whole = dumps(value, option=orjson.OPT_SORT_KEYS if sort_keys else 0)
    except TypeError:
        if not isinstance(value, dict) and not is_list(value):
            raise
    else:
        yield whole
        return
    if isinstance(value, dict):
        for index, key in enumerate(sorted(value) if sort_keys else value):
            yield (b"," if index else b"{") + dumps(key) + b":"
            yield from json_chunks(value[key], sort_keys)
        yield b"}"
    else:
        yield b"["
        yield from _item_chunks(value.blocks() if isinstance(value, LongList) else [value], sort_keys)
        yield b"]"


def _item_chunks(blocks: Iterable[Sequence[Json]], sort_keys: bool) -> Iterator[bytes | memoryview]:
    for number, block in enumerate(filter(None, blocks)):
        if number:
            yield b","
        try:
            yield memoryview(dumps(block, option=orjson.OPT_SORT_KEYS if sort_keys else 0))[1:-1]
        except TypeError:
            for index, item in enumerate(block):
                if index:
                    yield b","
                yield from json_chunks(item, sort_keys)


def digest(value: Json) -> bytes:
    """A checksum that is equal for equal JSON values. Key order does not count; 1, 1.0 and true differ."""
    checksum = blake2b(digest_size=DIGEST_BYTES)
    for chunk in json_chunks(value, sort_keys=True):
        checksum.update(chunk)
    return checksum.digest()


def json_start(value: Json, size: int) -> str:
    """The first `size` bytes of a value as JSON."""
    start = bytearray()
    for chunk in json_chunks(value):
        start += chunk[: size - len(start)]
        if len(start) == size:
            break
    return start.decode(errors="ignore")
