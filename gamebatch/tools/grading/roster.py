"""A class's roster: Moodle's grading worksheet in any language, or a plain list of ids and names."""

import re
from typing import NamedTuple

from gamebatch.documents.errors import file_error
from gamebatch.documents.text import show
from gamebatch.tools.grading.tables import Row, Table, key_of, number_in, read_table

# Such as "Participant 7001", where the word is in the teacher's language.
_IDENTIFIER = re.compile(r"\D*[^\d\s]\s*([0-9]+)\D*")
_TIME_OR_NONE = re.compile(r"-|.*\d{4}.*\d ?[:.h时時] ?\d\d.*|.*\d:\d\d.*\d{4}.*")
_MAXIMUM_IF_BLIND = 3


class Student(NamedTuple):
    id: str
    name: str
    row: Row


class Worksheet(NamedTuple):
    """Where a worksheet's columns are. Their headers are translated, so they are known by their cells."""

    grade: int
    maximum: int
    # None if the assignment takes no comments.
    comments: int | None


class Roster(NamedTuple):
    table: Table
    students: list[Student]
    # The column of the time of submission, if there is one.
    time: int | None
    worksheet: Worksheet | None

    def time_of(self, student: Student) -> str:
        """As it is written, or "" for none."""
        written = "" if self.time is None else student.row.cells[self.time].strip()
        return "" if written == "-" else written


def read_roster(path: str) -> Roster:
    table = read_table(path)
    if not table.rows:
        raise file_error(path, "the roster has no students")
    is_list = table.column("id") is not None and table.column("name") is not None
    roster = _plain_list(table) if is_list else _worksheet(table)
    lines: dict[str, int] = {}
    for student in roster.students:
        if not student.id:
            raise table.error(student.row.line, "this student has no id")
        if (first := lines.setdefault(key_of(student.id), student.row.line)) != student.row.line:
            raise table.error(student.row.line, f"the id {show(student.id)} is on line {first} too")
    return roster


def _plain_list(table: Table) -> Roster:
    id_at, name_at = table.columns("id", "name")
    students = [Student(row.cells[id_at].strip(), row.cells[name_at].strip(), row) for row in table.rows]
    return Roster(table, students, table.column("submitted"), None)


def _worksheet(table: Table) -> Roster:
    columns = [[row.cells[at].strip() for row in table.rows] for at in range(len(table.header))]
    # The grades may all be equal too, but they come first.
    maxima = [
        at for at, cells in enumerate(columns) if at > 2 and len(set(cells)) == 1 and number_in(cells[0])
    ]
    # A time that cannot be read must not hide its column, or the other one would be taken for it.
    times = [
        at for at, cells in enumerate(columns) if 2 * sum(map(_is_a_time, cells)) >= len(cells) and at > 2
    ]
    # Due dates may come before those of the submission and of the grade.
    times = times[-2:]
    maxima = [at for at in maxima if times and at < times[0]]
    if not maxima or not _IDENTIFIER.fullmatch(columns[0][0]):
        cause = "expected Moodle's grading worksheet with a maximum grade, or the columns id and name"
        raise table.error(1, cause)
    if len(times) != 2 or table.column("last modified (grade)") == times[0]:
        raise table.error(1, "cannot tell the two columns of times; give the worksheet as Moodle wrote it")
    # With blind marking, only the status stands between the identifier and the grade.
    students, is_blind = [], maxima[-1] == _MAXIMUM_IF_BLIND
    for row in table.rows:
        if not (identifier := _IDENTIFIER.fullmatch(row.cells[0].strip())):
            raise table.error(
                row.line, f'expected an identifier such as "Participant 7001", found {show(row.cells[0])}'
            )
        students.append(Student(identifier[1], "" if is_blind else row.cells[1].strip(), row))
    comments = times[1] + 1 if times[1] + 1 < len(columns) else None
    return Roster(table, students, times[0], Worksheet(maxima[-1] - 1, maxima[-1], comments))


def _is_a_time(cell: str) -> bool:
    return len(cell) < 100 and bool(_TIME_OR_NONE.fullmatch(cell))
