"""Exporting a scenario with an opening in place of each "setup", and replaying it to see what changes."""

from gamebatch.documents.document import MAX_ERRORS
from gamebatch.documents.errors import Diagnostic, ScenarioError
from gamebatch.documents.report import Report
from gamebatch.documents.text import Json, plural
from gamebatch.games.gwentstone.engine.opening import GameScript
from gamebatch.games.gwentstone.engine.state import State
from gamebatch.games.gwentstone.rules import GwentStoneScenario
from gamebatch.games.gwentstone.scenarios.export import (
    export_changes,
    exported_games,
    plain_game,
    refuse_unexportable,
)
from gamebatch.games.gwentstone.testing.openings.rehearsal import Attempt
from gamebatch.games.gwentstone.testing.openings.search import MOST_ROUNDS, Found, Verdict, nearest
from gamebatch.kit import START, Exported, Options, Script, Step, step_path
from gamebatch.replay.scripted import expect_shape
from gamebatch.replay.verdicts import INNER_KEYS, failures


def export_with_openings(scenario: GwentStoneScenario) -> Exported:
    refuse_unexportable(scenario, takes_setups=True)
    rules = scenario.rules
    games: list[GameScript] = []
    refused: list[Diagnostic] = []
    faults: list[Diagnostic] = []
    remarks = export_changes(scenario)
    if not remarks and not any(game.setup.position for game in scenario.games):
        return Exported(exported_games(scenario, list(map(plain_game, scenario.games))))
    carry: Json = None
    plain_carry: Json = None
    for index, game in enumerate(scenario.games):
        original = _Original(scenario, index, carry, plain_carry)
        carry = original.carry
        if game.setup.position:
            found = nearest(original.start, plain_game(game).setup.seed, original.judge_attempt)
            if found is None or found.verdict.faults:
                refused += original.refusal(found)
                plain_carry = carry
                continue
            remarks += original.remarks(found)
            game = Script(found.attempt.opening, [*found.attempt.moves, *game.actions])
        games.append(plain_game(game))
        state = rules.new_state(games[-1].setup, plain_carry)
        for move in game.actions[: len(game.actions) - len(original.actions)]:
            move.perform(state)
        faults += original.judge(state).faults
        plain_carry = rules.carry(state)
    if refused:
        raise ScenarioError(refused[:MAX_ERRORS])
    return Exported(exported_games(scenario, games), tuple(remarks), tuple(faults[:MAX_ERRORS]))


class _Original:
    """One game as it was written, against which its exports are judged."""

    def __init__(self, scenario: GwentStoneScenario, index: int, carry: Json, plain_carry: Json) -> None:
        self.rules, self.document, self.index = scenario.rules, scenario.document, index
        self.plain_carry = plain_carry
        setup, self.actions = scenario.games[index]
        state = self.rules.new_state(setup, carry)
        self.start = state.copy()
        self.entries = [action.perform(state) for action in self.actions]
        self.carry = self.rules.carry(state)
        shape = expect_shape(self.rules.reader(None, Options()))
        report = Report(self.document, find_duplicates=False)
        # One that fails already cannot be changed for the worse.
        self.expectations = {
            number: shape.read(written["expect"], (), report) or {}
            for number, written in enumerate(self.document.value["games"][index]["actions"])
            if written.get("expect") and not scenario.failures_of(index, number)
        }

    def judge_attempt(self, attempt: Attempt) -> Verdict:
        state = attempt.state.copy()
        if self.plain_carry is not None:
            self.rules.inherit(state, self.plain_carry)
        return self.judge(state)

    def judge(self, state: State) -> Verdict:
        """Play the game's own commands from this state."""
        verdict = Verdict([], [])
        for number, (action, before) in enumerate(zip(self.actions, self.entries, strict=True)):
            open_rule = self.rules.open_rule(action, state, self.index)
            refusal = action.refusal(state)
            entry = action.perform(state)
            if entry != before:
                verdict.changed.append(number)
            step = Step(self.index, number, action, entry, refusal, [], state)
            expect = {
                key: each for key, each in self.expectations.get(number, {}).items() if key not in INNER_KEYS
            }
            unmet = next(failures(expect, step, self.rules, open_rule), None)
            if unmet:
                cause = f"this expectation would fail in the plain format: {unmet[1]}"
            elif bool(refusal) != ("error" in (before or {})):
                outcome = f"refused by rule {refusal.rule}" if refusal else "carried out"
                cause = f"this {action.command} would be {outcome} in the plain format"
            else:
                continue
            # Finding its line is slow, and most attempts are thrown away.
            verdict.faults.append(Diagnostic(self.document.name, cause, path=step_path(self.index, number)))
        return verdict

    def refusal(self, found: Found | None) -> list[Diagnostic]:
        if found is None:
            cause = f"no opening of up to {MOST_ROUNDS} rounds was found that plays these cards"
            return [self.document.diagnostic((*step_path(self.index, START), "setup"), cause, at_key=True)]
        first = found.verdict.faults[0]
        differing = ", ".join(found.differences) or "what came before it"
        cause = f'{first.message}; the nearest opening to the "setup" differs in {differing}'
        return [self.document.diagnostic(first.path or (), cause)]

    def remarks(self, found: Found) -> list[Diagnostic]:
        place = (*step_path(self.index, START), "setup")
        said = []
        if found.differences:
            cause = f"its opening of {plural(len(found.attempt.moves), 'move')} differs in "
            cause += ", ".join(found.differences)
            if changed := found.verdict.changed:
                cause += f"; that changes the output of {plural(len(changed), 'command')}, but no expectation"
            is_slight = not changed and not {"the table", "the hands"}.intersection(found.differences)
            said.append(self.document.diagnostic(place, cause, "note" if is_slight else "warning", True))
        if found.attempt.aims_at_empty_row:
            cause = "its opening aims at an empty row (open rule 4.14), and other engines may differ"
            said.append(self.document.diagnostic(place, cause, "warning", True))
        return said
