"""From a file's bytes to text. Editors and shells on Windows write UTF-16 and byte order marks."""

import codecs
import json
from collections.abc import Iterable, Iterator

from gamebatch.documents.errors import file_error


def encoding_of(content: bytes) -> str:
    """The codec that a file's first bytes call for. It is "utf-8" only without a byte order mark."""
    return json.detect_encoding(content[:4])


def to_utf8(name: str, content: bytes) -> bytes:
    """The same text in UTF-8 with no mark. Raises ScenarioError."""
    return b"".join(blocks_to_utf8(name, [content], encoding_of(content)))


def encoded_like(original: bytes, utf8: bytes) -> bytes:
    """The way back from `to_utf8`."""
    encoding, text = encoding_of(original), utf8.decode()
    if original.startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)):
        return f"\ufeff{text}".encode(f"{encoding}-be")
    return text.encode(encoding)


def blocks_to_utf8(name: str, blocks: Iterable[bytes], encoding: str) -> Iterator[bytes]:
    """A byte that is wrong in UTF-8 passes unchanged, so that the parser can give its line."""
    errors = "surrogateescape" if encoding.startswith("utf-8") else "strict"
    decoder = codecs.getincrementaldecoder(encoding)(errors)
    given = 0
    try:
        for block in blocks:
            given += len(block)
            yield decoder.decode(block).encode(errors=errors)
        yield decoder.decode(b"", final=True).encode(errors=errors)
    except UnicodeDecodeError as error:
        # What the decoder was looking at ends where the bytes that it has been given do.
        offset = given - len(error.object) + error.start
        cause = f"the file starts as {encoding.upper()} but is not at byte {offset}; save it as UTF-8"
        raise file_error(name, cause) from None
