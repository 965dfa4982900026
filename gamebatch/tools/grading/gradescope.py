"""Checking one submission, and Gradescope's results.json, which the student reads."""

import os
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing

from gamebatch.documents.document import indented
from gamebatch.documents.errors import LocatedError
from gamebatch.documents.text import Json, plural, printable
from gamebatch.kit import Options
from gamebatch.system.sandbox import Sandbox, own_paths
from gamebatch.tools.conformance.diagnosis import Diagnosis, diagnosed
from gamebatch.tools.conformance.engine import Engine
from gamebatch.tools.conformance.judging import check_engine
from gamebatch.tools.golden.results import ERROR, FAILED, PASSED, Outcome, Result, Scored
from gamebatch.tools.golden.scores import plain_number, score_line, total, worth_of
from gamebatch.tools.golden.suite import Case, Suite
from gamebatch.tools.grading.building import BlindEngine
from gamebatch.tools.grading.marks import SKIPPED, mark_of
from gamebatch.tools.grading.redaction import redacted

_NO_SCORE = "There is no score, and that is no fault of your work. Please tell your teacher."
# The file's own words could show what a hidden test holds.
_SUITE_FAULTS = {
    "bad-input": "its input cannot be read",
    "bad-reference": "its reference cannot be read",
    "missing-reference": "it has no reference",
    "expectation": "its input has an expectation that fails",
    **dict.fromkeys(("known-failure", "unexpected-pass"), "it is marked as a known failure"),
}


class SubmissionError(LocatedError):
    """The submission does not build or start, so that its tests score 0."""


def for_submission(sandbox: Sandbox, words: Sequence[str], folder: str, suite: Suite) -> Sandbox:
    """Close the suite in `folder`, and open the command's files with those beside them."""
    own = own_paths(words) if words else []
    private = [*suite.folders(), os.path.join(folder, "result")]
    if not any(os.path.samefile(folder, path) for path in own):
        private.append(folder)
    return sandbox.opening(own).closing(private)


def check_submission(
    cases: list[Case], options: Options, engine: Engine, jobs: int, max_timeouts: int | None
) -> Iterator[Result]:
    """A result may come several times, and the last counts.

    A test in which a busy machine may have failed it is run again alone.
    """
    blind, timeouts = BlindEngine(engine), 0

    def run(batch: list[Case], jobs: int) -> Generator[Result, None, None]:
        return check_engine(batch, options, blind, jobs)

    def check(waiting: list[Case]) -> Generator[Result, None, None]:
        nonlocal timeouts
        doubted = []
        with closing(run(list(waiting), jobs)) as results:
            while timeouts != max_timeouts and (result := next(results, None)):
                waiting.remove(result.case)
                doubted += [result.case] if result.is_doubtful else []
                yield result
                timeouts = timeouts + 1 if result.cause == "timeout" else 0
        for result in run(doubted, 1):
            yield result
            timeouts = timeouts if result.cause == "timeout" else 0
        if timeouts == max_timeouts:
            cause = f"skipped after {plural(timeouts, 'time-out')} in a row"
            yield from (Result(case, FAILED, SKIPPED, (cause,), case.input) for case in waiting)
        else:
            # If any are left, the time-outs that stopped them were the machine's.
            yield from run(waiting, jobs)

    return diagnosed(cases, check, Diagnosis(blind, options))


def gradescope_report(
    outcome: Outcome, show_hidden: str, unrun: Sequence[Case] = (), is_students_error: bool = False
) -> bytes:
    """Where the suite or the machine is at fault there is no score. Gradescope then marks nothing."""
    problem = outcome.error or outcome.emptiness if not unrun else None
    lines = [*redacted(problem.split("\n"))] if problem else _suite_faults(outcome)
    report: dict[str, Json]
    tests = list(map(_check, outcome.checks))
    if lines:
        report = {"score": plain_number(total(test["score"] for test in tests))} if is_students_error else {}
        lines += [] if is_students_error else [_NO_SCORE]
    else:
        stopped = [Result(case, FAILED, SKIPPED, ("not run: the time ran out",)) for case in unrun]
        # A hidden test adds nothing to what is said of a fault.
        faults = outcome._replace(
            results=[each for each in outcome.results if not worth_of(each.case).hidden]
        ).faults()
        repeats = {each.case for fault, results in faults if fault.cause == "crash" for each in results[1:]}
        hiding = "hidden" if show_hidden == "never" else show_hidden
        tests[:0] = (_test(result, result.case in repeats, hiding) for result in (*outcome.results, *stopped))
        back = outcome.score.given_back if outcome.score else 0
        report = {"score": plain_number(total([back, *(test["score"] for test in tests)]))}
        for fault, results in faults:
            lines += redacted([fault.heading(len(results)), *(f"  {line}" for line in fault.lines())])
        lines += [f"The check was stopped with {plural(len(unrun), 'test')} still to run."] if unrun else []
        lines += [score_line(outcome.score)] if outcome.score and (outcome.score.left_out or back) else []
    if lines:
        report["output"] = "\n".join(map(printable, lines))
    # What `check` prints shows the differences of hidden tests too.
    report |= {"output_format": "text", "stdout_visibility": "hidden"}
    return indented(report | {"tests": tests} if "score" in report else report)


def _suite_faults(outcome: Outcome) -> list[str]:
    faults = [
        f"The test {result.case.name} is broken: {_SUITE_FAULTS.get(result.cause or '', result.cause)}."
        for result in outcome.results
        if result.status == ERROR or result.cause in _SUITE_FAULTS
    ]
    orphans = [] if outcome.filtered else outcome.orphans
    return faults + [f"The reference {os.path.basename(path)} has no input." for path in orphans]


def _test(result: Result, repeats_a_crash: bool, hiding: str) -> dict[str, Json]:
    mark = mark_of(result, *worth_of(result.case)).for_student()
    lines = [*(f"fault: {fault}" for fault in mark.faults), *(() if repeats_a_crash else mark.details)]
    return {
        "name": printable(mark.test),
        "score": plain_number(mark.points),
        "max_score": plain_number(mark.max),
        "status": "passed" if mark.status == PASSED else "failed",
        "visibility": hiding if mark.hidden else "visible",
        "output": "\n".join(map(printable, redacted(lines, result.case))),
        "output_format": "text",
    }


def _check(check: Scored) -> dict[str, Json]:
    return {
        "name": check.name,
        "score": plain_number(check.points),
        "max_score": plain_number(check.max),
        "status": "failed" if check.points < check.max else "passed",
        "visibility": "visible",
        "output": "\n".join(map(printable, redacted(check.details))),
        "output_format": "text",
    }
