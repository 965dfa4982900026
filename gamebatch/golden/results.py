"""What checking a case, and a suite, came to."""

import os
from typing import NamedTuple

from gamebatch.documents.errors import Diagnostic, ScenarioError
from gamebatch.golden.suite import Case

PASSED, FAILED, ERROR = "passed", "failed", "error"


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
    # The files of the packs that the scenario uses.
    packs: tuple[str, ...] = ()


def error_result(case: Case, status: str, cause: str, error: ScenarioError) -> Result:
    first = next((found for found in error.diagnostics if found.severity == "error"), error.diagnostics[0])
    line = first.place.line if first.place else None
    return Result(case, status, cause, tuple(str(error).split("\n")), first.file, line)


class Outcome(NamedTuple):
    folder: str
    results: list[Result]
    orphans: list[str]
    filtered: bool
    updated: list[str]

    def count(self, status: str) -> int:
        return sum(result.status == status for result in self.results)

    @property
    def exit_code(self) -> int:
        if self.count(ERROR):
            return 2
        return int(bool(self.count(FAILED) or not self.results or (self.orphans and not self.filtered)))

    @property
    def emptiness(self) -> str | None:
        """Why there was nothing to check, if so."""
        if self.results:
            return None
        if os.path.basename(os.path.abspath(self.folder)) == "input":
            return "no scenario found under input/; give the folder that holds input/ and ref/"
        return "no scenario matches the filter" if self.filtered else "no scenario found under input/"
