"""Files that are too large to hold, as UTF-8 that can be read in any order and by several processes."""

import codecs
import os
import sys
import weakref
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import IO

from gamebatch.documents.document import wide_encoding, wrong_encoding
from gamebatch.documents.errors import ScenarioError, file_error

_BLOCK_BYTES = 1 << 20


class CannotCopyError(ScenarioError):
    """The temporary folder cannot take a file, which says nothing about the file itself."""


class LargeFile:
    """It holds no open file, so it can be sent to a worker, and its file be replaced."""

    def __init__(self, name: str, path: str, skipped: int = 0) -> None:
        self.name = name
        self._path = os.path.realpath(path)
        self._skipped = skipped
        self._stamp = _stamp(os.stat(path))
        self.size = self._stamp[0] - skipped

    def read(self, start: int, end: int) -> bytes:
        try:
            with open(self._path, "rb") as file:
                file.seek(self._skipped + start)
                content = file.read(max(0, min(end, self.size) - start))
                if _stamp(os.fstat(file.fileno())) == self._stamp:
                    return content
        except OSError as error:
            raise file_error(self.name, f"cannot read the file: {error.strerror}") from None
        raise file_error(self.name, "the file changed while it was read")


def start_saving(file: IO[bytes], start: int) -> None:
    """Send what was just written from `start` on its way to the disk, without waiting for it.

    Linux sends all of a file when it replaces another, which would keep the end of a run waiting.
    """
    if sys.platform == "linux":
        with suppress(OSError):
            os.posix_fadvise(file.fileno(), start, file.tell() - start, os.POSIX_FADV_DONTNEED)


def _stamp(status: os.stat_result) -> tuple[int, int]:
    return status.st_size, status.st_mtime_ns


def large_file(name: str, path: str | None, opening: bytes, rest: Iterator[bytes]) -> LargeFile:
    """A regular file in UTF-8 is used where it is. Any other is copied, from `opening` and the `rest`."""
    encoding = wide_encoding(opening)
    if path is not None and encoding is None:
        return LargeFile(name, path, _mark_size(opening))
    import tempfile

    blocks: Iterable[bytes] = chain([opening], rest)
    handle, copy = tempfile.mkstemp(prefix="gamebatch-")
    try:
        with open(handle, "wb") as file:
            file.writelines(_as_utf8(name, blocks, encoding) if encoding else blocks)
        with open(copy, "rb") as written:
            large = LargeFile(name, copy, _mark_size(written.read(3)))
    except OSError as error:
        _remove(copy)
        cause = f"cannot copy it to {tempfile.gettempdir()}: {error.strerror}"
        raise CannotCopyError(file_error(name, cause).diagnostics) from None
    except BaseException:
        _remove(copy)
        raise
    weakref.finalize(large, _remove, copy)
    return large


def _mark_size(opening: bytes) -> int:
    return len(codecs.BOM_UTF8) if opening.startswith(codecs.BOM_UTF8) else 0


def _as_utf8(name: str, blocks: Iterable[bytes], encoding: str) -> Iterator[bytes]:
    decoder = codecs.getincrementaldecoder(encoding)()
    given = 0
    try:
        for block in blocks:
            given += len(block)
            yield decoder.decode(block).encode()
        yield decoder.decode(b"", final=True).encode()
    except UnicodeDecodeError as error:
        # What the decoder was looking at ends where the bytes that it has been given do.
        raise wrong_encoding(name, encoding, given - len(error.object) + error.start) from None


def _remove(path: str) -> None:
    with suppress(OSError):
        os.unlink(path)


def blocks_of(file: IO[bytes]) -> Iterator[bytes]:
    return iter(lambda: file.read(_BLOCK_BYTES), b"")


def held_back(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """The same bytes, all of which have been made, and kept on disk, by the time that this returns."""
    import tempfile

    spool = tempfile.TemporaryFile(prefix="gamebatch-")  # noqa: SIM115
    spool.writelines(chunks)
    spool.seek(0)

    def read_back() -> Iterator[bytes]:
        with spool:
            yield from blocks_of(spool)

    return read_back()
