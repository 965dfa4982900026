"""The gradebook as CSV, as a workbook and as JSON. Each is written as the grades are read."""

import csv
import io
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime

import orjson

from gamebatch.documents.text import Json, legible
from gamebatch.tools.golden.reports import check_json
from gamebatch.tools.golden.scores import plain_number, points_text
from gamebatch.tools.grading.history import Change
from gamebatch.tools.grading.marks import ADJUSTED, LATE, TESTS, Grade, Grades, Mark
from gamebatch.tools.grading.own_files import OwnFiles

FORMAT_VERSION = 1
BEFORE_CAP = "before cap"
_COLUMNS = ("submission", "score", "max", "status")
# Without it Excel reads the file in the system's old code page.
_BYTE_ORDER_MARK = b"\xef\xbb\xbf"
# None is an empty cell.
_Cell = str | float | None


def write_gradebook(files: OwnFiles, tests: Sequence[str], grades: Grades) -> None:
    parts, has_ids = part_columns(grades()), any(grade.terms.id for grade in grades())
    files.write("grades.csv", _csv(_rows(tests, grades(), parts, has_ids)))
    files.write("grades.xlsx", _workbook(_rows(tests, grades(), parts, has_ids)))
    files.write("grades.json", _json(tests, grades(), parts))


def write_history(files: OwnFiles, histories: Iterable[tuple[str, Sequence[Change]]]) -> None:
    def rows() -> Iterator[list[_Cell]]:
        yield ["submission", "time", "before", "after", "why", "parts", "failed tests"]
        for name, changes in histories:
            for time, *others in changes:
                yield [name, datetime.fromisoformat(time).isoformat(" ", "seconds"), *others]

    files.write("history.csv", _csv(rows()))


def part_columns(grades: Iterable[Grade]) -> list[str]:
    """The parts of a score that this class has. With only tests, there is nothing to split."""
    checks: dict[str, None] = {}
    has_cap = has_deadline = is_adjusted = False
    for grade in grades:
        checks |= dict.fromkeys(name for name in grade.parts() if name not in (TESTS, LATE, ADJUSTED))
        has_cap |= grade.cap is not None
        has_deadline |= bool(grade.terms.submitted)
        is_adjusted |= bool(grade.terms.adjustments)
    others = [*checks, *[LATE] * has_deadline, *[ADJUSTED] * is_adjusted]
    return [BEFORE_CAP] * has_cap + [TESTS] * bool(others) + others


def parts_of(grade: Grade, columns: Sequence[str]) -> list[float | None]:
    parts = grade.parts() | {BEFORE_CAP: grade.test_score} if grade.has_score else {}
    return list(map(parts.get, columns))


def _rows(
    tests: Sequence[str], grades: Iterable[Grade], parts: list[str], has_ids: bool
) -> Iterator[list[_Cell]]:
    ours = [*_COLUMNS, *["id", "name"] * has_ids, *parts]
    # Programs find a column by its name, so a test may not take one of ours.
    taken = set(map(str.lower, ours))
    yield [*ours, *(f"{test} (test)" if test.lower() in taken else test for test in tests)]
    for grade in grades:
        earned = {mark.test: mark.points for mark in grade.marks if grade.has_score and grade.was_graded}
        totals = [grade.score if grade.has_score else None, grade.max]
        student = [grade.terms.id, grade.terms.name] * has_ids
        yield [
            grade.submission,
            *totals,
            grade.status,
            *student,
            *parts_of(grade, parts),
            *map(earned.get, tests),
        ]


def _csv(rows: Iterable[list[_Cell]]) -> Iterator[bytes]:
    yield _BYTE_ORDER_MARK
    for row in rows:
        cells = [
            _inert(cell) if isinstance(cell, str) else "" if cell is None else points_text(cell)
            for cell in row
        ]
        line = io.StringIO()
        # In much of Europe Excel splits at a bare semicolon, and what follows one could be a formula.
        has_semicolon = any(";" in cell for cell in cells)
        csv.writer(line, quoting=csv.QUOTE_ALL if has_semicolon else csv.QUOTE_MINIMAL).writerow(cells)
        yield line.getvalue().encode()


def _inert(text: str) -> str:
    """An apostrophe goes before whatever a spreadsheet would run as a formula."""
    text = _as_typed(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _as_typed(text: str) -> str:
    """macOS keeps a letter and its accent apart, and Excel would not match that with a typed name."""
    return unicodedata.normalize("NFC", legible(text))


def _workbook(rows: Iterable[list[_Cell]]) -> bytes:
    import xlsxwriter  # type: ignore[import-untyped]

    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        # The same grades then give the same bytes.
        book.set_properties({"created": datetime(2000, 1, 1)})
        sheet, bold = book.add_worksheet("grades"), book.add_format({"bold": True})
        sheet.freeze_panes(1, 1)
        sheet.set_column(0, 0, 32)
        for y, row in enumerate(rows):
            for x, cell in enumerate(row):
                if isinstance(cell, str):
                    sheet.write_string(y, x, _as_typed(cell), None if y else bold)
                elif cell is not None:
                    sheet.write_number(y, x, cell)
    return content.getvalue()


def _json(tests: Sequence[str], grades: Iterable[Grade], parts: list[str]) -> Iterator[bytes]:
    names = orjson.dumps(list(map(legible, tests)))
    yield b'{\n  "formatVersion": %d,\n  "tests": %s,\n  "submissions": [' % (FORMAT_VERSION, names)
    separator = b"\n    "
    for grade in grades:
        yield separator + orjson.dumps(_submission(grade, parts))
        separator = b",\n    "
    yield b"\n  ]\n}\n"


def _submission(grade: Grade, parts: list[str]) -> dict[str, Json]:
    terms = grade.terms
    figures = (None if points is None else plain_number(points) for points in parts_of(grade, parts))
    where_known = {
        "id": legible(terms.id),
        "name": legible(terms.name),
        "parts": dict(zip(parts, figures, strict=True)),
        "checks": list(map(check_json, grade.checks)),
        "submitted": terms.submitted,
        "daysLate": terms.days_late,
        "adjustments": [legible(str(each)) for each in terms.adjustments],
    }
    return {
        "submission": legible(grade.submission),
        "score": plain_number(grade.score) if grade.has_score else None,
        "max": plain_number(grade.max),
        "status": grade.status,
        "cause": list(map(legible, grade.cause)),
        **{key: value for key, value in where_known.items() if value},
        "tests": [_test(mark, grade.has_score and grade.was_graded) for mark in grade.marks],
    }


def _test(mark: Mark, has_score: bool) -> dict[str, Json]:
    return {
        "name": legible(mark.test),
        "score": plain_number(mark.points) if has_score else None,
        "max": plain_number(mark.max),
        "status": mark.status,
        "hidden": mark.hidden,
        "fault": legible(mark.fault) or None,
    }
