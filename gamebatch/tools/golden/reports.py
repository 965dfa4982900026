"""An outcome as a summary line, as JSON and as JUnit XML."""

from xml.etree import ElementTree

from gamebatch.documents.text import Json, plural, printable
from gamebatch.tools.golden.results import ERROR, FAILED, KNOWN, PASSED, Outcome, Result, Score, Scored
from gamebatch.tools.golden.scores import plain_number, worth_of

ORPHAN = "this reference has no input"
STOPPED = "the check stopped with an error"


def summary(outcome: Outcome) -> str:
    parts = [f"{outcome.count(PASSED)} passed", f"{outcome.count(FAILED)} failed"]
    if outcome.error:
        parts = [STOPPED]
    if known := outcome.count(KNOWN):
        parts.append(plural(known, "known failure"))
    if faults := outcome.faults():
        parts.append(plural(len(faults), "distinct fault"))
    if failed := sum(check.has_failed for check in outcome.checks):
        parts.append(f"{plural(failed, 'other check')} failed")
    if unrun := sum(not check.was_run for check in outcome.checks):
        parts.append(f"{plural(unrun, 'other check')} not run")
    if outcome.count(ERROR):
        parts.append(f"{outcome.count(ERROR)} with bad input")
    if outcome.updated:
        written = f"{plural(len(outcome.updated), 'reference')} written"
        parts.append(f"{written} from another engine's output" if outcome.other_engine else written)
    if outcome.mended:
        parts.append(f"{plural(sum(outcome.mended.values()), 'expectation')} rewritten")
    if outcome.pruned:
        parts.append(f"{plural(len(outcome.pruned), 'reference')} removed")
    if outcome.orphans:
        parts.append(f"{plural(len(outcome.orphans), 'reference')} with no input")
    return "; ".join([", ".join(parts), *outcome.leeways()])


def rewritten(outcome: Outcome) -> str:
    """What is said of each reference that was written."""
    return f"was rewritten from {outcome.other_engine}" if outcome.other_engine else "was rewritten"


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
            **(_points(result) if outcome.score else {}),
        }
        for result in outcome.results
    ]
    return {
        "formatVersion": 1,
        "ok": outcome.exit_code == 0,
        "passed": outcome.count(PASSED),
        "failed": outcome.count(FAILED),
        "errors": outcome.count(ERROR),
        "known": outcome.count(KNOWN),
        "problem": outcome.error or outcome.emptiness,
        "cases": cases,
        "faults": [
            {
                **{key: getattr(fault, key) for key in ("cause", "command", "rule", "signature")},
                "text": str(fault),
                "guess": fault.is_guess,
                "cases": [printable(result.case.name) for result in results],
            }
            for fault, results in outcome.faults()
        ],
        "orphans": list(map(printable, outcome.orphans)),
        "updated": list(map(printable, outcome.updated)),
        "updatedFrom": (outcome.other_engine or "gamebatch") if outcome.updated else None,
        "mended": list(map(printable, outcome.mended)),
        "pruned": list(map(printable, outcome.pruned)),
        "leeway": outcome.leeways(),
        "notes": list(map(str, outcome.notes)),
        **({"checks": list(map(check_json, outcome.checks))} if outcome.checks else {}),
        **({"score": _score(outcome.score)} if outcome.score else {}),
    }


def check_json(check: Scored) -> dict[str, Json]:
    points = {"score": plain_number(check.points) if check.was_run else None, "max": plain_number(check.max)}
    return {"name": check.name, **points, "details": list(map(printable, check.details))}


def _points(result: Result) -> dict[str, Json]:
    points, hidden = worth_of(result.case)
    earned = points if result.status == PASSED else 0
    return {"score": plain_number(earned), "max": plain_number(points), "hidden": hidden}


def _score(score: Score) -> dict[str, Json]:
    return {
        "earned": plain_number(score.earned),
        "max": plain_number(score.max),
        "leftOut": plain_number(score.left_out_points),
        **({"givenBack": plain_number(score.given_back)} if score.given_back else {}),
    }


def junit_report(outcome: Outcome) -> bytes:
    root = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(root, "testsuite", name="gamebatch")

    def add(name: str, seconds: float = 0) -> ElementTree.Element:
        names = {"classname": "gamebatch", "name": printable(name)}
        return ElementTree.SubElement(suite, "testcase", names, time=f"{seconds:.3f}")

    told = {
        "updated": [*outcome.updated, *outcome.mended],
        "pruned": outcome.pruned,
        "leeway": outcome.leeways(),
    }
    if any(told.values()):
        properties = ElementTree.SubElement(suite, "properties")
        for name, values in told.items():
            for value in values:
                ElementTree.SubElement(properties, "property", name=name, value=printable(value))
    updated = set(outcome.updated)
    for result in outcome.results:
        case = add(result.case.name, result.seconds)
        if result.status == KNOWN:
            ElementTree.SubElement(case, "skipped", message=f"known failure: {result.details[0]}")
        elif result.has_failed:
            tag = "error" if result.status == ERROR else "failure"
            failure = ElementTree.SubElement(case, tag, message=result.cause or "")
            failure.text = "\n".join(map(printable, result.details))
        if result.case.reference in updated:
            reference = printable(result.case.reference)
            ElementTree.SubElement(
                case, "system-out"
            ).text = f"not compared: {reference} {rewritten(outcome)}"
    for check in outcome.checks:
        case = add(check.name)
        if check.has_failed or not check.was_run:
            ElementTree.SubElement(case, "failure" if check.was_run else "skipped", message=str(check))
    for orphan in outcome.orphans:
        ElementTree.SubElement(add(orphan), "skipped" if outcome.filtered else "failure", message=ORPHAN)
    for note in outcome.notes:
        ElementTree.SubElement(add(note.file), "skipped", message=note.message)
    if outcome.emptiness:
        ElementTree.SubElement(add(outcome.folder), "failure", message=outcome.emptiness)
    if outcome.error:
        stop = ElementTree.SubElement(add(outcome.folder), "error", message=STOPPED)
        stop.text = "\n".join(map(printable, outcome.error.split("\n")))

    counted = {"tests": "testcase", "failures": "*/failure", "errors": "*/error", "skipped": "*/skipped"}
    suite.attrib |= {key: str(len(suite.findall(query))) for key, query in counted.items()}
    ElementTree.indent(root)
    content: bytes = ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)
    return content
