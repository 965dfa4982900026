"""The commands that a check suggests. They keep the flags that the check was given."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from gamebatch.documents.errors import ScenarioError
from gamebatch.documents.text import plural, shell_line
from gamebatch.kit import Options
from gamebatch.kit.contest import CODE_KEY
from gamebatch.replay.loading import open_input, read_settled
from gamebatch.replay.rules import reporting_game_errors
from gamebatch.system.files import load
from gamebatch.tools.golden.results import Outcome, Result
from gamebatch.tools.golden.scenario_parts import parts_of


class Hints(NamedTuple):
    outcome: Outcome
    options: Options
    # As --timeout and --html gave them, if they were given.
    timeout: float | None = None
    html: str | None = None
    # The flags that gave the engine, where they are not just --engine.
    engine_flags: Sequence[str] = ()

    def next_step(self, result: Result) -> str:
        """One line that says how to see, accept or shrink a failure, or "" if there is nothing to add."""
        scenario = result.case.input
        if result.fault and self.outcome.engine is not None:
            shrink = self.shrink(result)
            return f"to shrink it: {shrink}; {self._pages()}" if shrink else self._pages()
        # Another engine's fault is found against the reference, which no plug-in changes.
        if not result.fault and (advice := self._missing_code(scenario)):
            return advice
        if result.cause == "expectation":
            return f"to see it: {self.command('view', scenario)}; --update-expect accepts values"
        if result.cause != "mismatch":
            return ""
        if not result.has_game:
            return self._pages()
        if result.output_file is not None:
            return f"to see it: {self.command('view', scenario, '--actual', result.output_file)}"
        view = self.command("view", scenario, "--ref", result.case.reference)
        return f"to see it: {view}; to accept the new output, add --update"

    def command(self, *words: str) -> str:
        """A command line that reads the scenarios as the check did."""
        options = self.options
        flags = ["--rules", options.rules] if options.rules else []
        flags += options.variant_flags()
        if options.max_bytes is not None:
            flags += ["--max-size", str(options.max_bytes)]
        if options.strict:
            flags.append("--strict")
        return shell_line("gamebatch", *words, *flags)

    def review(self, result: Result) -> str:
        """The command that offers to write a reference: our output, or with no game, the engine's."""
        outcome = self.outcome
        words = ["check", outcome.folder, "--review"]
        if outcome.pattern is not None:
            words += ["-k", outcome.pattern]
        if not result.has_game and outcome.engine is not None:
            words += [*self.engine_words(), *self._timeout_flag()]
        if not result.has_game and outcome.results_folder is not None:
            words += ["--results", outcome.results_folder]
        if self.options.decimals is not None:
            words += ["--decimals", str(self.options.decimals)]
        return self.command(*words)

    def shrink(self, result: Result) -> str:
        """The command that shrinks an engine's failure, or "" if `shrink` would refuse the file."""
        engine = self.outcome.engine
        if engine is None or not result.fault or not result.has_game or not self._can_shrink(result):
            return ""
        words = [*self.engine_words(), "-o", "small.json", *self._timeout_flag()]
        return self.command("shrink", result.case.input, *words)

    def _can_shrink(self, result: Result) -> bool:
        """`shrink` needs a game that it can export, and an engine that differs from gamebatch itself."""
        try:
            with reporting_game_errors():
                document, options = open_input(result.case.input, self.options)
                scenario = read_settled(document, options)
                for part in parts_of(scenario):
                    scenario.rules.tester().export(part)
        except ScenarioError:
            return False
        return bool(scenario.games) and not result.agrees_with_us

    def _missing_code(self, scenario: str) -> str:
        """A saved game names no plug-ins, since data never loads code, but its tournament lists them."""
        folder = os.path.dirname(os.path.dirname(scenario))
        try:
            settings = load(os.path.join(folder, "tournament.json")).value
        except ScenarioError:
            return ""
        code = settings.get(CODE_KEY) if type(settings) is dict else None
        if type(code) is not list or len(code) <= len(self.options.code):
            return ""
        advice = f"this tournament was played with {plural(len(code), 'plug-in')}; add the same --plugin"
        copies = os.path.normpath(os.path.join(folder, CODE_KEY))
        return f"{advice} (see the copies in {shell_line(copies)})" if os.path.isdir(copies) else advice

    def engine_words(self) -> Sequence[str]:
        return self.engine_flags or ["--engine", self.outcome.engine or ""]

    def _timeout_flag(self) -> list[str]:
        return [] if self.timeout is None else ["--timeout", f"{self.timeout:g}"]

    def _pages(self) -> str:
        if self.html is None:
            return "to see it, add --html DIR"
        return f"to see it, open index.html in {shell_line(self.html)}"
