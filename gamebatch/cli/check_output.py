"""What `check` prints."""

import os
import textwrap

from gamebatch.cli.console import emit, say, tell_github, warn
from gamebatch.documents.document import indented
from gamebatch.documents.text import printable
from gamebatch.tools.golden import github, reports
from gamebatch.tools.golden.hints import Hints
from gamebatch.tools.golden.results import ERROR, KNOWN, Fault, Outcome, Result
from gamebatch.tools.golden.scores import score_line


def tell(label: str, colour: str, text: str, as_json: bool = False) -> None:
    """With --json, standard output holds the report alone."""
    if as_json:
        warn(f"{label} {text}")
    else:
        say(text, label, colour)


def tell_failure(result: Result, as_json: bool = False) -> None:
    label = {ERROR: "ERROR", KNOWN: "KNOWN"}.get(result.status, "FAIL")
    tell(
        label,
        "red" if result.has_failed else "yellow",
        "\n  ".join((printable(result.case.name), *result.details)),
        as_json,
    )


def tell_machines(outcome: Outcome, as_json: bool) -> None:
    """Print what was asked for besides text: GitHub's annotations, and the JSON report."""
    if os.environ.get("GITHUB_ACTIONS") == "true":
        for annotation in github.report(outcome):
            tell_github(annotation, on_stderr=as_json)
    if as_json:
        # CI services obey "##[" anywhere in a line, and JSON can spell it otherwise.
        emit(indented(reports.json_report(outcome)).replace(b"##", b"#\\u0023"))


def tell_outcome(hints: Hints, as_json: bool = False) -> None:
    outcome = hints.outcome
    for note in outcome.notes:
        warn(note)
    tell_machines(outcome, as_json)
    if as_json:
        return
    examples = [_tell_fault(fault, failures) for fault, failures in outcome.faults()]
    for check in outcome.checks:
        label, colour = (
            ("FAIL", "red") if check.has_failed else ("CHECK", "green" if check.was_run else "yellow")
        )
        tell(
            label,
            colour,
            "\n  ".join([str(check), *map(printable, check.details[1:] if check.has_failed else ())]),
        )
    for path in outcome.pruned:
        tell("REMOVED", "yellow", printable(path))
    for orphan in outcome.orphans:
        label, colour = ("NOTE", "yellow") if outcome.filtered else ("FAIL", "red")
        tell(label, colour, f"{printable(orphan)}: {reports.ORPHAN}")
    if outcome.emptiness:
        tell("FAIL", "red", f"{printable(outcome.folder)}: {outcome.emptiness}")
    failures = examples or [result for result in outcome.results if result.has_failed]
    if line := next(filter(None, map(hints.next_step, failures)), None):
        say(line)
    if outcome.updated and outcome.other_engine:
        say(f"the new references are {outcome.other_engine}, taken on trust")
    say(reports.summary(outcome), colour="red" if outcome.exit_code else "green")
    if outcome.score:
        say(score_line(outcome.score))


def _tell_fault(fault: Fault, failures: list[Result]) -> Result:
    """Show one failure in full and name the others. Returns that one."""
    example = failures[0]
    tell("FAULT", "red", "\n  ".join([fault.heading(len(failures)), *fault.lines()]))
    tell("  FAIL", "red", "\n    ".join((printable(example.case.name), *example.details)))
    if others := sorted(printable(result.case.name) for result in failures[1:]):
        wrapper = textwrap.TextWrapper(
            100, "  also: ", "    ", break_on_hyphens=False, break_long_words=False
        )
        say(wrapper.fill(", ".join(others)))
    return example
