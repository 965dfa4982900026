"""A check as Gradescope's results.json, which the student reads."""

from gamebatch.documents.document import indented
from gamebatch.documents.text import Json, printable
from gamebatch.tools.golden.results import PASSED, Outcome, Result
from gamebatch.tools.golden.scores import plain_number, total, worth_of
from gamebatch.tools.grading.marks import mark_of
from gamebatch.tools.grading.redaction import redacted


def gradescope_report(outcome: Outcome) -> bytes:
    """A check that stopped scores 0, with the cause."""
    problem = outcome.error or outcome.emptiness
    tests = [] if problem else list(map(_test, outcome.results))
    report: dict[str, Json] = {"score": plain_number(total(test["score"] for test in tests))}
    if problem:
        report["output"] = "\n".join(map(printable, redacted(problem.split("\n"))))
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
