"""A tournament's folder. A line in results.jsonl is what makes a game done, and it is written last."""

import glob
import os
import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import IO

import orjson
from filelock import FileLock, Timeout

from gamebatch.documents.document import Document, indented
from gamebatch.documents.errors import Diagnostic, Place, ScenarioError, file_error
from gamebatch.documents.records import Record
from gamebatch.documents.report import Report
from gamebatch.system.files import load, make_folder, read_bytes, write_file
from gamebatch.tools.arena.matches import Played
from gamebatch.tools.arena.records import GameRecord, record_shape
from gamebatch.tools.arena.settings import Settings, migrated, resumed_settings

_SETTINGS = "tournament.json"
_OURS = ("results.jsonl", "leaderboard.json", "index.html", "input", "ref", "replays", "packs")


def game_name(number: int) -> str:
    return f"game_{number:06}"


class Store:
    def __init__(self, folder: str, settings: Settings, results: IO[bytes]) -> None:
        self.folder = folder
        self.settings = settings
        self._players: int = settings.get("players", 2)
        self._results = results
        self._path = os.path.join(folder, "results.jsonl")

    def finished(self, names: list[str], total: int) -> Iterator[GameRecord]:
        """The games on record. A last line that a kill cut short is dropped."""
        shape = record_shape(names, self._players)
        with open(self._path, "rb") as file:
            for number, line in enumerate(file):
                if not line.endswith(b"\n"):
                    self._results.truncate(file.tell() - len(line))
                    return
                yield self._record(line, number, total, shape)

    def _record(self, line: bytes, number: int, total: int, shape: Record) -> GameRecord:
        cause = "this line is not JSON"
        with suppress(orjson.JSONDecodeError):
            record: GameRecord = orjson.loads(line)
            report = Report(Document(self._path, record))
            shape.read(record, (), report)
            if (
                not report.errors
                and record["game"] == number < total
                and len(set(record["bots"])) == self._players
            ):
                return {"winner": None} | record
            cause = (
                report.errors[0].message if report.errors else f"this is not game {number} of the tournament"
            )
        raise self.bad_record(number, cause)

    def bad_record(self, number: int, cause: str) -> ScenarioError:
        cause += "; delete this line and those after it to play them again"
        return ScenarioError([Diagnostic(self._path, cause, place=Place(number + 1, 1, "", 0))])

    def save_game(self, played: Played) -> None:
        name = game_name(played.record["game"])
        write_file(os.path.join(self.folder, "ref", f"ref_{name}.json"), played.reference or b"")
        write_file(os.path.join(self.folder, "input", f"{name}.json"), played.scenario or b"")

    def scenario_path(self, game: int) -> str:
        return os.path.join(self.folder, "input", f"{game_name(game)}.json")

    def saved_scenario(self, game: int) -> bytes | None:
        path = self.scenario_path(game)
        return read_bytes(path) if os.path.isfile(path) else None

    def append(self, record: GameRecord) -> None:
        line = orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE)
        try:
            while line:
                line = line[self._results.write(line) :]
        except OSError as error:
            raise file_error(self._path, f"cannot write the file: {error.strerror}") from None


def seed_for(folder: str) -> int:
    """The seed of the tournament in this folder, or else a new one that no bot can guess."""
    with (
        suppress(OSError, ValueError, LookupError, TypeError),
        open(os.path.join(folder, _SETTINGS), "rb") as file,
    ):
        if type(seed := orjson.loads(file.read())["seed"]) is int and _has_games(folder):
            return seed
    # Every JSON reader holds this many bits exactly.
    return secrets.randbits(53)


@contextmanager
def open_store(folder: str, settings: Settings) -> Iterator[Store]:
    """Start a tournament in `folder`, or take up the one with these very settings.

    A tournament that never finished a game has nothing to lose, so it gives way to one with any settings.
    """
    make_folder(folder)
    settings_path = os.path.join(folder, _SETTINGS)
    taken = next((name for name in _OURS if os.path.lexists(os.path.join(folder, name))), None)
    if taken and not os.path.exists(settings_path):
        raise file_error(
            folder, f"this folder has {taken} but no {_SETTINGS}, so it is not a tournament's; use another"
        )
    with ExitStack() as stack:
        try:
            # The system lifts the lock however the runner ends.
            stack.enter_context(FileLock(os.path.join(folder, ".lock"), timeout=0))
            if os.path.exists(settings_path):
                settings = _take_up(folder, settings)
            else:
                write_file(settings_path, indented(settings))
            results = stack.enter_context(open(os.path.join(folder, "results.jsonl"), "ab", buffering=0))
            for leftover in glob.glob(os.path.join(glob.escape(folder), "*", ".gamebatch-*.tmp")):
                os.unlink(leftover)
        except Timeout:
            raise file_error(folder, "another tournament is running in this folder") from None
        except OSError as error:
            raise file_error(folder, f"cannot use the folder: {error.strerror}") from None
        yield Store(folder, settings, results)


def _take_up(folder: str, asked: Settings) -> Settings:
    path = os.path.join(folder, _SETTINGS)
    if _has_games(folder):
        return resumed_settings(load(path), asked)
    try:
        # `load` would mark the file as an input, but here it is our own output.
        with open(path, "rb") as file:
            stored = Document(path, orjson.loads(file.read()))
    except orjson.JSONDecodeError:
        return resumed_settings(load(path), asked)
    # A file that is not ours, or is of a newer version, must not be replaced.
    migrated(stored)
    with suppress(ScenarioError):
        return resumed_settings(stored, asked)
    # A kill may have come between the first game's files and its record.
    for part in ("input", "ref", "replays"):
        for leftover in glob.glob(os.path.join(glob.escape(folder), part, f"*{game_name(0)}.*")):
            os.unlink(leftover)
    write_file(path, indented(asked))
    return asked


def _has_games(folder: str) -> bool:
    if os.path.exists(os.path.join(folder, "leaderboard.json")):
        return True
    with suppress(FileNotFoundError), open(os.path.join(folder, "results.jsonl"), "rb") as results:
        return results.readline().endswith(b"\n")
    return False
