"""Settling commands as they are played: looking up names, and judging expectations."""

from collections.abc import Iterable
from itertools import islice
from typing import Any, NamedTuple

from gamebatch.documents.document import MAX_ERRORS, Document
from gamebatch.documents.errors import Diagnostic
from gamebatch.documents.records import Fields
from gamebatch.documents.report import MAX_WARNINGS, Problems, Report
from gamebatch.documents.text import plural, printable
from gamebatch.kit.actions import Action, Entry, Step
from gamebatch.kit.game import AnyGame
from gamebatch.kit.scenarios import AnyScenario, step_path
from gamebatch.kit.state import Event, State
from gamebatch.replay.deserializer import UnsoundError
from gamebatch.replay.scripted import Scripted
from gamebatch.replay.verdicts import INNER_KEYS, failures


class OpenStep(NamedTuple):
    """A command that an open rule decides."""

    game: int
    number: int
    rule: str


class Findings:
    """What playing has shown of names and expectations. Those of a file's parts add up."""

    def __init__(self) -> None:
        # The names that matched nothing.
        self.errors: list[Diagnostic] = []
        self.expectations = self.failure_count = 0
        self.failures: list[Diagnostic] = []
        # Moves that an open rule refuses, and whose expectation holds without naming it.
        self.open_steps: list[OpenStep] = []

    def add(self, later: "Findings") -> None:
        # One error past the limit lets a report say that it has stopped.
        self.errors = [*self.errors, *later.errors][: MAX_ERRORS + 1]
        self.expectations += later.expectations
        self.failure_count += later.failure_count
        self.failures = [*self.failures, *later.failures][:MAX_ERRORS]
        self.open_steps += later.open_steps

    def settle(self, scenario: AnyScenario) -> AnyScenario:
        """The scenario with these findings. Raises UnsoundError if a name matched nothing."""
        failed = list(self.failures)
        if unshown := self.failure_count - len(failed):
            failed.append(Diagnostic(scenario.document.name, f"and {unshown} more", severity="note"))
        settled = scenario._replace(
            warnings=scenario.warnings + advice_on(self.open_steps, scenario.rules, scenario.document),
            is_settled=True,
            expectations=self.expectations,
            failures=tuple(failed),
        )
        if self.errors:
            report = Report(scenario.document, find_duplicates=False)
            report.add(Problems(scenario.warnings + self.errors))
            raise UnsoundError(report, settled)
        return settled


class Examiner:
    def __init__(self, scenario: AnyScenario, earlier_games: int = 0) -> None:
        self.scenario = scenario
        self.findings = Findings()
        self._game = earlier_games - 1
        # The plain commands of the game under way.
        self.actions: list[Action[Any]] = []
        self._is_stuck = False
        # The moves of this game that were refused, though nothing said that they would be.
        self._surprises: list[Step[Any]] = []

    def start_game(self) -> None:
        self._game += 1
        self.actions = []
        self._surprises = []
        self._is_stuck = False

    def perform(self, command: Action[Any], state: State) -> Entry | None:
        game, number = self._game, len(self.actions)
        action = None if self._is_stuck else self._resolve(command, state, game, number)
        if action is None:
            # What follows a command that cannot be played would only fail because of it.
            self._is_stuck = True
            return None
        self.actions.append(action)
        expect = command.fields.get("expect", {}) if isinstance(command, Scripted) else {}
        open_rule = self.scenario.rules.open_rule(action, state, game) if expect else None
        events: list[Event] = []
        if listens := not INNER_KEYS.isdisjoint(expect):
            state.listen(events)
        entry = action.perform(state)
        if listens:
            state.listen(None)
        # A refused move has changed nothing, so it can be asked why afterwards.
        refusal = action.refusal(state) if entry and "error" in entry else None
        if expect or refusal:
            step = Step(game, number, action, entry, refusal, events, state)
            if expect:
                self.judge(expect, step, open_rule)
            if refusal and not _expects_a_refusal(expect):
                self._surprises.append(step)
        return entry

    def _resolve(self, command: Action[Any], state: State, game: int, number: int) -> Action[Any] | None:
        if not isinstance(command, Scripted):
            return command
        report = Report(self.scenario.document, find_duplicates=False)
        action = command.resolve(state, step_path(game, number), report)
        if action is None:
            *others, last = report.errors
            self.findings.errors += [*others, last._replace(message=last.message + self.earlier_refusal())]
        return action

    def judge(self, expect: Fields, step: Step[Any], open_rule: str | None) -> None:
        self.findings.expectations += 1
        found = list(failures(expect, step, self.scenario.rules, open_rule))
        if step.refusal and step.refusal.rule == open_rule and not found and "rule" not in expect:
            self.findings.open_steps.append(OpenStep(step.game, step.number, step.refusal.rule))
        self.findings.failure_count += len(found)
        for inner, cause in found[: MAX_ERRORS - len(self.findings.failures)]:
            path = (*step_path(step.game, step.number), "expect", *inner)
            self.findings.failures.append(
                self.scenario.document.diagnostic(path, cause + self.earlier_refusal(), "failed")
            )

    def earlier_refusal(self) -> str:
        """The tail of a message: the first move that was refused unexpectedly, which is often the cause."""
        if not self._surprises:
            return ""
        first, others = self._surprises[0], len(self._surprises) - 1
        assert first.action
        assert first.refusal
        place = self.scenario.document.diagnostic(step_path(first.game, first.number), "").place
        where = f"command {first.number}, line {place.line}" if place else f"command {first.number}"
        refusal = printable(f"rule {first.refusal.rule}: {first.refusal.message}")
        more = f" ({plural(others, 'later move')} too)" if others else ""
        return f"; earlier, {first.action.command} ({where}) was refused by {refusal}{more}"


def _expects_a_refusal(expect: Fields) -> bool:
    return expect.get("ok") is False or "rule" in expect or "error" in expect


def advice_on(steps: Iterable[OpenStep], rules: AnyGame, document: Document) -> list[Diagnostic]:
    """Warnings that --strict lets pass."""
    advice, remaining = [], iter(steps)
    for game, number, rule in islice(remaining, MAX_WARNINGS):
        message = (
            f"open rule {rule} decides this ({rules.open_rules[rule]}), and other engines may differ; "
            f'if that is meant, say so with "expect": {{"rule": "{rule}"}}'
        )
        advice.append(document.diagnostic(step_path(game, number), message, "warning"))
    if unshown := sum(1 for _ in remaining):
        message = f"and {plural(unshown, 'more command')} that an open rule decides"
        advice.append(Diagnostic(document.name, message, severity="note"))
    return [diagnostic._replace(is_advice=True) for diagnostic in advice]
