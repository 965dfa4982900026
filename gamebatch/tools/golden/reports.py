"""An outcome for people, and for machines: JSON, JUnit XML and GitHub Actions annotations."""

import os

from gamebatch.documents.text import Json, plural, printable, shell_line
from gamebatch.tools.golden.results import ERROR, FAILED, PASSED, Outcome, Result
from gamebatch.tools.golden.suite import with_prefix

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
    updated = set(outcome.updated)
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
            "updated": result.case.reference in updated,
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
        "notes": list(map(str, outcome.notes)),
    }


def junit_report(outcome: Outcome) -> bytes:
    from xml.etree import ElementTree

    root = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(root, "testsuite", name="gamebatch")

    def add(name: str, file: str, seconds: float = 0) -> ElementTree.Element:
        names = {"classname": "gamebatch", "name": printable(name), "file": printable(file)}
        return ElementTree.SubElement(suite, "testcase", names, time=f"{seconds:.3f}")

    updated = set(outcome.updated)
    for result in outcome.results:
        case = add(result.case.name, result.case.input, result.seconds)
        if result.status != PASSED:
            tag = "error" if result.status == ERROR else "failure"
            failure = ElementTree.SubElement(case, tag, message=result.cause or "")
            failure.text = "\n".join(map(printable, result.details))
        if result.case.reference in updated:
            reference = printable(result.case.reference)
            properties = ElementTree.SubElement(case, "properties")
            ElementTree.SubElement(properties, "property", name="updated", value=reference)
            ElementTree.SubElement(case, "system-out").text = f"not compared: {reference} was rewritten"
    for orphan in outcome.orphans:
        ElementTree.SubElement(
            add(orphan, orphan), "skipped" if outcome.filtered else "failure", message=ORPHAN
        )
    for note in outcome.notes:
        ElementTree.SubElement(add(note.file, note.file), "skipped", message=note.message)
    if outcome.emptiness:
        ElementTree.SubElement(add(outcome.folder, outcome.folder), "failure", message=outcome.emptiness)

    counted = {"tests": "testcase", "failures": "*/failure", "errors": "*/error", "skipped": "*/skipped"}
    suite.attrib |= {key: str(len(suite.findall(query))) for key, query in counted.items()}
    ElementTree.indent(root)
    content: bytes = ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)
    return content
