"""The content of a file: its bytes, or the file itself where that is too large to hold."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Union

from gamebatch.replay import loading
from gamebatch.system.files import read_or_open

if TYPE_CHECKING:
    from gamebatch.system.large_files import LargeFile

Content = Union[bytes, "LargeFile"]
_CHUNK_BYTES = 1 << 20


def open_content(path: str, max_bytes: int | None = None) -> Content:
    return read_or_open(path, max_bytes, loading.LARGE_FROM_BYTES)


def is_large_size(size: int) -> bool:
    return size >= loading.LARGE_FROM_BYTES


def size_of(content: Content) -> int:
    return len(content) if isinstance(content, bytes) else content.size


def chunks_of(content: Content) -> Iterator[bytes]:
    return iter([content]) if isinstance(content, bytes) else _first_bytes(content, content.size)


def _first_bytes(file: "LargeFile", size: int) -> Iterator[bytes]:
    return (file.read(start, min(start + _CHUNK_BYTES, size)) for start in range(0, size, _CHUNK_BYTES))


def temporary_copy(name: str, path: str, size: int) -> "LargeFile":
    """The first `size` bytes of a file that is about to be removed."""
    from gamebatch.system.large_files import LargeFile

    return temporary_content(name, _first_bytes(LargeFile(name, path), size))


def temporary_content(name: str, chunks: Iterator[bytes]) -> "LargeFile":
    """A file in the temporary folder, which lasts for as long as something refers to it."""
    from gamebatch.system.large_files import large_file

    return large_file(name, None, next(chunks, b""), chunks)
