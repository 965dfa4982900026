"""Bots as the command line names them."""

import os
import re
import shutil
import sys
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from gamebatch.documents.errors import file_error
from gamebatch.documents.text import Json, printable, suggestion
from gamebatch.kit.bots import Bot
from gamebatch.kit.contest import Contest
from gamebatch.kit.game import Game
from gamebatch.kit.parts import has_part
from gamebatch.system.files import read_bytes
from gamebatch.system.processes import split_command
from gamebatch.tools.arena.belongings import JAVASCRIPT, code_checksums
from gamebatch.tools.arena.cells import Cell
from gamebatch.tools.arena.external import ExternalBot, Limits

_HOST = os.path.join(os.path.dirname(os.path.abspath(__file__)), "python_host.py")


class Entrant(NamedTuple):
    name: str
    # "built-in", "python", "hosted" (by the contest) or "program".
    kind: str
    words: tuple[str, ...]

    def create(self, contest: Contest[Any, Any], limits: Limits, cell: Cell | None = None) -> Bot[Any]:
        if self.kind == "built-in":
            return contest.bots()[self.words[0]]()
        if self.kind == "hosted":
            return ExternalBot(_host(self.words[0], contest) or self.words, limits, cell)
        python = (sys.executable, "-P", _HOST, os.path.abspath(self.words[0]))
        return ExternalBot(python if self.kind == "python" else self.words, limits, cell)

    def paths(self) -> dict[str, str]:
        """The absolute path of each word that is one of its files."""
        if self.kind == "built-in":
            return {}
        # An interpreter given by its absolute path is installed, like any other, and is not the bot's own.
        is_installed = len(self.words) > 1 and os.path.isabs(self.words[0])
        words = self.words[1:] if is_installed else self.words
        return {word: os.path.abspath(word) for word in words if os.path.isfile(word)}

    def identity(self) -> dict[str, Json]:
        """What must stay the same for a tournament to resume."""
        words = [os.path.basename(word) if os.path.isfile(word) else word for word in self.words]
        return {
            "name": self.name,
            "kind": self.kind,
            "command": list(map(printable, words)),
            "files": code_checksums(self.paths().values()),
        }


def entrants(specs: Iterable[str], contest: Contest[Any, Any]) -> tuple[Entrant, ...]:
    """The bots that the command line names. A name that is used again gets a number."""
    found: dict[str, Entrant] = {}
    for spec in specs:
        entrant = _entrant(spec, contest)
        name, copy = entrant.name, 1
        while name in found:
            copy += 1
            name = f"{entrant.name}#{copy}"
        found[name] = entrant._replace(name=name)
    return tuple(found.values())


def caveats(entered: Iterable[Entrant], contest: Contest[Any, Any]) -> list[str]:
    """What the game's missing parts mean for these bots."""
    found = []
    for entrant in entered:
        if entrant.kind == "built-in":
            if caveat := entrant.create(contest, Limits()).caveat:
                found.append(f"{entrant.name} {caveat}")
        elif not has_part(contest.game, Game.view):
            found.append(f"{entrant.name} gets null as its view, since the game has none; define Game.view")
    return found


def is_folder(spec: str, contest: Contest[Any, Any]) -> bool:
    """A built-in bot, or a program on the PATH, comes before a folder of the same name."""
    return os.path.isdir(spec) and spec not in contest.bots() and not shutil.which(spec)


def _host(file: str, contest: Contest[Any, Any]) -> Sequence[str] | None:
    return contest.host(os.path.abspath(file), read_bytes(file))


def _require_installed(program: str, spec: str) -> None:
    if not shutil.which(program):
        needed = "Node.js (nodejs.org)" if program == "node" else program
        raise file_error(spec, f"this bot needs {needed}, but {program} is not on the PATH")


def _entrant(spec: str, contest: Contest[Any, Any]) -> Entrant:
    if is_folder(spec, contest):
        raise file_error(spec, "this is a folder, but one bot is needed here; name a file in it")
    built_in = contest.bots()
    labelled = None if os.path.isfile(spec) else re.fullmatch(r"([\w.-]+)=(.+)", spec, re.DOTALL)
    if labelled:
        return _entrant(labelled[2], contest)._replace(name=labelled[1])
    if spec in built_in:
        return Entrant(spec, "built-in", (spec,))
    words = [spec] if os.path.isfile(spec) else split_command(spec, "bot")
    script = next((word for word in reversed(words) if os.path.isfile(word)), words[0])
    name = printable(os.path.splitext(os.path.basename(script))[0])
    if len(words) == 1 and os.path.isfile(script):
        if host := _host(script, contest):
            _require_installed(host[0], script)
            return Entrant(name, "hosted", (script,))
        if script.lower().endswith(".py"):
            return Entrant(name, "python", (script,))
        words = [os.path.join(".", script)]
        if script.lower().endswith(JAVASCRIPT):
            _require_installed("node", script)
            words.insert(0, "node")
    if not shutil.which(words[0]):
        hint = suggestion(spec, built_in) if len(words) == 1 else ""
        raise file_error(
            spec, f"{printable(words[0])} is no built-in bot, Python file or program that can be run{hint}"
        )
    return Entrant(name, "program", tuple(words))
