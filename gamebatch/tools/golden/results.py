"""What checking a case, and a suite, came to."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from gamebatch.documents.errors import Diagnostic, ScenarioError
from gamebatch.documents.leeway import EXACT, Leeway
from gamebatch.documents.text import Json, plural, printable, shell_line
from gamebatch.replay.settings import SETTINGS_FILE, settings_for
from gamebatch.system.large_files import Content
from gamebatch.tools.golden.suite import Case

# A known failure is one that its scenario says it is.
PASSED, FAILED, ERROR, KNOWN = "passed", "failed", "error", "known"
# What an engine did, by the cause of its giving no output.
NO_ANSWER = {
    "crash": "crashed",
    "timeout": "timed out",
    "endless-output": "wrote without end",
    "missing-output": "wrote no output",
    "malformed-output": "wrote an output that cannot be read",
}


class Lesson(NamedTuple):
    """One case of a fault, as a student is shown it. It is plain data, which is stored as JSON."""

    rule_text: str
    # The move that went wrong, and the game before it: rows of pieces by their labels, or else lines.
    # A piece is its name, its details and its role in the move.
    move: str
    picture: dict[str, list[list[str]]]
    drawing: list[str]
    # The later command that shows it, if the move's own entry does not.
    shown_by: str
    expected: str
    got: str
    # Where the move is in the example. This and the next two are empty if there is none.
    place: str = ""
    # The text of a smallest scenario in which this happens, and of its right output.
    example: str = ""
    example_output: str = ""
    # Whether gamebatch needs more than the example to know its game.
    needs_flags: bool = False
    # The suite's own, since a Java project looks for its input there, and the text of its settings.
    input_folder: str = "input"
    settings: str = ""

    def example_files(self) -> dict[str, bytes]:
        """The example as a suite of one test."""
        files = {
            f"{self.input_folder}/example.json": self.example,
            "ref/ref_example.json": self.example_output,
        }
        files[SETTINGS_FILE] = self.settings
        return {name: text.encode() for name, text in files.items() if text}

    def command(self, folder: str, engine_flags: Sequence[str]) -> str:
        """It checks an engine on that suite."""
        return shell_line(
            "gamebatch", "check", folder, *engine_flags, *["--rules", "none"] * self.needs_flags
        )


class Fault(NamedTuple):
    """What another engine's failures have in common if they are one and the same."""

    cause: str
    command: str | None = None
    rule: str | None = None
    signature: str = ""
    # What is wrong, as a sentence with no full stop. Without a game there is none.
    text: str = ""
    # True if no experiment has confirmed it.
    is_guess: bool = False
    lesson: Lesson | None = None

    def __str__(self) -> str:
        """The heading that every report gives it."""
        if self.text:
            rule = f" (rule {self.rule})" if self.rule else ""
            return printable(f"{'A guess: ' * self.is_guess}{self.text}{rule}")
        if self.command:
            return printable(", ".join(filter(None, (self.command, self.signature))))
        return printable(f"{self.cause}: {self.signature}") if self.signature else self.cause

    def to_json(self) -> dict[str, Json]:
        return self._asdict() | {"lesson": self.lesson and self.lesson._asdict()}

    @classmethod
    def from_json(cls, value: Json) -> "Fault":
        return cls(**value | {"lesson": value["lesson"] and Lesson(**value["lesson"])})

    def heading(self, tests: int) -> str:
        verb = "may explain" if self.is_guess else "explains"
        return f"{self}. This {verb} {plural(tests, 'failing test')}."

    def lines(self) -> list[str]:
        """Its lesson as text."""
        if (lesson := self.lesson) is None:
            return []
        told = {
            f"rule {self.rule}": lesson.rule_text,
            "the move": lesson.move,
            "and then": lesson.shown_by,
            "expected": lesson.expected,
            "got": lesson.got,
        }
        return [printable(f"{label}: {text}") for label, text in told.items() if text]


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
    # For another engine: its faults, the step that is blamed for the first, and the output it gave.
    faults: tuple[Fault, ...] = ()
    blamed_step: int | None = None
    actual: Content | None = None
    # The file in the folder of --results that its output was looked for in.
    output_file: str | None = None
    # False when its input is opaque JSON, which cannot be replayed.
    has_game: bool = True
    # True when the engine's output is our own, so that only the reference differs.
    agrees_with_us: bool = False
    # How its output was allowed to differ, and which of those paths are known to mean nothing in it.
    leeway: Leeway = EXACT
    unmatched: Leeway = EXACT
    # True if a busy machine may be the cause of another engine's failure.
    is_doubtful: bool = False
    # True if the engine gets it right once its faults are granted.
    is_excused: bool = False

    @property
    def fault(self) -> Fault | None:
        return self.faults[0] if self.faults else None

    @property
    def has_failed(self) -> bool:
        return self.status in (FAILED, ERROR)


