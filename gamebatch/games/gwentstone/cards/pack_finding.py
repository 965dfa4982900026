"""Finding packs by name or path, as a flag or a scenario's `packs` gives them."""

import os
import re
from collections.abc import Iterable
from functools import cache, lru_cache
from hashlib import sha256

from gamebatch.documents.document import decode
from gamebatch.documents.errors import file_error
from gamebatch.documents.records import Field, Record
from gamebatch.documents.report import Report
from gamebatch.documents.shapes import TEXT, Name, Pattern, Shape, expected, text_or
from gamebatch.documents.text import Json, JsonPath, show, suggestion
from gamebatch.games.gwentstone.cards.packs import Pack
from gamebatch.system.files import load, read_bytes, shipped_path

OPT_IN_PACKS = ("expansion", "arcana")
MAX_PACK_BYTES = 1 << 20


class PackNotFoundError(Exception):
    pass


@cache
def shipped_pack(name: str) -> Pack:
    return Pack(load(os.path.join(shipped_path("_packs", "cards"), f"{name}.json")), shipped=True)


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
    content = read_bytes(pack.document.name)
    plain = (pack.document.content or b"").replace(b"\r\n", b"\n")
    return [sha256(form).hexdigest() for form in (plain, content, plain.replace(b"\n", b"\r\n"))]


class PackShape(Shape[Pack]):
    """A name or a path, alone or in an object with its pin. It reads as the pack itself."""

    def __init__(self) -> None:
        fields = {
            "name": Field(Name("pack", OPT_IN_PACKS), "A pack that comes with gamebatch."),
            "path": Field(TEXT, "A pack's file, relative to this one."),
            "sha256": Field(Pattern("[0-9a-fA-F]{64}", "64 hexadecimal digits"), "The pack's checksum."),
        }
        self.record = Record(fields, closed=True)

    def read(self, value: Json, path: JsonPath, report: Report) -> Pack | None:
        problems = report.count
        if type(value) not in (str, dict):
            expected("a pack's name or path, or an object", value, path, report)
            return None
        fields = {"path": value} if type(value) is str else self.record.read(value, path, report)
        if fields is None or report.count > problems:
            return None
        if ("name" in fields) == ("path" in fields):
            report.error(path, 'give either "name" or "path"')
            return None
        pack = _find(fields.get("name") or fields["path"], path, report)
        if pack and "sha256" in fields and fields["sha256"].lower() not in (pins := checksums(pack)):
            report.error((*path, "sha256"), f"the pack does not match this pin; its SHA-256 is {pins[0]}")
        return pack

    def schema(self) -> dict[str, Json]:
        pinned = self.record.schema() | {"oneOf": [{"required": ["name"]}, {"required": ["path"]}]}
        return text_or({"examples": list(OPT_IN_PACKS)}, pinned)


def _find(reference: str, path: JsonPath, report: Report) -> Pack | None:
    if re.match(r"[/\\]|[A-Za-z]:", reference):
        report.error(path, f"expected a path relative to this file, found {show(reference)}")
        return None
    try:
        return find_pack(reference, os.path.dirname(report.document.name))
    except PackNotFoundError as error:
        report.error(path, str(error))
        return None


def pack_list(packs: Iterable[Pack], folder: str) -> list[str]:
    """How a scenario in `folder` names these packs."""

    def relative(file: str) -> str:
        try:
            path = os.path.relpath(os.path.realpath(file), os.path.realpath(folder)).replace(os.sep, "/")
        except ValueError:
            raise file_error(
                file, "a scenario can only name a pack on its own drive; copy it there"
            ) from None
        if path.encode(errors="replace").decode() != path:
            raise file_error(file, "a scenario cannot name this pack, since its path is not UTF-8; rename it")
        return f"./{path}" if path in OPT_IN_PACKS else path

    return [pack.name if pack.shipped else relative(pack.document.name) for pack in packs]
