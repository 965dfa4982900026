"""A check as Gradescope's results.json, which the student reads."""

from collections.abc import Iterator

from gamebatch.documents.document import indented
from gamebatch.documents.text import Json, printable
from gamebatch.kit import Options
from gamebatch.tools.conformance.engine import Engine
from gamebatch.tools.conformance.judging import check_engine
from gamebatch.tools.golden.results import PASSED, Outcome, Result
from gamebatch.tools.golden.scores import plain_number, score_line, total, worth_of
from gamebatch.tools.golden.suite import Case
from gamebatch.tools.grading.building import BlindEngine
from gamebatch.tools.grading.marks import mark_of
from gamebatch.tools.grading.redaction import redacted


def check_submission(cases: list[Case], options: Options, engine: Engine, jobs: int) -> Iterator[Result]:
    """Hidden tests start when the others have ended, so that the engine cannot repeat one where it shows."""
    for hidden in (False, True):
        # The end of a check cancels its engine.
        engine.cancelled.clear()
        batch = [case for case in cases if worth_of(case).hidden == hidden]
        yield from check_engine(batch, options, BlindEngine(engine), jobs)


def gradescope_report(outcome: Outcome) -> bytes:
    """A check that stopped scores 0, with the cause."""
    problem = outcome.error or outcome.emptiness
    tests = [] if problem else list(map(_test, outcome.results))
    report: dict[str, Json] = {"score": plain_number(total(test["score"] for test in tests))}
    if problem:
        report["output"] = "\n".join(map(printable, redacted(problem.split("\n"))))
    elif outcome.score and outcome.score.left_out:
        report["output"] = score_line(outcome.score)
    # What `check` prints shows the differences of hidden tests too.
    report |= {"output_format": "text", "stdout_visibility": "hidden", "tests": tests}
    return indented(report)


def _test(result: Result) -> dict[str, Json]:
    mark = mark_of(result, *worth_of(result.case)).for_student()
    lines = [f"fault: {mark.fault}", *mark.details] if mark.fault else mark.details
    return {
        "name": printable(mark.test),
        "score": plain_number(mark.points),
        "max_score": plain_number(mark.max),
        "status": "passed" if mark.status == PASSED else "failed",
        "visibility": "hidden" if mark.hidden else "visible",
        "output": "\n".join(map(printable, redacted(lines, result.case))),
        "output_format": "text",
    }
