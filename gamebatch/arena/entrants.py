"""Bots as the command line names them, and as they travel to other machines."""

import ast
import os
import re
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from hashlib import sha256
from typing import NamedTuple

from gamebatch.arena.builtin import BUILT_IN
from gamebatch.arena.external import ExternalBot, Limits
from gamebatch.arena.players import Bot
from gamebatch.documents.errors import file_error
from gamebatch.documents.files import read_bytes, write_file
from gamebatch.documents.processes import split_command
from gamebatch.documents.text import Json, printable, suggestion

_HOST = os.path.join(os.path.dirname(os.path.abspath(__file__)), "python_host.py")
_SCRIPTS = (".js", ".mjs", ".cjs")


class Entrant(NamedTuple):
    name: str
    # "built-in", "python" or "program".
    kind: str
    words: tuple[str, ...]

    def create(self, limits: Limits) -> Bot:
        if self.kind == "built-in":
            return BUILT_IN[self.words[0]]()
        python = (sys.executable, "-P", _HOST, os.path.abspath(self.words[0]))
        return ExternalBot(python if self.kind == "python" else self.words, limits)

    def files(self) -> dict[str, bytes]:
        """The files that its command names, and the modules beside a Python bot that it imports."""
        if self.kind == "built-in":
            return {}
        # A program given by an absolute path is installed, like any other, rather than shipped.
        named = self.words[self.kind == "program" and os.path.isabs(self.words[0]) and len(self.words) > 1 :]
        found = {word: read_bytes(word) for word in named if os.path.isfile(word)}
        waiting = [path for path in found if path.endswith(".py")]
        while waiting:
            path = waiting.pop()
            for sibling in _imported_siblings(path, found[path]):
                if sibling not in found:
                    found[sibling] = read_bytes(sibling)
                    waiting.append(sibling)
        return found

    def identity(self) -> dict[str, Json]:
        checksums = sorted(sha256(content).hexdigest() for content in self.files().values())
        words = [os.path.basename(word) if os.path.isfile(word) else word for word in self.words]
        return {
            "name": self.name,
            "kind": self.kind,
            "command": list(map(printable, words)),
            "files": checksums,
        }

    def unpacked(self, files: dict[str, bytes], folder: str) -> "Entrant":
        """The same bot, from copies of its files in `folder`. Files that were side by side still are."""
        copies = {}
        for path, content in files.items():
            parent, name = os.path.split(path.replace("\\", "/"))
            copies[path] = os.path.join(folder, sha256(os.fsencode(parent)).hexdigest()[:8], name)
            write_file(copies[path], content)
            os.chmod(copies[path], 0o700)
        return self._replace(words=tuple(copies.get(word, word) for word in self.words))


def _imported_siblings(path: str, source: bytes) -> Iterator[str]:
    with suppress(SyntaxError, ValueError):
        for node in ast.walk(ast.parse(source)):
            modules = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            for module in [node.module or ""] if isinstance(node, ast.ImportFrom) else modules:
                if os.path.isfile(sibling := os.path.join(os.path.dirname(path), f"{module}.py")):
                    yield sibling


def entrants(specs: Iterable[str]) -> tuple[Entrant, ...]:
    found: dict[str, Entrant] = {}
    for entrant in map(_entrant, specs):
        name, copy = entrant.name, 1
        while name in found:
            name = f"{entrant.name}#{(copy := copy + 1)}"
        found[name] = entrant._replace(name=name)
    return tuple(found.values())


def _entrant(spec: str) -> Entrant:
    labelled = None if os.path.isfile(spec) else re.fullmatch(r"([\w.-]+)=(.+)", spec, re.DOTALL)
    if labelled:
        return _entrant(labelled[2])._replace(name=labelled[1])
    if spec in BUILT_IN:
        return Entrant(spec, "built-in", (spec,))
    words = [spec] if os.path.isfile(spec) else split_command(spec, "bot")
    script = next((word for word in reversed(words) if os.path.isfile(word)), words[0])
    name = printable(os.path.splitext(os.path.basename(script))[0])
    if len(words) == 1 and os.path.isfile(script):
        if script.lower().endswith(".py"):
            return Entrant(name, "python", (script,))
        words = (
            ["node", os.path.join(".", script)]
            if script.lower().endswith(_SCRIPTS)
            else [os.path.join(".", script)]
        )
    if not shutil.which(words[0]):
        hint = suggestion(spec, BUILT_IN) if len(words) == 1 else ""
        raise file_error(
            spec, f"{printable(words[0])} is no built-in bot, Python file or program that can be run{hint}"
        )
    return Entrant(name, "program", tuple(words))
