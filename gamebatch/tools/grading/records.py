"""The folder of a class's grades. It keeps a record of each submission, from which a rerun goes on."""

import hashlib
import os
import shutil
from collections.abc import Iterable
from typing import NamedTuple

import orjson

from gamebatch.documents.errors import file_error
from gamebatch.documents.text import printable
from gamebatch.system.files import make_folder, write_file
from gamebatch.tools.grading.marks import Grade
from gamebatch.tools.grading.submissions import is_inside

FEEDBACK = "feedback"
_FORMAT_VERSION = 1
_RECORDS = ".gamebatch-grades"


class Record(NamedTuple):
    # A hash of the submission and the way it is run, or "" if it is to be graded again.
    key: str
    # The key of each mark's test.
    tests: list[str]
    grade: Grade


class Records(NamedTuple):
    out: str

    def check(self, inputs: Iterable[str]) -> None:
        """Raise ScenarioError unless the folder is ours to write in."""
        for folder in inputs:
            if is_inside(self.out, folder) or is_inside(folder, self.out):
                raise file_error(self.out, f"--out must lie apart from {printable(folder)}, which is read")
        if os.path.lexists(self.out) and not os.path.isdir(os.path.join(self.out, _RECORDS)):
            if not os.path.isdir(self.out):
                raise file_error(self.out, "this is a file, and --out takes a folder's name")
            if any(not name.startswith(".") for name in os.listdir(self.out)):
                raise file_error(self.out, "this folder holds files that grade did not write; give a new one")

    def begin(self, names: Iterable[str]) -> list[str]:
        """Make the folder, and forget all submissions but these. Gives the names of those forgotten."""
        home = os.path.join(self.out, _RECORDS)
        make_folder(home)
        wanted = set(map(self._path, names))
        removed = []
        for path in sorted({os.path.join(home, name) for name in os.listdir(home)} - wanted):
            record = _read(path)
            if record and os.path.basename(name := record.grade.submission) == name and name.strip("."):
                shutil.rmtree(self.feedback_folder(name), ignore_errors=True)
                removed.append(name)
            os.remove(path)
        return removed

    def feedback_folder(self, name: str) -> str:
        return os.path.join(self.out, FEEDBACK, name)

    def load(self, name: str) -> Record | None:
        return _read(self._path(name))

    def save(self, record: Record) -> None:
        stored = {"formatVersion": _FORMAT_VERSION, **record._asdict(), "grade": record.grade.to_json()}
        write_file(self._path(record.grade.submission), orjson.dumps(stored))

    def grade(self, name: str) -> Grade:
        if record := self.load(name):
            return record.grade
        raise file_error(self._path(name), "this record was lost while grading; run the command again")

    def _path(self, name: str) -> str:
        return os.path.join(self.out, _RECORDS, f"{hashlib.sha256(name.encode()).hexdigest()[:32]}.json")


def _read(path: str) -> Record | None:
    """None for a record that is missing, damaged or of another version: its submission is graded again."""
    try:
        with open(path, "rb") as file:
            stored = orjson.loads(file.read())
        if stored["formatVersion"] == _FORMAT_VERSION:
            return Record(stored["key"], stored["tests"], Grade.from_json(stored["grade"]))
    except (OSError, ValueError, KeyError, TypeError):
        pass
    return None
