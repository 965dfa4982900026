"""Bots as the command line names them, and as they travel to other machines."""

import os
import re
import shutil
import sys
from collections.abc import Iterable
from hashlib import sha256
from typing import NamedTuple

from gamebatch.documents.errors import file_error
from gamebatch.documents.text import Json, printable, suggestion
from gamebatch.games.gwentstone.bots.builtin import BUILT_IN
from gamebatch.system.files import write_file
from gamebatch.system.processes import split_command
from gamebatch.tools.arena.belongings import JAVASCRIPT, SOURCES, belongings
from gamebatch.tools.arena.external import ExternalBot, Limits
from gamebatch.tools.arena.players import Bot

_HOST = os.path.join(os.path.dirname(os.path.abspath(__file__)), "python_host.py")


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
        return belongings(self.paths().values())

    def paths(self) -> dict[str, str]:
        """The absolute path of each word that is one of its files."""
        # An interpreter given by its absolute path is installed, like any other, and is not the bot's own.
        is_installed = len(self.words) > 1 and os.path.isabs(self.words[0])
        words = () if self.kind == "built-in" else self.words[is_installed:]
        return {word: os.path.abspath(word) for word in words if os.path.isfile(word)}

    def identity(self) -> dict[str, Json]:
        """Data files are left out, since a bot may write to one."""
        named = self.paths().values()
        code = (content for path, content in self.files().items() if path in named or path.endswith(SOURCES))
        checksums = sorted(sha256(content).hexdigest() for content in code)
        words = [os.path.basename(word) if os.path.isfile(word) else word for word in self.words]
        return {
            "name": self.name,
            "kind": self.kind,
            "command": list(map(printable, words)),
            "files": checksums,
        }

    def packed(self) -> "Parcel":
        return Parcel(self, self.paths(), self.files())


class Parcel(NamedTuple):
    """A bot on its way to another machine."""

    entrant: Entrant
    paths: dict[str, str]
    files: dict[str, bytes]

    def unpack(self, folder: str) -> Entrant:
        """The same bot, from copies in `folder` that lie as the originals do."""

        def copy_of(path: str) -> str:
            return os.path.join(folder, *filter(None, re.split(r"[/\\:]", path)))

        for path, content in self.files.items():
            write_file(copy_of(path), content)
            os.chmod(copy_of(path), 0o700)
        words = (copy_of(self.paths[word]) if word in self.paths else word for word in self.entrant.words)
        return self.entrant._replace(words=tuple(words))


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
            if script.lower().endswith(JAVASCRIPT)
            else [os.path.join(".", script)]
        )
    if not shutil.which(words[0]):
        hint = suggestion(spec, BUILT_IN) if len(words) == 1 else ""
        raise file_error(
            spec, f"{printable(words[0])} is no built-in bot, Python file or program that can be run{hint}"
        )
    return Entrant(name, "program", tuple(words))
