"""A first, silent play that turns named cards into indices and judges expectations.

After it every command is a plain action, so replay knows of neither, and any error precedes the output.
"""

from gamebatch.documents.document import MAX_ERRORS
from gamebatch.documents.errors import Diagnostic, ScenarioError
from gamebatch.documents.report import Report
from gamebatch.documents.text import Json, JsonPath, clip, fold, plural, printable, show
from gamebatch.games.gwentstone.core.commands.base import Action, Move
from gamebatch.games.gwentstone.core.commands.open_rules import OpenStep, advice_on, open_rule
from gamebatch.games.gwentstone.core.dealing import deal
from gamebatch.games.gwentstone.core.effects.choices import describe_choice
from gamebatch.games.gwentstone.core.opening import Scenario, step_path
from gamebatch.games.gwentstone.core.pieces import Card
from gamebatch.games.gwentstone.core.state import Position, State
from gamebatch.games.gwentstone.format.names import ScriptedCommand, named_positions
from gamebatch.replay.replay import Step
from gamebatch.replay.verdicts import failures


class UnplayableError(ScenarioError):
    """A name matches nothing. `scenario` has each game as far as it can be played."""

    def __init__(self, diagnostics: list[Diagnostic], scenario: Scenario) -> None:
        super().__init__(diagnostics)
        self.scenario = scenario

    def __reduce__(self) -> tuple[type, tuple[list[Diagnostic]]]:
        return ScenarioError, (self.diagnostics,)


def rehearse(scenario: Scenario, report: Report) -> Scenario:
    sound_so_far = not report.errors
    rehearsal = _Rehearsal(report)
    wins = (0, 0)
    for index, game in enumerate(scenario.games):
        state = deal(scenario.ruleset, game)
        state.earlier_wins = wins
        rehearsal.play(state, game.actions, index)
        wins = state.wins()

    shown = rehearsal.failures()
    warnings = scenario.warnings + advice_on(rehearsal.open_steps, report.document)
    scenario = scenario._replace(
        expectations=rehearsal.expectations, failures=tuple(shown), warnings=warnings
    )
    if report.errors and sound_so_far:
        # An earlier failure is often why a name matches nothing.
        raise UnplayableError(report.in_file_order(shown), scenario)
    return scenario


class _Rehearsal:
    def __init__(self, report: Report) -> None:
        self.report = report
        self.expectations = 0
        # Moves that an open rule refuses, and whose expectation holds without naming it.
        self.open_steps: list[OpenStep] = []
        self._failed: list[Diagnostic] = []
        self._failure_count = 0
        # The moves of this game that were refused, though nothing said that they would be.
        self._surprises: list[Step] = []

    def failures(self) -> list[Diagnostic]:
        if unshown := self._failure_count - len(self._failed):
            return [
                *self._failed,
                Diagnostic(self.report.document.name, f"and {unshown} more", severity="note"),
            ]
        return self._failed

    def play(self, state: State, commands: list[Action], game: int) -> None:
        self._surprises = []
        for number, command in enumerate(list[object](commands)):
            expect = command.fields.get("expect") if isinstance(command, ScriptedCommand) else None
            action = self._settled(command, state, step_path(game, number))
            if action is None:
                # What follows a command that cannot be played would only fail because of it.
                del commands[number:]
                return
            commands[number] = action
            rule = open_rule(action, state, game) if expect else None
            entry = action.perform(state)
            # A refused move has changed nothing, so it can be asked why afterwards.
            refusal = (
                action.refusal(state) if entry and "error" in entry and isinstance(action, Move) else None
            )
            step = Step(game, number, action, entry, refusal, [], state)
            if expect:
                self._judge(expect, step, rule)
            if refusal and not _expects_a_refusal(expect or {}):
                self._surprises.append(step)

    def _settled(self, command: object, state: State, path: JsonPath) -> Action | None:
        if not isinstance(command, ScriptedCommand):
            return command if isinstance(command, Action) else None
        action = resolve(command, state, path, self.report)
        if action is None:
            error = self.report.errors[-1]
            self.report.errors[-1] = error._replace(message=error.message + self._earlier_refusal())
        return action

    def _judge(self, expect: dict[str, Json], step: Step, rule: str | None) -> None:
        self.expectations += 1
        found = list(failures(expect, step, rule))
        if step.refusal and step.refusal.rule == rule and not found and "rule" not in expect:
            self.open_steps.append(OpenStep(step.game, step.number, step.refusal.rule))
        self._failure_count += len(found)
        for inner, cause in found[: MAX_ERRORS - len(self._failed)]:
            path = (*step_path(step.game, step.number), "expect", *inner)
            self._failed.append(
                self.report.document.diagnostic(path, cause + self._earlier_refusal(), "failed")
            )

    def _earlier_refusal(self) -> str:
        """The tail of a message: the first move that was refused unexpectedly, which is often the cause."""
        if not self._surprises:
            return ""
        first, others = self._surprises[0], len(self._surprises) - 1
        assert first.action
        assert first.refusal
        place = self.report.document.diagnostic(step_path(first.game, first.number), "").place
        where = f"command {first.number}, line {place.line}" if place else f"command {first.number}"
        refusal = printable(f"rule {first.refusal.rule}: {first.refusal.message}")
        more = f" ({plural(others, 'later move')} too)" if others else ""
        return f"; earlier, {first.action.command} ({where}) was refused by {refusal}{more}"


