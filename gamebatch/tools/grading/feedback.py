"""A student's feedback folder: a page, the tests that failed, and the smallest examples."""

import os
import shutil
from typing import NamedTuple
from urllib.parse import quote

from gamebatch.documents.errors import file_error
from gamebatch.system.files import make_folder, read_bytes, write_file
from gamebatch.tools.golden.results import PASSED
from gamebatch.tools.golden.scores import points_text
from gamebatch.tools.golden.suite import Case, Suite
from gamebatch.tools.grading.marks import OK, SKIPPED, Grade, Mark
from gamebatch.tools.grading.redaction import input_name, redacted, reference_name
from gamebatch.tools.viewer.html import render

PAGE = "index.html"
_OWN_FOLDERS = ("input", "ref", "examples")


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


def write_feedback(folder: str, grade: Grade, suite: Suite) -> None:
    """Replace the feedback in `folder`."""
    make_folder(folder)
    _remove_earlier_files(folder)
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
        score=grade.score,
        max=grade.max,
        status=grade.status,
        cause=redacted(grade.cause),
        marks=marks,
        faults=faults,
        explained={failure.number for fault in faults for failure in fault.failures},
        points=points_text,
    )
    write_file(os.path.join(folder, PAGE), page)


def _is_explained(mark: Mark, grade: Grade) -> bool:
    """Whether it is a public test that was run, and failed."""
    if mark.hidden or mark.status in (PASSED, SKIPPED):
        return False
    return grade.status == OK or bool(mark.details or mark.fault)


def _remove_earlier_files(folder: str) -> None:
    """A test that failed last time may have been hidden since."""
    for name in _OWN_FOLDERS:
        path = os.path.join(folder, name)
        if os.path.lexists(path):
            try:
                shutil.rmtree(path)
            except OSError as error:
                raise file_error(path, f"cannot remove earlier feedback: {error.strerror or error}") from None


def _failure(folder: str, number: int, mark: Mark, case: Case | None) -> _Failure:
    links = {}
    if case:
        links["input"] = _write(folder, input_name(case), read_bytes(case.input))
        # A scenario with an `expect` needs no reference.
        if os.path.exists(case.reference):
            links["reference"] = _write(folder, reference_name(case), read_bytes(case.reference))
    return _Failure(number, mark.test, redacted(mark.details, case), links)


def _write_example(folder: str, name: str, marks: list[Mark]) -> str | None:
    examples = [mark.example for mark in marks if mark.example is not None]
    return _write(folder, name, min(examples, key=len).encode()) if examples else None


def _write(folder: str, relative: str, content: bytes) -> str:
    """Returns the page's link to the file."""
    path = os.path.join(folder, relative)
    make_folder(os.path.dirname(path))
    write_file(path, content)
    return quote(os.fsencode(relative))
