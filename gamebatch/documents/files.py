"""Reading files within a limit, and replacing them whole or not at all."""

import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import BinaryIO

import orjson

from gamebatch.documents.errors import file_error
from gamebatch.documents.text import Json

MAX_BYTES = 1 << 30
_OPEN_STREAMS = ("/dev/stdout", "/dev/stderr", "/dev/fd/")


def read_bytes(path: str, max_bytes: int = MAX_BYTES) -> bytes:
    try:
        if path == "-":
            return _read_within(sys.stdin.buffer, "<stdin>", max_bytes)
        with open(path, "rb") as file:
            return _read_within(file, path, max_bytes)
    except OSError as error:
        cause = "it is a folder" if os.path.isdir(path) else error.strerror
        raise file_error(path, f"cannot read the file: {cause}") from None


def _read_within(file: BinaryIO, name: str, max_bytes: int) -> bytes:
    size = 0
    with suppress(OSError):
        status = os.fstat(file.fileno())
        size = status.st_size if stat.S_ISREG(status.st_mode) else 0
    if 0 < size <= max_bytes:
        return file.read()
    blocks = []
    while size <= max_bytes and (block := file.read(1 << 20)):
        blocks.append(block)
        size += len(block)
    if size > max_bytes:
        raise file_error(name, f"the file is over the limit of {max_bytes:,} bytes; --max-size raises it")
    return b"".join(blocks)


def write_file(path: str, content: bytes | Iterable[bytes]) -> None:
    """Write through a temporary file, so that an error or Ctrl-C leaves what was there."""
    chunks = [content] if isinstance(content, bytes) else content
    try:
        if path.startswith(_OPEN_STREAMS) or (os.path.exists(path) and not os.path.isfile(path)):
            # A device, a pipe or a stream that the shell has opened cannot be replaced, only written to.
            with open(path, "ab" if os.path.isfile(path) else "wb") as device:
                device.writelines(chunks)
        else:
            _replace(os.path.realpath(path), chunks)
    except BrokenPipeError:
        raise
    except OSError as error:
        cause = "it is a folder" if os.path.isdir(path) else error.strerror
        raise file_error(path, f"cannot write the file: {cause}") from None


def _replace(path: str, chunks: Iterable[bytes]) -> None:
    exists = os.path.exists(path)
    if exists and not os.access(path, os.W_OK):
        raise PermissionError(0, "it is read-only")
    folder = os.path.dirname(path)
    if not os.path.lexists(folder):
        os.makedirs(folder, exist_ok=True)
    temporary = os.path.join(folder, f".gamebatch-{os.urandom(6).hex()}.tmp")
    try:
        with open(temporary, "xb", buffering=1 << 18) as file:
            file.writelines(chunks)
        if exists:
            os.chmod(temporary, stat.S_IMODE(os.stat(path).st_mode))
        os.replace(temporary, path)
    except BaseException:
        with suppress(OSError):
            os.unlink(temporary)
        raise


def make_folder(path: str) -> None:
    try:
        os.makedirs(path, exist_ok=True)
    except OSError as error:
        raise file_error(path, f"cannot make the folder: {error.strerror}") from None


def refuse_to_overwrite(targets: Iterable[str | None], inputs: Iterable[str]) -> None:
    existing = {_identity(target): target for target in targets if target and os.path.isfile(target)}
    for source in inputs if existing else ():
        with suppress(OSError):
            if target := existing.get(_identity(sys.stdin.fileno() if source == "-" else source)):
                raise file_error(target, "this is an input file, and is never overwritten")


def _identity(file: str | int) -> object:
    status = os.stat(file)
    # Some network drives number no files.
    return (status.st_dev, status.st_ino) if status.st_ino else os.path.realpath(str(file))


def is_json_file(name: str) -> bool:
    """Hidden files are left out: editors and macOS leave them beside the real ones."""
    return name.lower().endswith(".json") and not name.startswith(".")


def json_files(folder: str) -> list[str]:
    """The JSON files in and below `folder`, as sorted relative paths with forward slashes."""

    def refuse(error: OSError) -> None:
        raise file_error(str(error.filename), f"cannot read the folder: {error.strerror}")

    found = []
    visited = set()
    for parent, folders, files in os.walk(folder, onerror=refuse, followlinks=True):
        visited.add(os.path.realpath(parent))
        folders[:] = [
            name
            for name in folders
            if not name.startswith(".") and os.path.realpath(os.path.join(parent, name)) not in visited
        ]
        found += [os.path.relpath(os.path.join(parent, name), folder) for name in filter(is_json_file, files)]
    return sorted(path.replace(os.sep, "/") for path in found)


def scenario_files(given: str) -> dict[str, str]:
    """A file, or a folder's JSON files with each suite standing for its inputs: each path, with its name."""
    if not os.path.isdir(given):
        return {given: "stdin" if given == "-" else os.path.basename(given)}
    if os.path.isdir(os.path.join(given, "input")):
        given = os.path.join(given, "input")
        found = {relative: relative for relative in json_files(given)}
    else:
        found = {relative: name for relative in json_files(given) if (name := _case_name(given, relative))}
    if not found:
        raise file_error(given, "the folder has no .json file")
    return {os.path.join(given, relative): name for relative, name in found.items()}


def _case_name(folder: str, relative: str) -> str | None:
    """The name that `check` gives a suite's input. A suite's other files have none."""
    parts = relative.split("/")
    for depth in range(1, len(parts)):
        if os.path.isdir(os.path.join(folder, *parts[:depth], "input")):
            return "/".join(parts[:depth] + parts[depth + 1 :]) if parts[depth] == "input" else None
    return relative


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
