"""JSON values to the bytes that files hold."""

from collections.abc import Iterable, Iterator

import orjson

from gamebatch.documents.text import Json


def indented(value: Json) -> bytes:
    return orjson.dumps(value, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)


def output_chunks(batches: Iterable[list[Json]]) -> Iterator[bytes]:
    """The bytes of one indented list that holds every batch's entries, a batch at a time."""
    opening = b"["
    for entries in batches:
        if entries:
            yield opening
            yield orjson.dumps(entries, option=orjson.OPT_INDENT_2)[1:-2]
            opening = b","
    yield b"[]" if opening == b"[" else b"\n]"
