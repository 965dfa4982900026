"""adjustments.csv and extensions.csv in the grades folder. They are the teacher's, and are only read."""

import os
from collections import defaultdict
from collections.abc import Iterator, Mapping

from gamebatch.documents.text import printable, show, suggestion
from gamebatch.tools.grading.tables import Row, Table, key_of, number_in, read_table
from gamebatch.tools.grading.terms import Adjustment, Terms

ADJUSTMENTS, EXTENSIONS = TEACHERS_FILES = ("adjustments.csv", "extensions.csv")
_MOST_POINTS = 1_000_000


def read_adjustments(out: str, students: Mapping[str, Terms]) -> dict[str, tuple[Adjustment, ...]]:
    """By the submission's name, as `students` is. Raises ScenarioError."""
    found: dict[str, tuple[Adjustment, ...]] = defaultdict(tuple)
    for table, row, name, (written, reason) in _rows(out, ADJUSTMENTS, students, "points", "reason"):
        # A spreadsheet would take "=85" for a formula, and save it as 85.
        is_final = key_of(written).startswith("final")
        points = number_in(key_of(written).removeprefix("final"))
        if points is None or abs(points) > _MOST_POINTS or (is_final and points < 0):
            cause = f'expected points such as 5, -2.5 or "final 85", found {show(written)}'
            raise table.error(row.line, cause)
        if reason.strip().isdigit():
            raise table.error(row.line, f"put {written},{reason.strip()} in double quotes, or give a reason")
        if is_final and any(each.is_final for each in found[name]):
            raise table.error(row.line, f"the final score of {printable(name)} is set twice")
        found[name] += (Adjustment(points, is_final, " ".join(reason.split())),)
    return found


def read_extensions(out: str, students: Mapping[str, Terms]) -> dict[str, float]:
    """The days by which each student's deadline is later. Raises ScenarioError."""
    found: dict[str, float] = {}
    for table, row, name, (written,) in _rows(out, EXTENSIONS, students, "days"):
        if (days := number_in(written)) is None or days < 0:
            raise table.error(row.line, f"expected a number of days, found {show(written)}")
        if name in found:
            raise table.error(row.line, f"{printable(name)} has two extensions")
        found[name] = days
    return found


def _rows(
    out: str, file: str, students: Mapping[str, Terms], *columns: str
) -> Iterator[tuple[Table, Row, str, list[str]]]:
    """Each row with the submission that it names, and its cells in these columns."""
    if not os.path.lexists(path := os.path.join(out, file)) or not (table := read_table(path)).header:
        return
    known: dict[str, set[str]] = defaultdict(set)
    for name, terms in students.items():
        for alias in filter(None, (name, terms.id, terms.name)):
            known[key_of(alias)].add(name)
    who, *others = table.columns("submission", *columns)
    for row in table.rows:
        # grades.csv puts an apostrophe before a name that looks like a formula.
        written = row.cells[who].strip()
        fitting = sorted(known[key_of(written)] or known[key_of(written.removeprefix("'"))])
        if not fitting:
            # An id that is nearly right is somebody else's.
            has_id = any(map(str.isdigit, written))
            names = () if has_id else (terms.name or name for name, terms in students.items())
            raise table.error(
                row.line, f"{show(written)} is no student's id or name{suggestion(written, names)}"
            )
        if len(fitting) > 1:
            raise table.error(
                row.line, f"{show(written)} fits {' and '.join(map(show, fitting))}; give the id"
            )
        yield table, row, fitting[0], [row.cells[at] for at in others]
