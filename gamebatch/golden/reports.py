"""An outcome for people, and for machines: JSON, JUnit XML and GitHub Actions annotations."""

import os
from collections.abc import Iterator

from gamebatch.documents.text import Json, plural, printable, shell_line
from gamebatch.golden.results import ERROR, FAILED, PASSED, Outcome, Result
from gamebatch.golden.suite import with_prefix

ORPHAN = "this reference has no input"


def summary(outcome: Outcome) -> str:
    parts = [f"{outcome.count(PASSED)} passed", f"{outcome.count(FAILED)} failed"]
    if faults := outcome.faults():
        parts.append(plural(len(faults), "distinct fault"))
    if outcome.count(ERROR):
        parts.append(f"{outcome.count(ERROR)} with bad input")
    if outcome.updated:
        parts.append(f"{plural(len(outcome.updated), 'reference')} written")
    if outcome.orphans:
        parts.append(f"{plural(len(outcome.orphans), 'reference')} with no input")
    return ", ".join(parts)


def next_step(outcome: Outcome, result: Result) -> str:
    """One line that says how to see, accept or shrink a failure. It is empty if there is nothing to add."""
    scenario, reference = result.case.input, result.case.reference
    if result.fault and outcome.engine is not None:
        shrink = shell_line("gamebatch", "shrink", scenario, "--engine", outcome.engine, "-o", "small.json")
        return f"to shrink it: {shrink}; to see it, add --html DIR"
    if result.cause == "expectation":
        return (
            f"to see it: {shell_line('gamebatch', 'view', scenario)}; --update never changes an expectation"
        )
    if result.cause != "mismatch":
        return ""
    if outcome.results_folder is not None:
        actual = os.path.join(outcome.results_folder, with_prefix(result.case.name, "out_"))
        return f"to see it: {shell_line('gamebatch', 'view', scenario, '--actual', actual)}"
    view = shell_line("gamebatch", "view", scenario, "--ref", reference)
    return f"to see it: {view}; to accept the new output, add --update"


def json_report(outcome: Outcome) -> dict[str, Json]:
    cases = [
        {
            "name": printable(result.case.name),
            "input": printable(result.case.input),
            "reference": printable(result.case.reference),
            "status": result.status,
            "cause": result.cause,
            "game": result.game,
            "step": result.step,
            "line": result.line,
            "details": result.details,
            "warnings": list(map(str, result.warnings)),
        }
        for result in outcome.results
    ]
    return {
        "formatVersion": 1,
        "ok": outcome.exit_code == 0,
        "passed": outcome.count(PASSED),
        "failed": outcome.count(FAILED),
        "errors": outcome.count(ERROR),
        "problem": outcome.emptiness,
        "cases": cases,
        "faults": [
            {**fault._asdict(), "cases": [printable(result.case.name) for result in results]}
            for fault, results in outcome.faults()
        ],
        "orphans": list(map(printable, outcome.orphans)),
        "updated": list(map(printable, outcome.updated)),
    }


def junit_report(outcome: Outcome) -> bytes:
    from xml.etree import ElementTree

    root = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(root, "testsuite", name="gamebatch")

    def add(
        name: str, file: str, seconds: float, tag: str | None, cause: str, details: tuple[str, ...]
    ) -> None:
        names = {"classname": "gamebatch", "name": printable(name), "file": printable(file)}
        case = ElementTree.SubElement(suite, "testcase", names, time=f"{seconds:.3f}")
        if tag:
            ElementTree.SubElement(case, tag, message=cause).text = "\n".join(map(printable, details))

    tags = {PASSED: None, FAILED: "failure", ERROR: "error"}
    for result in outcome.results:
        case = result.case
        add(case.name, case.input, result.seconds, tags[result.status], result.cause or "", result.details)
    for orphan in outcome.orphans:
        add(orphan, orphan, 0, "skipped" if outcome.filtered else "failure", ORPHAN, ())
    if outcome.emptiness:
        add(outcome.folder, outcome.folder, 0, "failure", outcome.emptiness, ())
    counted = {"tests": "testcase", "failures": "*/failure", "errors": "*/error", "skipped": "*/skipped"}
    suite.attrib |= {key: str(len(suite.findall(query))) for key, query in counted.items()}
    ElementTree.indent(root)
    content: bytes = ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)
    return content


def github_annotations(outcome: Outcome) -> Iterator[str]:
    for result in outcome.results:
        if result.status != PASSED:
            yield _annotation(
                "error", result.file or result.case.input, result.line, "\n".join(result.details)
            )
    for orphan in outcome.orphans:
        yield _annotation("warning" if outcome.filtered else "error", orphan, None, ORPHAN)
    if outcome.emptiness:
        yield f"::error title=gamebatch::{outcome.emptiness}"


def _annotation(level: str, file: str, line: int | None, message: str) -> str:
    def escape(text: str, special: str) -> str:
        return "".join(f"%{ord(char):02X}" if char in special else char for char in text)

    where = "file=" + escape(printable(file).replace("\\", "/"), "%:,") + (f",line={line}" if line else "")
    return f"::{level} {where},title=gamebatch::" + escape(message, "%\r\n")
