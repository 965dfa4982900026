"""Running an engine on ever smaller inputs, and keeping the smallest that shows the same fault."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from hashlib import blake2b
from typing import Any, NamedTuple

from gamebatch.documents.document import Document, decode, indented
from gamebatch.documents.errors import LocatedError, ScenarioError, file_error
from gamebatch.documents.text import Json
from gamebatch.kit import Options
from gamebatch.kit.cuts import FaultPlace, drop_items, size_in_commands, size_in_items
from gamebatch.kit.scenarios import AnyScenario
from gamebatch.replay.loading import read_settled
from gamebatch.replay.loop import all_entries, trace
from gamebatch.replay.rules import has_no_game, reporting_game_errors
from gamebatch.tools.conformance.coverage import upcoming_open_rule
from gamebatch.tools.conformance.engine import Engine
from gamebatch.tools.conformance.judging import judge_answer, judge_without_game
from gamebatch.tools.conformance.suite_packs import for_plain_files
from gamebatch.tools.golden.results import Result
from gamebatch.tools.golden.suite import Case

DEFAULT_RUNS = 300


class Candidate(NamedTuple):
    """An input that our own reader accepts."""

    document: Document
    # None with no game.
    scenario: AnyScenario | None
    # The open rules that it touches.
    open_rules: set[str]

    @property
    def content(self) -> bytes:
        return self.document.content or b""

    @property
    def warnings(self) -> int:
        return len(self.scenario.warnings) if self.scenario else 0


class Failing(NamedTuple):
    candidate: Candidate
    # In words.
    size: str
    result: Result


class _OutOfRunsError(Exception):
    pass


class _NoTrustedOutputError(ScenarioError):
    pass


@contextmanager
def errors_of_against() -> Iterator[None]:
    """An Engine places its errors at --engine. This places them at --against."""
    try:
        yield
    except LocatedError as error:
        raise type(error)(found._replace(file="--against") for found in error.diagnostics) from None


class Cutter:
    """The `Trial` that a game's tester is given. `best` holds the smallest failing input at every moment.

    A subclass says how an input is judged.
    """

    best: Failing

    def __init__(
        self,
        name: str,
        options: Options,
        open_rules: bool = False,
        max_runs: int = DEFAULT_RUNS,
        on_better: Callable[[Failing], None] = lambda best: None,
    ) -> None:
        """`name` is the file that the result will be."""
        self.name = name
        self.options = options._replace(strict=False)
        self.open_rules = open_rules
        self.max_runs = max_runs
        self.on_better = on_better
        self._picks_differ = False
        self.runs = 0
        self.is_done = False
        # A crash often follows from a state that was already wrong.
        self.earlier_difference: Result | None = None
        # By the digest of each input that has been run. It is None if the trusted engine failed.
        self._results: dict[bytes, Result | None] = {}

    def shrink(self, scenario: AnyScenario) -> None:
        """Shrink to where the engine differs from ours, with the game's own cuts."""
        tester = scenario.rules.tester()
        self._source, self._whole = scenario.document.name, self._export(scenario)
        with suppress(_OutOfRunsError):
            tester.shrink(scenario, self)
            self.is_done = True

    def _export(self, scenario: AnyScenario) -> Json:
        """The scenario in the plain format. From here on, the options say what that cannot."""
        tester = scenario.rules.tester()
        plain = tester.export(scenario)
        self.options = for_plain_files(self.options, tester)
        self._picks_differ = bool(tester.export_changes(scenario))
        return plain

    def start(self, scenario: Json, size: str) -> None:
        self._first = self._read(scenario)
        result = self._judge(self._first)
        if result.fault is None:
            raise file_error(self._source, self._why_nothing_fails())
        self._improve(Failing(self._first, size, result))

    def keeps(self, scenario: Json, size: str) -> bool:
        attempt = self._attempt(scenario, size)
        if attempt is None or attempt.result.fault != self.best.result.fault:
            return False
        self._improve(attempt)
        return True

    def place(self) -> FaultPlace | None:
        result = self.best.result
        if result.cause != "mismatch" or result.game is None or result.step is None:
            return None
        return FaultPlace(result.game, result.step, result.blamed_step)

    def probe(self, scenario: Json) -> None:
        if self.best.result.cause == "mismatch":
            return
        with suppress(_OutOfRunsError):
            attempt = self._attempt(scenario, "")
            if attempt and attempt.result.cause == "mismatch":
                # Its first line points into a file that is not kept.
                self.earlier_difference = attempt.result._replace(details=attempt.result.details[1:])

    def _improve(self, failing: Failing) -> None:
        self.best = failing
        self.on_better(failing)

    def _attempt(self, value: Json, size: str) -> Failing | None:
        """Run a smaller input. It does not count if the cut has made it unsound, or open to doubt."""
        try:
            candidate = self._read(value)
        except ScenarioError:
            return None
        first = self._first
        if not self.open_rules and not candidate.open_rules <= first.open_rules:
            return None
        if candidate.warnings > first.warnings:
            return None
        try:
            return Failing(candidate, size, self._judge(candidate))
        except _NoTrustedOutputError:
            return None

    def _read(self, value: Json) -> Candidate:
        """Raises ScenarioError if the game cannot read it, or cannot play it."""
        document = decode(self.name, indented(value))
        if has_no_game(self.options):
            return Candidate(document, None, set())
        with reporting_game_errors():
            scenario = read_settled(document, self.options)
            touched = {rule for step in trace(scenario) if (rule := upcoming_open_rule(scenario, step))}
        return Candidate(document, scenario, touched)

    def _judge(self, candidate: Candidate) -> Result:
        key = blake2b(candidate.content, digest_size=16).digest()
        if key not in self._results:
            if self.runs >= self.max_runs:
                raise _OutOfRunsError
            self.runs += 1
            # It stays None if the run raises.
            self._results[key] = None
            self._results[key] = self._run(candidate)._replace(actual=None)
        result = self._results[key]
        if result is None:
            raise _NoTrustedOutputError([])
        return result

    def _run(self, candidate: Candidate) -> Result:
        raise NotImplementedError

    def _why_nothing_fails(self) -> str:
        return "the fault does not show in the plain format"


