"""A student's feedback folder: a page, the tests that failed, and the smallest examples."""

import os
from typing import NamedTuple
from urllib.parse import quote

from gamebatch.system.files import read_bytes
from gamebatch.tools.golden.results import PASSED
from gamebatch.tools.golden.scores import points_text
from gamebatch.tools.golden.suite import Case, Suite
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


class _Fault(NamedTuple):
    label: str
    failures: list[_Failure]
    example_link: str | None


class _Folder(NamedTuple):
    files: OwnFiles
    submission: str

    def name(self, relative: str) -> str:
        return f"{FEEDBACK}/{self.submission}/{relative}"

    def write(self, relative: str, content: bytes) -> str:
        """Returns the page's link to the file."""
        self.files.write(self.name(relative), content)
        return quote(os.fsencode(relative))


def write_feedback(files: OwnFiles, grade: Grade, suite: Suite) -> None:
    """Replace the submission's feedback."""
    folder = _Folder(files, grade.submission)
    cases = {case.name: case for case in suite.cases}
    # Nothing below this line sees a hidden test's contents.
    marks = [mark.for_student() for mark in grade.marks]
    groups: dict[str, list[tuple[int, Mark]]] = {}
    for number, mark in enumerate(marks):
        if _is_explained(mark, grade):
            groups.setdefault(mark.fault or mark.status, []).append((number, mark))
    faults = [
        _Fault(
            " ".join(redacted([label])),
            [_failure(folder, number, mark, cases.get(mark.test)) for number, mark in group],
            _write_example(folder, f"examples/fault-{index}.json", [mark for _, mark in group]),
        )
        for index, (label, group) in enumerate(groups.items(), start=1)
    ]
    page = render(
        "grading/feedback.html",
        f"Feedback for {grade.submission}",
        score=grade.score if grade.has_score else None,
        max=grade.max,
        status=grade.status,
        cause=redacted(grade.cause),
        marks=marks,
        faults=faults,
        explained={failure.number for fault in faults for failure in fault.failures},
        points=points_text,
    )
    folder.write(PAGE, page)
    # A test that failed last time may have been hidden since.
    tests = [name(case) for case in suite.cases for name in (input_name, reference_name)]
    examples = [f"examples/fault-{number}.json" for number in range(1, len(marks) + 1)]
    files.finish(map(folder.name, tests + examples))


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


def _write_example(folder: _Folder, name: str, marks: list[Mark]) -> str | None:
    examples = [mark.example for mark in marks if mark.example is not None]
    return folder.write(name, min(examples, key=len).encode()) if examples else None
