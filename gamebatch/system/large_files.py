"""Files that are too large to hold, as UTF-8 that can be read in any order and by several processes."""

import codecs
import mmap
import os
import tempfile
import weakref
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from typing import IO

from gamebatch.documents.document import Document, decode
from gamebatch.documents.encoding import blocks_to_utf8, encoding_of
from gamebatch.documents.errors import ScenarioError, file_error
from gamebatch.documents.splitting import split
from gamebatch.system.files import MAX_BYTES, blocks_within, name_of, opened, read_within, size_of, too_large

# A smaller file is held whole, and is one part.
LARGE_FROM_BYTES = 4 << 20
# The default limit of a file that is read in parts.
MAX_BYTES_IN_PARTS = 64 << 30
_BLOCK_BYTES = 1 << 20


class CannotCopyError(ScenarioError):
    """The temporary folder cannot take a file, which says nothing about the file itself."""


class LargeFile:
    """It is sliced like bytes. It holds no open file, so it can go to a worker, and its file be replaced."""

    def __init__(self, name: str, path: str, skipped: int = 0) -> None:
        self.name = name
        self._path = os.path.realpath(path)
        self._skipped = skipped
        self._stamp = _stamp(os.stat(path))

    def __len__(self) -> int:
        return self._stamp[0] - self._skipped

    def __getitem__(self, span: slice, /) -> bytes:
        start, end, _ = span.indices(len(self))
        with self._opened() as file:
            file.seek(self._skipped + start)
            return file.read(max(0, end - start))

    def mapped(self) -> memoryview:
        """All of it. The system loads and drops its pages as it sees fit."""
        if not len(self):
            return memoryview(b"")
        with self._opened() as file:
            return memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))[self._skipped :]

    @contextmanager
    def _opened(self) -> Iterator[IO[bytes]]:
        try:
            with open(self._path, "rb") as file:
                yield file
                if _stamp(os.fstat(file.fileno())) != self._stamp:
                    raise file_error(self.name, "the file changed while it was read")
        except OSError as error:
            raise file_error(self.name, f"cannot read the file: {error.strerror}") from None


# A file's bytes, or the file itself where that is too large to hold.
Content = bytes | LargeFile


def _stamp(status: os.stat_result) -> tuple[int, int]:
    return status.st_size, status.st_mtime_ns


def is_large_size(size: int) -> bool:
    return size >= LARGE_FROM_BYTES


def open_content(path: str, max_bytes: int | None = None) -> Content:
    """A large file in UTF-8 is used where it is. Any other large input is copied to the temporary folder."""
    name, limit = name_of(path), MAX_BYTES_IN_PARTS if max_bytes is None else max_bytes
    with opened(path) as file:
        size = size_of(file)
        if 0 < size < LARGE_FROM_BYTES or size > limit or limit < LARGE_FROM_BYTES:
            return read_within(file, name, limit)
        opening = file.read(LARGE_FROM_BYTES)
        if not is_large_size(len(opening)):
            return opening
        is_on_disk = size > 0 and path != "-" and not path.startswith(("/dev/", "/proc/"))
        if is_on_disk and encoding_of(opening).startswith("utf-8"):
            return LargeFile(name, path, len(codecs.BOM_UTF8) if opening.startswith(codecs.BOM_UTF8) else 0)
        return temporary_content(name, chain([opening], blocks_within(file, name, limit, len(opening))))


def decode_content(name: str, content: Content, key: str | None, max_bytes: int | None = None) -> Document:
    """In a large file, the list under `key` stays where it is. With None, the file itself is that list."""
    document = split(name, content, key) if isinstance(content, LargeFile) else None
    return document or decode(name, read_whole(content, max_bytes))


def read_whole(content: Content, max_bytes: int | None) -> bytes:
    if isinstance(content, LargeFile) and len(content) > (limit := max_bytes or MAX_BYTES):
        raise too_large(content.name, limit)
    return content[:]


def chunks_of(content: Content, size: int | None = None) -> Iterator[bytes]:
    """All of it, or its first `size` bytes."""
    end = len(content) if size is None else size
    return (content[start : min(start + _BLOCK_BYTES, end)] for start in range(0, end, _BLOCK_BYTES))


def temporary_copy(name: str, path: str, size: int) -> LargeFile:
    """The first `size` bytes of a file that is about to be removed."""
    return temporary_content(name, chunks_of(LargeFile(name, path), size))


def temporary_content(name: str, chunks: Iterator[bytes]) -> LargeFile:
    """A file in UTF-8 in the temporary folder, which lasts for as long as something refers to it."""
    opening = next(chunks, b"")
    handle, copy = tempfile.mkstemp(prefix="gamebatch-")
    try:
        with open(handle, "wb") as file:
            file.writelines(blocks_to_utf8(name, chain([opening], chunks), encoding_of(opening)))
        large = LargeFile(name, copy)
    except OSError as error:
        _remove(copy)
        cause = f"cannot copy it to {tempfile.gettempdir()}: {error.strerror}"
        raise CannotCopyError(file_error(name, cause).diagnostics) from None
    except BaseException:
        _remove(copy)
        raise
    weakref.finalize(large, _remove, copy)
    return large


def _remove(path: str) -> None:
    with suppress(OSError):
        os.unlink(path)


def held_back(chunks: Iterator[bytes]) -> Iterable[bytes]:
    """The same bytes, all of which have been made by the time that this returns. Many wait on disk."""
    held, size = [], 0
    for chunk in chunks:
        held.append(chunk)
        size += len(chunk)
        if is_large_size(size):
            return _held_on_disk(chain(held, chunks))
    return held


def _held_on_disk(chunks: Iterable[bytes]) -> Iterator[bytes]:
    spool = tempfile.TemporaryFile(prefix="gamebatch-")  # noqa: SIM115
    try:
        spool.writelines(chunks)
        spool.seek(0)
    except BaseException:
        spool.close()
        raise

    def read_back() -> Iterator[bytes]:
        with spool:
            yield from iter(lambda: spool.read(_BLOCK_BYTES), b"")

    return read_back()
