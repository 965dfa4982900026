"""The files that a bot or a game is made of, as far as reading its source can tell, and copies of them."""

import ast
import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from glob import escape, glob
from hashlib import sha256

from gamebatch.system.files import read_bytes, write_file

JAVASCRIPT = (".js", ".mjs", ".cjs")
SOURCES = (".py", *JAVASCRIPT)
_LARGEST_DATA_BYTES = 16 << 20


def belongings(named: Iterable[str]) -> dict[str, bytes]:
    """By absolute path: these files, the modules beside them that they import, and files that they name."""
    found: dict[str, bytes] = {}
    waiting = [(path, os.path.dirname(path)) for path in map(os.path.abspath, named)]
    while waiting:
        path, root = waiting.pop()
        if path not in found:
            found[path] = read_bytes(path)
            if path.endswith(SOURCES):
                others = [*_imported(found[path], root), *_quoted(found[path], os.path.dirname(path))]
                waiting += [(os.path.abspath(other), root) for other in others]
    return found


def code_checksums(named: Collection[str]) -> list[str]:
    """The checksums of these files and the code that they use. Data files, which may change, are left out."""
    files = belongings(named)
    code = (content for path, content in files.items() if path in named or path.endswith(SOURCES))
    return sorted(sha256(content).hexdigest() for content in code)


def copy_path(path: str, folder: str) -> str:
    """Where `write_copies` puts a file, which may come from another operating system."""
    return os.path.join(folder, *filter(None, re.split(r"[/\\:]", path)))


def write_copies(files: Mapping[str, bytes], folder: str) -> None:
    """Write files into `folder`, so that they lie to each other as the originals do."""
    for path, content in files.items():
        write_file(copy_path(path, folder), content)
        os.chmod(copy_path(path, folder), 0o700)


def _imported(source: bytes, root: str) -> Iterator[str]:
    with suppress(SyntaxError, ValueError):
        for node in ast.walk(ast.parse(source)):
            modules = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            for module in [node.module] if isinstance(node, ast.ImportFrom) and node.module else modules:
                if (name := module.partition(".")[0]) != "gamebatch":
                    stem = escape(os.path.join(root, name))
                    yield from glob(f"{stem}.py") + glob(os.path.join(stem, "**", "*.py"), recursive=True)


def _quoted(source: bytes, folder: str) -> Iterator[str]:
    for name in re.findall(r"""(?<=["'])[\w.][\w./-]{0,200}(?=["'])""", source.decode(errors="replace")):
        # JavaScript may leave out the ending of a relative import.
        for ending in ("", ".js") if name.startswith(".") else ("",):
            path = os.path.join(folder, name + ending)
            if os.path.isfile(path) and os.path.getsize(path) <= _LARGEST_DATA_BYTES:
                yield path
