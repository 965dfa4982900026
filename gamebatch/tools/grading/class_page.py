"""The class page: the spread of scores, the commonest faults, and a grid of students by tests."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from statistics import fmean, median
from urllib.parse import quote

from gamebatch.tools.golden.results import PASSED
from gamebatch.tools.golden.scores import points_text
from gamebatch.tools.grading.gradebook import part_columns, parts_of
from gamebatch.tools.grading.marks import MISSING, OK, SKIPPED, Grade, Grades
from gamebatch.tools.grading.own_files import OwnFiles
from gamebatch.tools.viewer.html import asset, document, fill

PAGE = "index.html"
_TITLE = "Class results"
_BANDS = 10
_MOST_FAULTS = 15
_MOST_TESTS = 5
# Where the template leaves room for the grid's rows. Users' text is escaped, so it cannot hold this.
_ROWS = b"<!-- rows -->"


@dataclass
class _SharedFault:
    label: str
    # What the first student's first failure looked like.
    sample: tuple[str, ...]
    points_lost: float = 0.0
    students: list[str] = field(default_factory=list)


class _Summary:
    """What the page says of the whole class, gathered one grade at a time."""

    def __init__(self) -> None:
        self.scores: list[float] = []
        self.max = 0.0
        self.missing: list[str] = []
        # Those that gave no answer to some test, without their marks.
        self.stopped: list[Grade] = []
        self.not_graded: list[Grade] = []
        self.passes: Counter[str] = Counter()
        self.runs: Counter[str] = Counter()
        self.hidden: set[str] = set()
        self.faults: dict[str, _SharedFault] = {}

    def add(self, grade: Grade) -> None:
        self.max = max(self.max, grade.max)
        brief = grade._replace(marks=(), faults=(), checks=())
        if grade.status == MISSING:
            self.missing.append(grade.submission)
        elif not grade.has_score:
            self.not_graded.append(brief)
        if not grade.has_score:
            return
        self.scores.append(grade.score)
        if grade.status != OK and grade.was_graded:
            self.stopped.append(brief)
        self.passes.update(mark.test for mark in grade.marks if mark.status == PASSED)
        self.runs.update(mark.test for mark in grade.marks if mark.status != SKIPPED)
        self.hidden.update(mark.test for mark in grade.marks if mark.hidden)
        lessons = {str(fault): fault.lines() for fault in grade.faults if fault.cause == "mismatch"}
        for mark in grade.marks:
            for label in mark.faults:
                sample = lessons.get(label) or mark.details
                fault = self.faults.setdefault(label, _SharedFault(label, tuple(sample)))
                fault.points_lost += mark.max - mark.points
                if fault.students[-1:] != [grade.submission]:
                    fault.students.append(grade.submission)

    def bands(self) -> list[int]:
        """How many scored in each tenth of the points, and then how many have them all."""
        counts = Counter(int(round(_BANDS * min(1, score / (self.max or 1)), 9)) for score in self.scores)
        return [counts[band] for band in range(_BANDS + 1)]

    def commonest_faults(self) -> list[_SharedFault]:
        faults = self.faults.values()
        return sorted(faults, key=lambda one: (-len(one.students), -one.points_lost, one.label))[
            :_MOST_FAULTS
        ]

    def hardest_tests(self) -> list[tuple[str, int]]:
        """With how many failed each. A test that was not run counts as no failure."""
        return (self.runs - self.passes).most_common(_MOST_TESTS)


def write_class_page(
    files: OwnFiles, tests: Sequence[str], grades: Grades, feedback_page: Callable[[str], str] | None = None
) -> None:
    """`feedback_page` gives the path of a submission's page from this one, for the grid to link to."""
    summary, parts = _Summary(), part_columns(grades())
    for grade in grades():
        summary.add(grade)
    body = fill(
        "grading/class.html",
        title=_TITLE,
        summary=summary,
        mean=round(fmean(summary.scores or [0]), 2),
        median=median(summary.scores or [0]),
        tests=tests,
        parts=parts,
        points=points_text,
    )
    page = document(_TITLE, body, modules={"main": asset("class.js")})

    def chunks() -> Iterator[bytes]:
        before, after = page.split(_ROWS)
        yield before
        for grade in grades():
            yield _row(grade, tests, parts, feedback_page(grade.submission) if feedback_page else None)
        yield after

    files.write(PAGE, chunks())


def _row(grade: Grade, tests: Sequence[str], parts: Sequence[str], page: str | None) -> bytes:
    marks = {mark.test: mark for mark in grade.marks}
    link = quote(os.fsencode(page.replace(os.sep, "/"))) if page else None
    cells = [marks.get(test) for test in tests]
    values = {"grade": grade, "link": link, "marks": cells, "parts": parts_of(grade, parts)}
    return fill("grading/row.html", points=points_text, **values).encode()
