"""Each bot's sandbox: it reads the folder that it lies in, less all there that is not its own."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from typing import NamedTuple

from gamebatch.system.folders import is_inside
from gamebatch.system.programs import scratch_folder
from gamebatch.system.sandbox import Sandbox, mechanism, own_paths
from gamebatch.tools.arena.belongings import belongings, copy_path, write_copies

# What marks a tournament's folder, a class's grades and a suite.
_RESULTS = ("tournament.json", ".gamebatch-grades", "ref")


class Cell(NamedTuple):
    sandbox: Sandbox
    # The bot's own files, as far as its source tells.
    files: tuple[str, ...]

    def prepared(self, words: Sequence[str], stack: ExitStack) -> tuple[Sequence[str], Sandbox, str | None]:
        """The command, the sandbox and the working folder for one process, which lasts as long as `stack`."""
        if mechanism() != "user":
            return words, self.sandbox, None
        # A file's mode cannot open it to one bot and close it to the next, so each gets copies.
        folder = stack.enter_context(scratch_folder())
        write_copies(
            {path: content for path, content in belongings(self.files).items() if path in self.files}, folder
        )
        os.makedirs(working := copy_path(os.getcwd(), folder), exist_ok=True)
        paths = {word: os.path.abspath(word) for word in words}
        words = [copy_path(paths[word], folder) if paths[word] in self.files else word for word in words]
        return words, self.sandbox.closing(self.files).writing(folder), working


def cells(commands: Sequence[Sequence[str]], scripts: Sequence[Sequence[str]], base: Sandbox) -> list[Cell]:
    """A cell for each bot, from its words and the absolute paths of the files among them."""
    used = [set(belongings(each)) for each in scripts]
    opened = [own_paths(words) if words else [] for words in commands]
    found = []
    for mine, own, paths in zip(scripts, used, opened, strict=True):
        folders = list(filter(os.path.isdir, paths))
        others = {path for each in scripts for path in each}.difference(mine)
        others |= {path for each in used for path in each} - own
        others |= {path for each in opened for path in each if _is_below(path, folders)} - set(paths) - own
        others |= {path for folder in folders for path in _private_entries(folder)}
        allowed = {path for path in others if any(is_inside(path, each) for each in base.readable)}
        sandbox = base.closing(others - allowed)
        # Its source can name any file, so that alone opens nothing beyond its folder.
        homes = [os.path.dirname(path) for path in mine]
        beside = [path for path in own if _is_below(path, homes) and not _is_hidden(path, homes)]
        files = [
            *mine,
            *(path for path in beside if not any(is_inside(path, each) for each in sandbox.closed)),
        ]
        found.append(Cell(sandbox.opening([*paths, *files]), tuple(files)))
    return found


def _is_below(path: str, folders: Sequence[str]) -> bool:
    return any(is_inside(path, folder) and not is_inside(folder, path) for folder in folders)


def _is_hidden(path: str, homes: Sequence[str]) -> bool:
    return all(f"{os.sep}." in os.sep + os.path.relpath(path, home) for home in homes)


def _private_entries(folder: str) -> Iterator[str]:
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            is_results = any(os.path.exists(os.path.join(entry.path, mark)) for mark in _RESULTS)
            is_cache = entry.name.startswith(".") or entry.name == "__pycache__"
            is_venv = os.path.exists(os.path.join(entry.path, "pyvenv.cfg"))
            if (is_results or is_cache) and not is_venv and not entry.is_symlink():
                yield entry.path
