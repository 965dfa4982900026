"""The files that a bot is made of, as far as reading its source can tell."""

import ast
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from glob import escape, glob

from gamebatch.system.files import read_bytes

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
        for path in (
            os.path.join(folder, name + ending) for ending in ("", ".js")[: 1 + name.startswith(".")]
        ):
            if os.path.isfile(path) and os.path.getsize(path) <= _LARGEST_DATA_BYTES:
                yield path
