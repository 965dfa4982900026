"""Sending the files of bots and of a user's game to a cluster's worker, and playing there."""

import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from gamebatch._version import __version__
from gamebatch.documents.errors import ScenarioError, file_error
from gamebatch.system.processes import exit_text
from gamebatch.tools.arena.belongings import belongings, copy_path, write_copies
from gamebatch.tools.arena.matches import Fixture, Played, play_here


class Parcel(NamedTuple):
    """A fixture on its way to another machine."""

    fixture: Fixture
    # For each entrant, the absolute path of each word that is a file.
    paths: list[dict[str, str]]
    # By absolute path.
    files: dict[str, bytes]

    @property
    def has_game_code(self) -> bool:
        return any(each in self.files for each in (self.fixture.rules, *self.fixture.code))

    def unpack(self, folder: str) -> Fixture:
        """The same fixture, from copies of the files in `folder`."""
        write_copies(self.files, folder)
        entrants = []
        for entrant, paths in zip(self.fixture.entrants, self.paths, strict=True):
            words = (copy_path(paths[word], folder) if word in paths else word for word in entrant.words)
            entrants.append(entrant._replace(words=tuple(words)))
        rules, *code = (
            copy_path(each, folder) if each in self.files else each
            for each in (self.fixture.rules, *self.fixture.code)
        )
        return self.fixture._replace(entrants=tuple(entrants), rules=rules, code=tuple(code))


def pack(fixture: Fixture) -> Parcel:
    paths = [entrant.paths() for entrant in fixture.entrants]
    files = belongings([each for each in (fixture.rules, *fixture.code) if os.path.isabs(each)])
    for own in paths:
        files |= belongings(own.values())
    return Parcel(fixture, paths, files)


def play_on_worker(parcel: Parcel, numbers: Sequence[int]) -> list[Played]:
    """A cluster's worker outlives the run, so nothing is left on it after a batch."""
    if parcel.fixture.version != __version__:
        cause = f"a worker has gamebatch {__version__}, and this is {parcel.fixture.version}"
        raise file_error("--scheduler", cause)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        fixture = parcel.unpack(folder)
        if not parcel.has_game_code:
            return list(play_here(fixture, numbers))
        # Python cannot unload the game's modules, and the next run may bring edited ones.
        result = _play_in_new_process(fixture, numbers, Path(folder, "batch.pickle"))
    if isinstance(result, ScenarioError):
        originals = {copy_path(path, folder): path for path in parcel.files}
        raise ScenarioError(
            each._replace(file=originals.get(each.file, each.file)) for each in result.diagnostics
        )
    return result


def _play_in_new_process(
    fixture: Fixture, numbers: Sequence[int], file: Path
) -> list[Played] | ScenarioError:
    file.write_bytes(pickle.dumps((fixture, numbers)))
    code = subprocess.call([sys.executable, "-P", "-m", __name__, str(file)], stdin=subprocess.DEVNULL)
    if code:
        return file_error("--scheduler", f"the game's process on a worker {exit_text(code)}")
    result: list[Played] | ScenarioError = pickle.loads(file.read_bytes())
    return result


def _play_batch(file: Path) -> None:
    """Replace the batch in this file with its games, or with the error that stopped them."""
    fixture, numbers = pickle.loads(file.read_bytes())
    try:
        file.write_bytes(pickle.dumps(list(play_here(fixture, numbers))))
    except ScenarioError as error:
        file.write_bytes(pickle.dumps(error))


if __name__ == "__main__":
    _play_batch(Path(sys.argv[1]))
