"""Reading files within a limit, and replacing them whole or not at all. No input is ever written."""

import hashlib
import os
import stat
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

from gamebatch.documents.document import Document, decode
from gamebatch.documents.errors import ScenarioError, file_error
from gamebatch.documents.text import printable

# The default limit of a file that is held whole.
MAX_BYTES = 1 << 30
_OPEN_STREAMS = ("/dev/stdout", "/dev/stderr", "/dev/fd/")
_RETRY_SECONDS = (0.01, 0.03, 0.1, 0.3, 0.6, 1.0)
_STDIN = "<stdin>"
PACKAGE_FOLDER = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))

# The files that this command has read or will read, with the names that it knows each by.
_inputs: dict[object, set[str]] = {}


def load(path: str, max_bytes: int | None = None) -> Document:
    """Read a JSON file, or standard input for "-"."""
    return decode(name_of(path), read_bytes(path, max_bytes))


def shipped_path(installed: str, in_checkout: str) -> str:
    """Where a file or folder is that an install keeps inside the package, and a checkout beside it."""
    path = os.path.join(PACKAGE_FOLDER, installed)
    return path if os.path.exists(path) else os.path.join(os.path.dirname(PACKAGE_FOLDER), in_checkout)


def name_of(path: str) -> str:
    return _STDIN if path == "-" else path


def read_bytes(path: str, max_bytes: int | None = None) -> bytes:
    limit = MAX_BYTES if max_bytes is None else max_bytes
    with opened(path) as file:
        return read_within(file, name_of(path), limit)


@contextmanager
def opened(path: str) -> Iterator[BinaryIO]:
    try:
        if path == "-":
            _protect_stdin()
            yield sys.stdin.buffer
        else:
            protect([path])
            with open(path, "rb") as file:
                yield file
    except OSError as error:
        cause = "it is a folder" if os.path.isdir(path) else error.strerror
        raise file_error(path, f"cannot read the file: {cause}") from None


def _protect_stdin() -> None:
    with suppress(OSError):
        if identity := _identity(sys.stdin.fileno()):
            _inputs.setdefault(identity, set()).add(_STDIN)


def size_of(file: BinaryIO) -> int:
    """0 for anything but a regular file."""
    with suppress(OSError):
        status = os.fstat(file.fileno())
        if stat.S_ISREG(status.st_mode):
            return status.st_size
    return 0


def read_within(file: BinaryIO, name: str, max_bytes: int) -> bytes:
    size = size_of(file)
    if size > max_bytes:
        raise too_large(name, max_bytes)
    return file.read() if size else b"".join(blocks_within(file, name, max_bytes))


def blocks_within(file: BinaryIO, name: str, max_bytes: int, already_read: int = 0) -> Iterator[bytes]:
    size = already_read
    while block := file.read(1 << 20):
        size += len(block)
        if size > max_bytes:
            raise too_large(name, max_bytes)
        yield block


def too_large(name: str, max_bytes: int) -> ScenarioError:
    return file_error(name, f"the file is over the limit of {max_bytes:,} bytes; --max-size raises it")


def protect(paths: Iterable[str]) -> None:
    """Keep these files from being written, as every file that has been read already is."""
    for path in paths:
        if identity := _identity(path):
            _inputs.setdefault(identity, set()).add(os.path.abspath(path))


def forget_inputs() -> None:
    _inputs.clear()


def check_target(path: str | None, replaces_input: bool = False) -> None:
    """Raise the error that `write_file` would, so that a command can stop before it does any work.

    With `replaces_input` the file may have been read, but by no other name.
    """
    if path is None or path == "-":
        return
    if os.path.basename(path) in ("", ".", "..") or os.path.isdir(path):
        cause = "this names a folder, not a file; -o takes a file's name, and --out a folder's"
        raise file_error(path, cause)
    # "missing/../a.json" names no file as it stands, yet a.json is what would be written.
    identity = _identity(os.path.realpath(path))
    # A file that has been deleted since may have passed its number on.
    names = {name for name in _inputs.get(identity, ()) if name == _STDIN or _identity(name) == identity}
    others = sorted(names - {os.path.abspath(path)})
    if others:
        raise file_error(path, f"this is the input file {printable(others[0])}, and is never overwritten")
    if names and not replaces_input:
        raise file_error(path, "this is an input file, and is never overwritten")


def _identity(file: str | int) -> object:
    """What all names of one regular file share, or None if there is no such file."""
    try:
        status = os.stat(file)
    except (OSError, ValueError):
        return None
    if not stat.S_ISREG(status.st_mode):
        return None
    # Some network drives number no files.
    return (status.st_dev, status.st_ino) if status.st_ino else os.path.realpath(str(file))


def write_file(path: str, content: bytes | Iterable[bytes], replaces_input: bool = False) -> None:
    """Write through a temporary file, so that an error or Ctrl-C leaves what was there."""
    check_target(path, replaces_input)
    chunks = [content] if isinstance(content, bytes) else content
    try:
        if is_stream(path):
            with open(path, "ab" if os.path.isfile(path) else "wb") as device:
                device.writelines(chunks)
        else:
            with replacing(path) as draft, open(draft, "wb", buffering=1 << 18) as file:
                file.writelines(chunks)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise file_error(path, f"cannot write the file: {error.strerror}") from None


def is_stream(path: str) -> bool:
    """A device, a pipe or a stream that the shell has opened cannot be replaced, only written to."""
    return path.startswith(_OPEN_STREAMS) or (os.path.exists(path) and not os.path.isfile(path))


@contextmanager
def replacing(path: str) -> Iterator[str]:
    """A new, empty file, which takes the place of `path` unless the block raises."""
    path = os.path.realpath(path)
    exists = os.path.exists(path)
    if exists and not os.access(path, os.W_OK):
        raise PermissionError(0, "it is read-only")
    folder = os.path.dirname(path)
    if not os.path.lexists(folder):
        os.makedirs(folder, exist_ok=True)
    temporary = os.path.join(folder, f".gamebatch-{os.urandom(6).hex()}.tmp")
    try:
        open(temporary, "xb").close()
        yield temporary
        if exists:
            os.chmod(temporary, stat.S_IMODE(os.stat(path).st_mode))
        _rename(temporary, path)
    except BaseException:
        with suppress(OSError):
            os.unlink(temporary)
        raise


def _rename(source: str, target: str) -> None:
    """On Windows a virus scanner or an indexer holds a new file for a moment, so a refusal is tried again."""
    for seconds in _RETRY_SECONDS:
        try:
            os.replace(source, target)
            return
        except PermissionError:
            time.sleep(seconds)
    os.replace(source, target)


def digest(path: str | os.PathLike[str]) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def make_folder(path: str) -> None:
    try:
        os.makedirs(path, exist_ok=True)
    except OSError as error:
        raise file_error(path, f"cannot make the folder: {error.strerror}") from None
