"""What checking a case, and a suite, came to."""

import os
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from gamebatch.documents.errors import Diagnostic, ScenarioError
from gamebatch.documents.text import printable
from gamebatch.system.large_files import Content
from gamebatch.tools.golden.suite import Case

PASSED, FAILED, ERROR = "passed", "failed", "error"


class Fault(NamedTuple):
    """What another engine's failures have in common if they are one and the same."""

    cause: str
    command: str | None = None
    rule: str | None = None
    signature: str = ""

    def __str__(self) -> str:
        if self.command:
            rule = f"rule {self.rule}" if self.rule else ""
            return printable(", ".join(filter(None, (self.command, rule, self.signature))))
        return printable(f"{self.cause}: {self.signature}") if self.signature else self.cause


class Result(NamedTuple):
    case: Case
    status: str = PASSED
    # One of the causes listed in docs/commands.md.
    cause: str | None = None
    details: tuple[str, ...] = ()
    # The place to look at.
    file: str | None = None
    line: int | None = None
    game: int | None = None
    step: int | None = None
    warnings: tuple[Diagnostic, ...] = ()
    seconds: float = 0.0
    # The files of the packs and plug-ins that the scenario uses.
    extensions: tuple[str, ...] = ()
    # For another engine: its fault, the step that is blamed for it, and the output it gave.
    fault: Fault | None = None
    blamed_step: int | None = None
    actual: Content | None = None
    # The file in the folder of --results that its output was looked for in.
    output_file: str | None = None
    # False when its input is opaque JSON, which cannot be replayed.
    has_game: bool = True
    # True when the engine's output is our own, so that only the reference differs.
    agrees_with_us: bool = False
    # The places to which fractions were rounded.
    decimals: int | None = None
    # True if a busy machine may be the cause of another engine's failure.
    is_doubtful: bool = False


def error_result(case: Case, status: str, cause: str, error: ScenarioError) -> Result:
    first = next((found for found in error.diagnostics if found.severity == "error"), error.diagnostics[0])
    line = first.place.line if first.place else None
    return Result(case, status, cause, tuple(str(error).split("\n")), first.file, line)


class Score(NamedTuple):
    earned: float
    max: float
    # The cases that -k left out, and what they are worth.
    left_out: int = 0
    left_out_points: float = 0.0


class Outcome(NamedTuple):
    folder: str
    results: list[Result]
    orphans: list[str]
    # The text given to -k, if any.
    pattern: str | None
    # The references that were written.
    updated: list[str]
    started: datetime
    # What was checked, if it was not our own engine: a command, or a folder of outputs.
    engine: str | None = None
    results_folder: str | None = None
    # What the walk over the folder could not follow.
    notes: Sequence[Diagnostic] = ()
    # What stopped the check before it had a result.
    error: str | None = None
    # None unless the suite has a [points] table.
    score: Score | None = None

    @property
    def other_engine(self) -> str | None:
        """Whose outputs were checked, in words, unless they were our own."""
        if self.engine is not None:
            return printable(f"the output of {self.engine}")
        if self.results_folder is not None:
            return printable(f"the outputs in {self.results_folder}")
        return None

    @property
    def filtered(self) -> bool:
        return self.pattern is not None

    def count(self, status: str) -> int:
        return sum(result.status == status for result in self.results)

    def faults(self) -> list[tuple[Fault, list[Result]]]:
        """Each fault with its failures, the commonest first. Crashes, often a mere consequence, come last."""
        groups: dict[Fault, list[Result]] = {}
        for result in self.results:
            if result.fault:
                groups.setdefault(result.fault, []).append(result)
        return sorted(groups.items(), key=lambda group: (group[0].cause != "mismatch", -len(group[1])))

    @property
    def exit_code(self) -> int:
        if self.error or self.count(ERROR):
            return 2
        return int(bool(self.count(FAILED) or not self.results or (self.orphans and not self.filtered)))

    @property
    def emptiness(self) -> str | None:
        """Why there was nothing to check, if so."""
        if self.results or self.error:
            return None
        if os.path.basename(os.path.abspath(self.folder)) == "input":
            return "no scenario found under input/; give the folder that holds input/ and ref/"
        return "no scenario matches the filter" if self.filtered else "no scenario found under input/"
