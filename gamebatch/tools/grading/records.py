"""The folder of a class's grades. It keeps a record of each submission, from which a rerun goes on."""

import glob
import hashlib
import os
from collections.abc import Iterable
from typing import NamedTuple

import orjson

from gamebatch.documents.errors import file_error
from gamebatch.documents.text import printable
from gamebatch.migrations.grade_records import FORMAT_VERSION, upgraded
from gamebatch.system.files import make_folder, write_file
from gamebatch.system.folders import is_inside
from gamebatch.tools.grading.feedback import FEEDBACK, PAGE
from gamebatch.tools.grading.history import Change
from gamebatch.tools.grading.marks import Grade
from gamebatch.tools.grading.own_files import OwnFiles
from gamebatch.tools.grading.teachers_files import TEACHERS_FILES

_RECORDS = ".gamebatch-grades"


class Record(NamedTuple):
    # A hash of the submission and the way it is run, or "" if it is to be graded again.
    key: str
    # The key of each mark's test, and then that of the checks.
    tests: list[str]
    grade: Grade
    history: tuple[Change, ...] = ()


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
            if any(not name.startswith(".") and name not in TEACHERS_FILES for name in os.listdir(self.out)):
                raise file_error(self.out, "this folder holds files that grade did not write; give a new one")

    def begin(self) -> None:
        make_folder(os.path.join(self.out, _RECORDS))

    def earlier(self) -> dict[str, Grade]:
        """What it has a record of, by the submission's name, and without the marks."""
        home, grades = os.path.join(self.out, _RECORDS), {}
        for path in glob.glob(os.path.join(glob.escape(home), "*.json")):
            record = _read(path)
            name = record.grade.submission if record else ""
            if record and self._path(name) == path and os.path.basename(name) == name and name.strip("."):
                grades[name] = record.grade._replace(marks=(), faults=(), checks=())
        return grades

    def rename(self, old: str, new: str) -> list[str]:
        """A student's scores follow them. Gives the paths of the edited files that were kept."""
        if (record := self.load(old)) and not self.load(new):
            self.save(record._replace(grade=record.grade._replace(submission=new)))
        return self.remove(old)

    def remove(self, name: str) -> list[str]:
        """Forget a submission, with its feedback. Gives the paths of the edited files that were kept."""
        files = self.own_files(name)
        files.finish([f"{FEEDBACK}/{name}/{PAGE}"])
        os.remove(self._path(name))
        return files.kept

    def doubt(self, name: str) -> None:
        """Have it graded afresh. Its marks stand until then."""
        if record := self.load(name):
            self.save(record._replace(key=""))

    def own_files(self, name: str = "") -> OwnFiles:
        """Those of a submission's feedback, or with no name those of the whole class."""
        return OwnFiles(self.out, self._path(name).removesuffix(".json") + ".files")

    def load(self, name: str) -> Record | None:
        return _read(self._path(name))

    def save(self, record: Record) -> None:
        stored = {"formatVersion": FORMAT_VERSION, **record._asdict(), "grade": record.grade.to_json()}
        stored["history"] = list(map(list, record.history))
        write_file(self._path(record.grade.submission), orjson.dumps(stored))

    def require(self, name: str) -> Record:
        if record := self.load(name):
            return record
        raise file_error(self._path(name), "this record was lost while grading; run the command again")

    def _path(self, name: str) -> str:
        return os.path.join(self.out, _RECORDS, f"{hashlib.sha256(name.encode()).hexdigest()[:32]}.json")


def _read(path: str) -> Record | None:
    """None for a record that is missing, damaged or of another version: its submission is graded again."""
    try:
        with open(path, "rb") as file:
            stored = upgraded(orjson.loads(file.read()))
        if stored["formatVersion"] == FORMAT_VERSION:
            history = tuple(Change(*each) for each in stored["history"])
            return Record(stored["key"], stored["tests"], Grade.from_json(stored["grade"]), history)
    except (OSError, ValueError, KeyError, TypeError):
        pass
    return None
