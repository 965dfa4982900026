"""Unpacking a stranger's zip or tar archive, within a folder and a size."""

import errno
import lzma
import os
import re
import shutil
import stat
import tarfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import IO, NamedTuple

from gamebatch.documents.text import printable

# What systems and tools leave beside a project.
CLUTTER = frozenset({"__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", ".git", "__pycache__"})
MAX_ENTRIES = 50_000
SUFFIX = re.compile(r"\.(zip|rar|7z|tar(\.(gz|bz2|xz))?|tgz|tbz2|txz)$", re.IGNORECASE)
_UTF8_FLAG = 0x800
_SPLIT_MARK_BYTES = 4
_ENCRYPTED_FLAG = 0x1
_UNICODE_PATH_FIELD = 0x7075
_DAMAGE = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    ValueError,
    RuntimeError,
)
# What an archive's own names and bytes can cause. Any other error of the system is this machine's.
_OWN_ERRORS = (
    None,
    errno.EEXIST,
    errno.EISDIR,
    errno.ENOTDIR,
    errno.ENAMETOOLONG,
    errno.EINVAL,
    errno.EILSEQ,
)


class BadArchiveError(Exception):
    """Says why an archive is refused."""


class NotGradedError(Exception):
    """Its arguments are lines that say what the teacher must do before the submission can be graded."""


class _Entry(NamedTuple):
    # A folder's ends with a slash.
    name: str
    size: int
    mode: int
    # None for a link or a special file.
    open: Callable[[], IO[bytes] | None] | None


def is_archive(path: str) -> bool:
    return bool(SUFFIX.search(path)) and os.path.isfile(path)


def unpack(path: str, target: str, max_bytes: int, max_entries: int | None = None) -> list[str]:
    """Unpack into the new folder `target`. Gives the names of its links, which are left out."""
    if path.lower().endswith((".rar", ".7z")):
        raise NotGradedError(
            f"{printable(os.path.basename(path))} is of a kind that you must unpack yourself"
        )
    os.mkdir(target)
    kind, entries = ("zip", _in_zip(path)) if path.lower().endswith(".zip") else ("archive", _in_tar(path))
    links, size = [], 0
    try:
        for number, entry in enumerate(entries, 1):
            # Neither library gives more of an entry than its stated size.
            size += entry.size
            if number > (most := max_entries or MAX_ENTRIES):
                raise BadArchiveError(f"the {kind} has over {most:,} files")
            if size > max_bytes:
                raise BadArchiveError(
                    f"the {kind} unpacks to over {max_bytes:,} bytes; --max-unpacked allows more"
                )
            name = _checked_name(entry.name, kind)
            if entry.open is None:
                links.append(name)
            elif CLUTTER.isdisjoint(name.split("/")):
                _extract(entry, name, target)
    except _DAMAGE as error:
        cause = printable(str(error).split("\n")[0] or "it is cut short")
        raise BadArchiveError(f"the {kind} cannot be read: {cause}") from None
    except OSError as error:
        if error.errno not in _OWN_ERRORS:
            raise
        raise BadArchiveError(
            f"the {kind} cannot be unpacked: {printable(error.strerror or str(error))}"
        ) from None
    return links


def _in_zip(path: str) -> Iterator[_Entry]:
    with zipfile.ZipFile(path) as archive:
        # Where a zip's own index is lost, the library finds that of a zip inside it.
        if min((info.header_offset for info in archive.infolist()), default=0) > _SPLIT_MARK_BYTES:
            raise BadArchiveError("the zip cannot be read: it is cut short, or something comes before it")
        for info in archive.infolist():
            if info.flag_bits & _ENCRYPTED_FLAG:
                raise BadArchiveError("the zip needs a password")
            mode = info.external_attr >> 16
            opener = None if stat.S_ISLNK(mode) else partial(archive.open, info)
            yield _Entry(_decoded_name(info), info.file_size, mode, opener)


def _in_tar(path: str) -> Iterator[_Entry]:
    with tarfile.open(path) as archive:
        for info in archive:
            opener = partial(archive.extractfile, info) if info.isfile() or info.isdir() else None
            yield _Entry(info.name + "/" * info.isdir(), max(info.size, 0), info.mode, opener)


def _checked_name(written: str, kind: str) -> str:
    # Some Windows tools write backslashes.
    name = unicodedata.normalize("NFC", written).replace("\\", "/")
    climbs = any(re.fullmatch(r"\.\.[. ]*|[A-Za-z]:.*", part) for part in name.split("/"))
    if climbs or (name.startswith("/") and name != "/"):
        raise BadArchiveError(f"the {kind} names a file outside its folder: {printable(name)}")
    return name


def _decoded_name(entry: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 without saying so, and Windows tools put it in an extra field."""
    extra = entry.extra
    with suppress(UnicodeError):
        while len(extra) >= 4:
            field, size = int.from_bytes(extra[:2], "little"), int.from_bytes(extra[2:4], "little")
            if field == _UNICODE_PATH_FIELD and size > 5:
                # A version and a checksum come before the name.
                return extra[9 : 4 + size].decode()
            extra = extra[4 + size :]
        if not entry.flag_bits & _UTF8_FLAG:
            return entry.filename.encode("cp437").decode()
    return entry.filename


def _extract(entry: _Entry, name: str, target: str) -> None:
    path = os.path.join(target, *name.split("/"))
    os.makedirs(os.path.dirname(path), exist_ok=True)
    if not name.endswith("/") and entry.open and (packed := entry.open()):
        with packed, open(path, "wb") as file:
            shutil.copyfileobj(packed, file)
        if entry.mode & stat.S_IXUSR:
            os.chmod(path, 0o755)
