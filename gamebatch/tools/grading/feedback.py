"""A student's feedback folder: a page, the tests that failed, and an example of each fault."""

import os
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import quote

from gamebatch.system.files import read_bytes
from gamebatch.tools.golden.results import PASSED, Fault
from gamebatch.tools.golden.scores import points_text, total
from gamebatch.tools.golden.suite import Case
from gamebatch.tools.grading.assignment import Assignment
from gamebatch.tools.grading.marks import OK, SKIPPED, Grade, Mark
from gamebatch.tools.grading.own_files import OwnFiles
from gamebatch.tools.grading.redaction import input_name, redacted, reference_name
from gamebatch.tools.viewer.html import render

PAGE = "index.html"
FEEDBACK = "feedback"


class _Failure(NamedTuple):
    number: int
    test: str
    details: tuple[str, ...]
    # The test's files, by what the page calls them.
    links: dict[str, str]


class _Section(NamedTuple):
    """All that the page says of one fault."""

    fault: Fault
    failures: list[_Failure]
    # The folder of its example, and the command that runs that.
    example: str | None
    command: str


class _Folder(NamedTuple):
    files: OwnFiles
    submission: str

    def name(self, relative: str) -> str:
        return f"{FEEDBACK}/{self.submission}/{relative}"

    def write(self, relative: str, content: bytes) -> str:
        """Returns the page's link to the file."""
        self.files.write(self.name(relative), content)
        return quote(os.fsencode(relative))


def write_feedback(files: OwnFiles, grade: Grade, assignment: Assignment) -> None:
    """Replace the submission's feedback."""
    folder = _Folder(files, grade.submission)
    cases = {case.name: case for case in assignment.suite.cases}
    # Nothing below this line sees a hidden test's contents.
    marks = [mark.for_student() for mark in grade.marks]
    groups: dict[str, list[_Failure]] = {}
    for number, mark in sorted(enumerate(marks), key=lambda pair: len(pair[1].faults)):
        if _is_explained(mark, grade):
            failure = _failure(folder, number, mark, cases.get(mark.test))
            for label in mark.faults or (mark.status,):
                groups.setdefault(label, []).append(failure)
    known = {str(fault): fault for fault in grade.faults}
    faults = sorted(
        ((known.get(label) or Fault("mismatch", text=label), failures) for label, failures in groups.items()),
        key=lambda pair: (pair[0].cause != "mismatch", -len(pair[1])),
    )
    flags = [word for flag in assignment.method.engine_flags() for word in redacted([flag])]
    page = render(
        "grading/feedback.html",
        f"Feedback for {grade.submission}",
        score=grade.score if grade.has_score else None,
        parts=list(_parts(grade)),
        checks=[check._replace(details=redacted(check.details)) for check in grade.checks if check.was_run],
        was_graded=grade.was_graded,
        max=grade.max,
        status=grade.status,
        cause=redacted(grade.cause),
        marks=marks,
        sections=[_section(folder, number, *pair, flags) for number, pair in enumerate(faults, 1)],
        points=points_text,
    )
    folder.write(PAGE, page)
    # A test that failed last time may have been hidden since.
    tests = [name(case) for case in assignment.suite.cases for name in (input_name, reference_name)]
    examples = [f"examples/fault-{number}.json" for number in range(1, len(marks) + 1)]
    files.finish(map(folder.name, tests + examples))


def _parts(grade: Grade) -> Iterator[tuple[str, str]]:
    """Each part of the score, in words and in points."""
    terms = grade.terms
    if grade.was_graded:
        yield (
            "tests that pass",
            f"{points_text(grade.test_score)} of {points_text(total(m.max for m in grade.marks))}",
        )
    if grade.given_back and grade.cap is not None:
        yield (
            f"given back, since one fault costs at most {points_text(grade.cap)}",
            points_text(grade.given_back),
        )
    for check in grade.checks if grade.was_graded else ():
        yield check.name, f"{points_text(check.points)} of {points_text(check.max)}"
    if terms.days_late:
        yield terms.lateness(), points_text(0 - terms.late_cost(grade.earned))
    for each in terms.adjustments:
        points = f"the score is set to {points_text(each.points)}" if each.is_final else f"{each.points:+g}"
        yield each.reason or "by your teacher", points


def _is_explained(mark: Mark, grade: Grade) -> bool:
    """Whether it is a public test that was run, and failed."""
    if mark.hidden or mark.status in (PASSED, SKIPPED):
        return False
    return grade.status == OK or bool(mark.details or mark.fault)


def _failure(folder: _Folder, number: int, mark: Mark, case: Case | None) -> _Failure:
    links = {}
    if case:
        links["input"] = folder.write(input_name(case), read_bytes(case.input))
        # A scenario with an `expect` needs no reference.
        if os.path.exists(case.reference):
            links["reference"] = folder.write(reference_name(case), read_bytes(case.reference))
    return _Failure(number, mark.test, redacted(mark.details, case), links)


def _section(
    folder: _Folder, number: int, fault: Fault, failures: list[_Failure], flags: list[str]
) -> _Section:
    text, signature = (" ".join(redacted([words])) for words in (fault.text, fault.signature))
    fault = fault._replace(text=text, signature=signature)
    if fault.lesson is None or not fault.lesson.example:
        return _Section(fault, failures, None, "")
    home = f"examples/fault-{number}"
    for name, content in fault.lesson.example_files().items():
        folder.write(f"{home}/{name}", content)
    return _Section(fault, failures, home, fault.lesson.command(home, flags))
