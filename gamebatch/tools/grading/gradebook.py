"""grades.csv and grades.json: a row for each submission, written as the grades are read."""

import csv
import io
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import orjson

from gamebatch.documents.text import Json, legible
from gamebatch.tools.golden.scores import plain_number, points_text
from gamebatch.tools.grading.marks import Grade, Grades, Mark
from gamebatch.tools.grading.own_files import OwnFiles

CSV_FILE = "grades.csv"
JSON_FILE = "grades.json"
FORMAT_VERSION = 1
_COLUMNS = ("submission", "score", "max", "status")
_BEFORE_CAP = "before cap"
# Without it Excel reads the file in the system's old code page.
_BYTE_ORDER_MARK = b"\xef\xbb\xbf"


def write_gradebook(files: OwnFiles, tests: Sequence[str], grades: Grades) -> None:
    has_cap = any(grade.cap is not None for grade in islice(grades(), 1))
    files.write(CSV_FILE, _csv(tests, grades(), has_cap))
    files.write(JSON_FILE, _json(tests, grades()))


def _csv(tests: Sequence[str], grades: Iterable[Grade], has_cap: bool) -> Iterator[bytes]:
    yield _BYTE_ORDER_MARK + _row([*_COLUMNS, *[_BEFORE_CAP] * has_cap, *map(_heading, tests)])
    for grade in grades:
        earned = {mark.test: points_text(mark.points) for mark in grade.marks if grade.has_score}
        totals = [points_text(grade.score) if grade.has_score else "", points_text(grade.max)]
        by_test = [earned.get(test, "") for test in tests]
        before_cap = [points_text(grade.test_score) if grade.has_score else ""] * has_cap
        yield _row([_text_cell(grade.submission), *totals, _text_cell(grade.status), *before_cap, *by_test])


def _heading(test: str) -> str:
    """Programs find a column by its name, so a test may not take one of ours."""
    return _text_cell(f"{test} (test)" if test.lower() in (*_COLUMNS, _BEFORE_CAP) else test)


def _row(cells: list[str]) -> bytes:
    line = io.StringIO()
    # In much of Europe Excel splits at a bare semicolon, and what follows one could be a formula.
    has_semicolon = any(";" in cell for cell in cells)
    csv.writer(line, quoting=csv.QUOTE_ALL if has_semicolon else csv.QUOTE_MINIMAL).writerow(cells)
    return line.getvalue().encode()


def _text_cell(text: str) -> str:
    """An apostrophe goes before whatever a spreadsheet would run as a formula."""
    # macOS keeps a letter and its accent apart, and Excel would not match that with a typed name.
    text = unicodedata.normalize("NFC", legible(text))
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _json(tests: Sequence[str], grades: Iterable[Grade]) -> Iterator[bytes]:
    names = orjson.dumps(list(map(legible, tests)))
    yield b'{\n  "formatVersion": %d,\n  "tests": %s,\n  "submissions": [' % (FORMAT_VERSION, names)
    separator = b"\n    "
    for grade in grades:
        yield separator + orjson.dumps(_submission(grade))
        separator = b",\n    "
    yield b"\n  ]\n}\n"


def _submission(grade: Grade) -> dict[str, Json]:
    test_score = plain_number(grade.test_score) if grade.has_score else None
    before_cap = {} if grade.cap is None else {"beforeCap": test_score}
    return {
        "submission": legible(grade.submission),
        "score": plain_number(grade.score) if grade.has_score else None,
        **before_cap,
        "max": plain_number(grade.max),
        "status": grade.status,
        "cause": list(map(legible, grade.cause)),
        "tests": [_test(mark, grade.has_score) for mark in grade.marks],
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
