"""Unpacking a stranger's zip, within a folder and a size."""

import lzma
import os
import re
import shutil
import stat
import unicodedata
import zipfile
import zlib
from contextlib import suppress

from gamebatch.documents.text import printable

# What systems and tools leave beside a project.
CLUTTER = frozenset({"__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", ".git", "__pycache__"})
MAX_ENTRIES = 50_000
_UTF8_FLAG = 0x800
_ENCRYPTED_FLAG = 0x1
_UNICODE_PATH_FIELD = 0x7075


class BadZipError(Exception):
    """Says why a zip is refused."""


def unpack(path: str, target: str, max_bytes: int) -> list[str]:
    """Unpack into the new folder `target`. Gives the names of the zip's links, which are left out."""
    os.mkdir(target)
    try:
        with zipfile.ZipFile(path) as archive:
            entries = archive.infolist()
            if len(entries) > MAX_ENTRIES:
                raise BadZipError(f"the zip has over {MAX_ENTRIES:,} files")
            # zipfile never gives more of an entry than its stated size.
            if sum(entry.file_size for entry in entries) > max_bytes:
                raise BadZipError(f"the zip unpacks to over {max_bytes:,} bytes; --max-unpacked allows more")
            links = []
            for entry, name in [(entry, _checked_name(entry)) for entry in entries]:
                if stat.S_ISLNK(entry.external_attr >> 16):
                    links.append(name)
                elif CLUTTER.isdisjoint(name.split("/")):
                    _extract(archive, entry, name, target)
            return links
    except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, ValueError, RuntimeError) as error:
        raise BadZipError(f"the zip cannot be read: {printable(str(error) or 'it is cut short')}") from None
    except OSError as error:
        raise BadZipError(f"the zip cannot be unpacked: {printable(error.strerror or str(error))}") from None


def _checked_name(entry: zipfile.ZipInfo) -> str:
    # Some Windows tools write backslashes.
    name = unicodedata.normalize("NFC", _decoded_name(entry)).replace("\\", "/")
    climbs = any(re.fullmatch(r"\.\.[. ]*|[A-Za-z]:.*", part) for part in name.split("/"))
    if climbs or (name.startswith("/") and name != "/"):
        raise BadZipError(f"the zip names a file outside its folder: {printable(name)}")
    if entry.flag_bits & _ENCRYPTED_FLAG:
        raise BadZipError("the zip needs a password")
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


def _extract(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, name: str, target: str) -> None:
    path = os.path.join(target, *name.split("/"))
    os.makedirs(os.path.dirname(path), exist_ok=True)
    if not name.endswith("/"):
        with archive.open(entry) as packed, open(path, "wb") as file:
            shutil.copyfileobj(packed, file)
        if (entry.external_attr >> 16) & stat.S_IXUSR:
            os.chmod(path, 0o755)