def _expects_a_refusal(expect: dict[str, Json]) -> bool:
    return expect.get("ok") is False or "rule" in expect or "error" in expect


def resolve(command: ScriptedCommand, state: State, path: JsonPath, report: Report) -> Action | None:
    fields = dict(command.fields)
    if "card" in fields:
        fields["handIdx"] = _find_in_hand(fields["card"], state, (*path, "card"), report)
    if type(fields.get("option")) is str:
        fields["option"] = _find_option(fields["option"], state, (*path, "option"), report)
    for key in named_positions(command.action_class, fields):
        fields[key] = _find_on_table(fields[key], state, (*path, key), report)
    values = [fields[argument.key] for argument in command.action_class.arguments.values()]
    return None if None in values else command.action_class(*values)


def _find_in_hand(name: str, state: State, path: JsonPath, report: Report) -> int | None:
    hand = state.active.hand
    for index, card in enumerate(hand):
        if card.type.name == name:
            return index
    report.error(path, f"player {state.turn} has no {show(name)} in hand; it holds {_listing(hand)}")
    return None


def _find_on_table(name: str, state: State, path: JsonPath, report: Report) -> Position | None:
    found = [state.position_of(minion) for minion in state.minions() if minion.type.name == name]
    if len(found) == 1:
        return found[0]
    if found:
        places = " or ".join(f'{{"x": {x}, "y": {y}}}' for x, y in found)
        report.error(path, f"{len(found)} minions are named {show(name)}; write {places}")
    else:
        listing = _listing([minion.card for minion in state.minions()])
        report.error(path, f"no {show(name)} is on the table; it holds {listing}")
    return None


def _find_option(name: str, state: State, path: JsonPath, report: Report) -> int | None:
    choice = describe_choice(state)
    if choice is None:
        report.error(path, f"no choice is pending, so {show(name)} is not an option")
        return None
    options = choice["options"]
    found = [index for index, option in enumerate(options) if fold(option["name"]) == fold(name)]
    if len(found) == 1 or (found and "handIdx" in options[0]):
        return found[0]
    if found:
        report.error(
            path, f"{len(found)} options are named {show(name)}; write {' or '.join(map(str, found))}"
        )
    else:
        report.error(
            path, f"{show(name)} is not among the options: {show([o['name'] for o in options], 200)}"
        )
    return None


def _listing(cards: list[Card]) -> str:
    return clip(printable(", ".join(card.type.name for card in cards)), 200) or "nothing"
