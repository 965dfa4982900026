"""Finding the places in an output that the paths of `ignore` and `unordered` mean."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from gamebatch.documents.exact_json import loads
from gamebatch.documents.leeway import Leeway
from gamebatch.documents.long_lists import LongList, json_chunks
from gamebatch.documents.text import Json, JsonPath
from gamebatch.tools.golden.rounding import rounded

if TYPE_CHECKING:
    from jsonpath_rfc9535 import JSONPathQuery

_BY_POSITION = re.compile(r"\$\s*(\.\.)?\[[^?\]'\"]*[\d:]")
_IGNORED_ITEM = "(ignored)"


class Bag(list[Json]):
    """A list whose order does not count."""


class Window(NamedTuple):
    """Where some entries stand in their output."""

    first: int
    total: int


# For entries whose place is not known. No path that picks by position means them.
NOWHERE = Window(-1, 0)


def marked(output: Json, leeway: Leeway, window: Window | None = None) -> Json:
    """A rounded copy without the ignored keys, and with a Bag for each unordered list.

    An ignored item of a list keeps its place. A long list stays one, and is never a Bag.
    """
    if isinstance(output, LongList):
        return output.map_blocks(lambda first, block: marked(block, leeway, Window(first, len(output))))
    top = [_copy(output)]
    ignored, unordered = (
        {place for path in paths for place, _ in _found(path, top[0], window)}
        for paths in (leeway.ignore, leeway.unordered)
    )
    top = rounded(top, leeway.decimals)
    # The deepest come first, while the way to them is still there.
    for place in sorted(ignored | unordered, key=len, reverse=True):
        *way, last = (0, *place)
        holder: Json = top
        for key in way:
            holder = holder[key]
        if place not in ignored:
            holder[last] = Bag(holder[last]) if type(holder[last]) is list else holder[last]
        elif type(holder) is dict:
            del holder[last]
        else:
            holder[last] = _IGNORED_ITEM
    return top[0]


def is_all_unordered(leeway: Leeway) -> bool:
    return any(_compiled(path).empty() for path in leeway.unordered)


def unmatched(leeway: Leeway, outputs: Iterable[Json]) -> Leeway:
    """Its paths that mean nothing in any of these outputs."""
    parts = chain.from_iterable(map(_parts, outputs))
    ignore, unordered = leeway.ignore, leeway.unordered
    while (ignore or unordered) and (part := next(parts, None)):
        value, window = _copy(part[0]), part[1]
        ignore = tuple(path for path in ignore if not any(_found(path, value, window)))
        unordered = tuple(
            path
            for path in unordered
            if not any(type(each) is list for _, each in _found(path, value, window))
        )
    return Leeway(ignore=ignore, unordered=unordered)


def _parts(output: Json) -> Iterable[tuple[Json, Window | None]]:
    if not isinstance(output, LongList):
        return [(output, None)]
    return (
        (block, Window(first, len(output))) for first, block in map(output.block, range(output.block_count))
    )


def _copy(value: Json) -> Json:
    return loads(b"".join(json_chunks(value)))


def _found(path: str, value: Json, window: Window | None) -> Iterator[tuple[JsonPath, Json]]:
    if window is None or not _BY_POSITION.match(path):
        yield from ((node.location, node.value) for node in _compiled(path).finditer(value))
    elif window is not NOWHERE:
        padded = [None] * window.first + value + [None] * (window.total - window.first - len(value))
        for node in _compiled(path).finditer(padded):
            if 0 <= (index := int(node.location[0]) - window.first) < len(value):
                yield (index, *node.location[1:]), node.value


@cache
def _compiled(path: str) -> "JSONPathQuery":
    import jsonpath_rfc9535 as jsonpath

    class Deep(jsonpath.JSONPathEnvironment):
        # A file may be nested as deep as the library's own limit.
        max_recursion_depth = 200

    return Deep().compile(path)
