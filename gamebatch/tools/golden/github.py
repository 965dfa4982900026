"""An outcome for GitHub Actions: annotations, and a job summary, since a step shows only ten annotations."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from gamebatch.documents.text import plural, printable, without_log_commands
from gamebatch.tools.golden.reports import ORPHAN, STOPPED, rewritten, summary
from gamebatch.tools.golden.results import KNOWN, Outcome

# GitHub drops the whole of a step's summary if it is larger.
MAX_SUMMARY_BYTES = 1 << 20
# Kept free for the headings, and for saying what was left out.
_SPARE_BYTES = 1 << 10


class _Finding(NamedTuple):
    level: str
    file: str | None
    line: int | None
    cause: str
    details: tuple[str, ...] = ()

    def heading(self) -> str:
        place = f"{self.file}:{self.line}" if self.line else self.file
        return f"{self.level}: {place}: {self.cause}" if place else f"{self.level}: {self.cause}"


def report(outcome: Outcome) -> Iterator[str]:
    """Append the job summary to $GITHUB_STEP_SUMMARY, and yield the annotation lines to print."""
    findings = list(_findings(outcome))
    if path := os.environ.get("GITHUB_STEP_SUMMARY"):
        try:
            with open(path, "ab") as file:
                file.write(_job_summary(outcome, findings, room=MAX_SUMMARY_BYTES - file.tell()))
        except OSError as error:
            findings.append(_Finding("warning", None, None, f"no job summary was written: {error.strerror}"))
    yield from map(_annotation, findings)


def _findings(outcome: Outcome) -> Iterator[_Finding]:
    if outcome.error:
        yield _Finding("error", None, None, STOPPED, tuple(outcome.error.split("\n")))
    for result in outcome.results:
        if result.status == KNOWN:
            yield _Finding(
                "notice", _in_workspace(result.case.input), None, f"known failure: {result.details[0]}"
            )
        elif result.has_failed:
            file = result.file or result.case.input
            cause = str(result.fault or result.cause)
            if file != result.case.input:
                cause += f", in checking {_in_workspace(result.case.input)}"
            yield _Finding("error", _in_workspace(file), result.line, cause, result.details)
    for check in outcome.checks:
        if check.has_failed or not check.was_run:
            yield _Finding("error" if check.was_run else "warning", None, None, str(check))
    for orphan in outcome.orphans:
        yield _Finding("warning" if outcome.filtered else "error", _in_workspace(orphan), None, ORPHAN)
    if outcome.emptiness:
        yield _Finding("error", None, None, outcome.emptiness)
    for reference in outcome.updated:
        yield _Finding("notice", _in_workspace(reference), None, f"this reference {rewritten(outcome)}")


def _in_workspace(file: str) -> str:
    """GitHub finds a file by its path from the top of the repository, wherever the step runs."""
    path = Path(os.path.realpath(file))
    workspace = os.environ.get("GITHUB_WORKSPACE")
    if workspace and path.is_relative_to(top := os.path.realpath(workspace)):
        return path.relative_to(top).as_posix()
    return Path(file).as_posix()


def _annotation(finding: _Finding) -> str:
    properties = []
    if finding.file:
        properties.append("file=" + _escape(printable(finding.file), "%:,"))
    if finding.line:
        properties.append(f"line={finding.line}")
    properties.append("title=gamebatch")
    message = "\n".join(map(printable, finding.details or (finding.cause,)))
    return f"::{finding.level} {','.join(properties)}::" + _escape(message, "%\n")


def _escape(text: str, special: str) -> str:
    return "".join(f"%{ord(char):02X}" if char in special else char for char in without_log_commands(text))


def _job_summary(outcome: Outcome, findings: list[_Finding], room: int) -> bytes:
    """A line for every finding comes first, and details fill the room that is left."""
    if room < _SPARE_BYTES:
        return b""
    room -= _SPARE_BYTES
    lines = [_code(finding.heading()) for finding in findings]
    listed = _first_within(lines, room)
    blocks = [
        _code(finding.heading(), *(f"  {line}" for line in finding.details), "")
        for finding in findings
        if finding.details
    ]
    detailed = _first_within(blocks, room - sum(map(len, listed)))

    parts = [f"\n### gamebatch: {summary(outcome)}\n\n".encode(), *listed]
    if len(listed) < len(lines):
        parts.append(_left_out(plural(len(lines) - len(listed), "more line")))
    if detailed:
        parts += [b"\n#### Details\n\n", *detailed]
    if len(detailed) < len(blocks):
        parts.append(_left_out(f"the details of {plural(len(blocks) - len(detailed), 'failure')}"))
    return b"".join(parts)


def _code(*lines: str) -> bytes:
    """Lines of an indented code block, which no text can close or turn into markup."""
    return "".join(f"    {printable(line)}\n" for line in lines).encode()


def _first_within(parts: list[bytes], room: int) -> list[bytes]:
    for index, part in enumerate(parts):
        room -= len(part)
        if room < 0:
            return parts[:index]
    return parts


def _left_out(what: str) -> bytes:
    return f"\nGitHub's size limit leaves no room for {what}. The step's log has everything.\n".encode()
