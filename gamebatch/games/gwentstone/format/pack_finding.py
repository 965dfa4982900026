"""Finding packs by name or path."""

import os
from functools import cache, lru_cache

from gamebatch import _version
from gamebatch.documents.document import decode
from gamebatch.documents.errors import file_error
from gamebatch.documents.text import show, suggestion
from gamebatch.games.gwentstone.format.packs import Pack
from gamebatch.system.files import load, read_bytes

OPT_IN_PACKS = ("expansion",)
MAX_PACK_BYTES = 1 << 20


class PackNotFoundError(Exception):
    pass


@cache
def shipped_pack(name: str) -> Pack:
    package = os.path.dirname(os.path.abspath(_version.__file__))
    folder = os.path.join(package, "_packs")
    if not os.path.isdir(folder):
        folder = os.path.join(os.path.dirname(package), "cards")
    return Pack(load(os.path.join(folder, f"{name}.json")), shipped=True)


def find_pack(reference: str, folder: str = "") -> Pack:
    """A shipped pack's name, or else a path from `folder`."""
    if reference in OPT_IN_PACKS:
        return shipped_pack(reference)
    path = os.path.join(folder, reference.replace("\\", "/"))
    if not os.path.isfile(path):
        hint = suggestion(reference, OPT_IN_PACKS)
        raise PackNotFoundError(f"no pack is named {show(reference)}, and {show(path, 200)} is no file{hint}")
    if os.path.getsize(path) >= MAX_PACK_BYTES:
        raise file_error(path, f"a pack must be smaller than {MAX_PACK_BYTES:,} bytes")
    return pack_from_bytes(path, read_bytes(path))


@lru_cache(maxsize=64)
def pack_from_bytes(name: str, content: bytes) -> Pack:
    return Pack(decode(name, content))


def checksums(pack: Pack) -> list[str]:
    """The file's SHA-256 with LF line ends, as it is, and with CRLF, since git may change them."""
    from hashlib import sha256

    content = read_bytes(pack.document.name)
    plain = (pack.document.content or b"").replace(b"\r\n", b"\n")
    return [sha256(form).hexdigest() for form in (plain, content, plain.replace(b"\n", b"\r\n"))]