def idle_paths(results: Iterable[Result]) -> Iterator[Diagnostic]:
    """A warning for each path of `ignore` or `unordered` that matches nothing in a whole suite."""
    suites: dict[Leeway, list[Result]] = {}
    for result in results:
        suites.setdefault(result.leeway, []).append(result)
    for leeway, own in suites.items():
        for key, what in (("ignore", "nothing"), ("unordered", "no list")):
            for index, path in enumerate(getattr(leeway, key)):
                is_idle = all(path in getattr(result.unmatched, key) for result in own)
                if is_idle and (settings := settings_for(own[0].case.input).document):
                    yield settings.diagnostic((key, index), f"this matches {what} in any output", "warning")


def error_result(case: Case, status: str, cause: str, error: ScenarioError) -> Result:
    first = next((found for found in error.diagnostics if found.severity == "error"), error.diagnostics[0])
    line = first.place.line if first.place else None
    return Result(case, status, cause, tuple(str(error).split("\n")), first.file, line)


def _hardness(result: Result) -> tuple[bool, int, int, int]:
    """The easiest failure to read has an output, no other fault, and goes wrong soonest."""
    return result.cause != "mismatch", len(result.faults), result.game or 0, result.step or 0


class Scored(NamedTuple):
    """What came of one of a suite's checks of a project, such as that for a README."""

    name: str
    points: float
    max: float
    # Why it earned that. If it was not run, why not.
    details: Sequence[str] = ()
    was_run: bool = True

    @property
    def has_failed(self) -> bool:
        return self.was_run and self.points < self.max

    def __str__(self) -> str:
        result = f"{self.points:g}/{self.max:g}" if self.was_run else "not run"
        return printable(f"{self.name}: {result}" + "".join(f"; {line}" for line in self.details[:1]))


class Score(NamedTuple):
    earned: float
    max: float
    # The cases that -k left out, and what they are worth.
    left_out: int = 0
    left_out_points: float = 0.0
    # The part of `earned` that the cap on a fault's cost gave back.
    given_back: float = 0.0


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
    checks: Sequence[Scored] = ()
    # The inputs whose expectations were rewritten, each with how many, and the references that were removed.
    mended: Mapping[str, int] = {}
    pruned: Sequence[str] = ()

    def leeways(self) -> list[str]:
        """In words, each way in which an output was allowed to differ, apart from rounding."""
        used = dict.fromkeys(result.leeway._replace(decimals=None) for result in self.results)
        return list(dict.fromkeys(line for leeway in used for line in leeway.lines()))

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
        groups: dict[str, tuple[Fault, list[Result]]] = {}
        for result in sorted(self.results, key=_hardness):
            for fault in result.faults:
                groups.setdefault(str(fault), (fault, []))[1].append(result)
        return sorted(groups.values(), key=lambda group: (group[0].cause != "mismatch", -len(group[1])))

    @property
    def exit_code(self) -> int:
        if self.error or self.count(ERROR):
            return 2
        has_failed = self.count(FAILED) or any(check.has_failed for check in self.checks)
        return int(bool(has_failed or not self.results or (self.orphans and not self.filtered)))

    @property
    def emptiness(self) -> str | None:
        """Why there was nothing to check, if so."""
        if self.results or self.error:
            return None
        if os.path.basename(os.path.abspath(self.folder)) == "input":
            return "no scenario found under input/; give the folder that holds input/ and ref/"
        return "no scenario matches the filter" if self.filtered else "no scenario found under input/"