class Shrinker(Cutter):
    """Judges each input as `check` would."""

    # The engine whose output is right, unless that is our own.
    trusted: Engine | None = None

    def __init__(self, engine: Engine, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.engine = engine

    def shrink_against(self, trusted: Engine, document: Document, scenario: AnyScenario | None) -> None:
        """Shrink to where the engine differs from a trusted one, by dropping items from lists."""
        self.trusted, self._source, self._whole = trusted, document.name, document.value
        if scenario:
            # As in `check`, a file that cannot be exported is handed over as written.
            with suppress(ScenarioError):
                self._whole = self._export(scenario)

        def size(value: Json) -> str:
            return size_in_commands(value) if scenario else size_in_items(value)

        with suppress(_OutOfRunsError):
            self.start(self._whole, size(self._whole))
            drop_items(self._whole, lambda smaller: self.keeps(smaller, size(smaller)))
            self.is_done = True

    def _why_nothing_fails(self) -> str:
        if self.trusted:
            return "the two engines agree on this file, so there is nothing to shrink"
        if self._judge(self._read(self._whole)).fault:
            return "the engine fails only with the open rules or unused decks left in; try --open-rules"
        if self._picks_differ:
            return "the engine gets this file right in the plain format, where its random picks differ"
        return "the engine gets this file right, so there is nothing to shrink"

    def _run(self, candidate: Candidate) -> Result:
        case, content, leeway = Case(self.name, self.name, ""), candidate.content, self.options.leeway
        if self.trusted is None:
            assert candidate.scenario
            expected = all_entries(candidate.scenario)
            answer = self.engine.run(self.name, content, len(indented(expected)))
            return judge_answer(case, candidate.scenario, expected, answer, leeway)
        any_json = candidate.scenario is None
        with errors_of_against():
            right = self.trusted.run(self.name, content, len(content), any_json)
        if right.entries is None:
            cause = "\n  ".join(["the trusted engine of --against fails on this file:", *right.details])
            raise _NoTrustedOutputError(file_error(self._source, cause).diagnostics)
        answer = self.engine.run(self.name, content, len(right.content or b""), any_json)
        return judge_without_game(case, candidate.document, right.output, answer, leeway)
