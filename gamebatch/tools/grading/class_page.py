"""The class page: the spread of scores, the commonest faults, and a grid of students by tests."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from statistics import fmean, median
from urllib.parse import quote

from gamebatch.system.files import make_folder, write_file
from gamebatch.tools.golden.results import PASSED
from gamebatch.tools.golden.scores import points_text
from gamebatch.tools.grading.marks import OK, Grade, Grades
from gamebatch.tools.viewer.html import fill, render

PAGE = "index.html"
_BANDS = 10
_MOST_FAULTS = 15
_MOST_NAMED = 8
# Where the template leaves room for the grid's rows. Users' text is escaped, so it cannot hold this.
_ROWS = b"<!-- rows -->"


@dataclass
class _SharedFault:
    label: str
    students: int = 0
    points_lost: float = 0.0
    first_names: list[str] = field(default_factory=list)


class _Summary:
    """What the page says of the whole class, gathered one grade at a time."""

    def __init__(self) -> None:
        self.scores: list[float] = []
        self.max = 0.0
        self.statuses: Counter[str] = Counter()
        self.passes: Counter[str] = Counter()
        self.hidden: set[str] = set()
        self.faults: dict[str, _SharedFault] = {}

    def add(self, grade: Grade) -> None:
        self.scores.append(grade.score)
        self.max = max(self.max, grade.max)
        if grade.status != OK:
            self.statuses[grade.status] += 1
        self.passes.update(mark.test for mark in grade.marks if mark.status == PASSED)
        self.hidden.update(mark.test for mark in grade.marks if mark.hidden)
        for label in {mark.fault for mark in grade.marks if mark.fault}:
            fault = self.faults.setdefault(label, _SharedFault(label))
            fault.students += 1
            fault.points_lost += sum(mark.max - mark.points for mark in grade.marks if mark.fault == label)
            if len(fault.first_names) < _MOST_NAMED:
                fault.first_names.append(grade.submission)

    def bands(self) -> list[tuple[str, int]]:
        """How many scored in each tenth of the points, and then how many have them all."""
        counts = Counter(int(round(_BANDS * score / (self.max or 1), 9)) for score in self.scores)
        labels = [f"{band * 10}\N{EN DASH}{band * 10 + 9}%" for band in range(_BANDS)] + ["100%"]
        return [(label, counts[band]) for band, label in enumerate(labels)]

    def commonest_faults(self) -> list[_SharedFault]:
        ranked = sorted(self.faults.values(), key=lambda one: (-one.students, -one.points_lost, one.label))
        return ranked[:_MOST_FAULTS]


def write_class_page(
    out: str, tests: Sequence[str], grades: Grades, feedback_page: Callable[[str], str] | None = None
) -> None:
    """`feedback_page` gives the path of a submission's page from `out`, for the grid to link to."""
    summary = _Summary()
    for grade in grades():
        summary.add(grade)
    page = render(
        "grading/class.html",
        "Class results",
        summary=summary,
        mean=round(fmean(summary.scores or [0]), 2),
        median=median(summary.scores or [0]),
        tests=tests,
        points=points_text,
    )

    def chunks() -> Iterator[bytes]:
        before, after = page.split(_ROWS)
        yield before
        for grade in grades():
            yield _row(grade, tests, feedback_page(grade.submission) if feedback_page else None)
        yield after

    make_folder(out)
    write_file(os.path.join(out, PAGE), chunks())


def _row(grade: Grade, tests: Sequence[str], page: str | None) -> bytes:
    marks = {mark.test: mark for mark in grade.marks}
    link = quote(os.fsencode(page.replace(os.sep, "/"))) if page else None
    cells = [marks.get(test) for test in tests]
    return fill("grading/row.html", grade=grade, link=link, marks=cells, points=points_text).encode()
