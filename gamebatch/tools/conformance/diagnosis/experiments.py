"""Running the engine on scenarios of our own making, within a budget."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from random import Random
from typing import Any

from gamebatch.documents.document import Document, indented
from gamebatch.documents.errors import ScenarioError
from gamebatch.kit import START, Action, Move, Query, Script
from gamebatch.kit.rules import TEST_KEYS
from gamebatch.kit.scenarios import AnyScenario
from gamebatch.replay.loop import all_entries, trace
from gamebatch.tools.conformance.coverage import upcoming_open_rule
from gamebatch.tools.conformance.diagnosis.model import Difference, Model, Run
from gamebatch.tools.conformance.engine import Answer, Engine
from gamebatch.tools.conformance.plain_copies import plain_copy

Actions = Sequence[Action[Any]]
_TRIAL_MOVES = 80


class OutOfRunsError(Exception):
    """The budget is spent, or there is no engine to run."""


class Lab:
    def __init__(self, engine: Engine | None) -> None:
        self.engine = engine
        self.runs_left = 0
        # Every output of the engine's that is known. A hypothesis must agree with them all.
        self.evidence: list[Run] = []
        self._answers: dict[bytes, Answer] = {}

    def run(self, scenario: AnyScenario, is_evidence: bool = True) -> Run:
        """Raises OutOfRunsError."""
        content = plain_text(scenario)
        if content not in self._answers:
            if self.engine is None or self.runs_left <= 0:
                raise OutOfRunsError
            self.runs_left -= 1
            answer = self.engine.run(scenario.document.name, content, len(indented(all_entries(scenario))))
            self._answers[content] = answer._replace(content=None)
            if answer.cause == "timeout":
                # Each further one would cost as much as many tests.
                self.engine = None
            if is_evidence and answer.entries is not None:
                self.evidence.append(Run(scenario, answer))
        return Run(scenario, self._answers[content])

    def known_commands(self) -> set[str]:
        scripts = (script for run in self.evidence for _, script in run.scenario.games)
        return {action.command for script in scripts for action in script}

    def first_wrong_move(self, model: Model, found: Difference) -> Difference:
        """Try a move that got the wrong verdict at earlier moments, to find where that began.

        Queries do not show all of a state. In the result, the move comes straight after the guilty one.
        """
        scenario, game, number = found.run.scenario, found.step.game, found.step.number
        actions = scenario.games[game].actions
        move = found.played.games[game].actions[number]
        # The moments, up to its own, at which the move should get the same verdict.
        moments: list[int] = []
        for step in trace(found.played, [game]):
            if step.number == number:
                break
            if not isinstance(step.action, Query):
                is_same = move.refusal(step.state) == found.steps[-1].refusal
                moments = [*moments, step.number] if is_same else []
        low, high = 0, len(moments) - 1
        while low < high:
            # Most often it is wrong from the first.
            middle = (low + high) // 2 if low else 0
            tried = [*moves_in(actions[: moments[middle] + 1]), actions[number]]
            other = model.difference(self.run(up_to(scenario, game, tried)))
            if other and (other.step.game, other.step.number) == (game, len(tried) - 1):
                found, high = other, middle
            else:
                low = middle + 1
        return found


def plain_text(scenario: AnyScenario) -> bytes:
    """As with a whole file, what cannot be exported is handed over as written."""
    with suppress(ScenarioError):
        if isinstance(plain := plain_copy(scenario), bytes):
            return plain
    return indented(scenario.document.value)


def moves_in(actions: Actions) -> list[Action[Any]]:
    return [action for action in actions if isinstance(action, Move)]


def with_games(scenario: AnyScenario, actions: dict[int, Actions]) -> AnyScenario:
    """A file with only these games, by their numbers, each with these commands."""
    document = scenario.document
    games = [
        document.value["games"][game] | {"actions": [action.to_json() for action in actions[game]]}
        for game in actions
    ]
    scripts = [Script(scenario.games[game].setup, list(actions[game])) for game in actions]
    # Its expectations are gone, so it needs a reference.
    header = {key: value for key, value in document.value.items() if key not in TEST_KEYS}
    return scenario._replace(document=Document(document.name, header | {"games": games}), games=scripts)


def alone(scenario: AnyScenario, game: int) -> AnyScenario:
    return with_games(scenario, {game: scenario.games[game].actions})


def up_to(scenario: AnyScenario, game: int, actions: Actions) -> AnyScenario:
    """The file as far as this game, which has these commands."""
    return with_games(
        scenario, {earlier: scenario.games[earlier].actions for earlier in range(game)} | {game: actions}
    )


def probed(model: Model, scenario: AnyScenario, game: int, last: int, known: Collection[str]) -> AnyScenario:
    """The file as far as this step, where the game's state is asked for after each move.

    Only the `known` queries are added, since an engine may lack those that its suite never asks.
    """
    played, tester = model.playing(scenario), scenario.rules.tester()
    actions: list[Action[Any]] = []
    for step in trace(played, [game]):
        actions += [] if step.number == START else [scenario.games[game].actions[step.number]]
        if not isinstance(step.action, Query):
            queries = (query for query in tester.probes(step.state) if query.command in known)
            actions += [query for query in queries if not played.rules.open_rule(query, step.state, game)]
        if step.number == last:
            break
    return up_to(scenario, game, actions)


def with_trial_moves(model: Model, scenario: AnyScenario, rng: Random) -> AnyScenario:
    """The last game goes on at random, with moves that are legal and moves that are not."""
    played, game = model.playing(scenario), len(scenario.games) - 1
    *_, last = trace(played, [game])
    rules, state, actions = played.rules, last.state, list(scenario.games[game].actions)
    # An engine may lack the moves that its suite has not asked for.
    kinds = [rules.commands[name] for name in dict.fromkeys(move.command for move in moves_in(actions))]
    for _ in range(_TRIAL_MOVES if kinds else 0):
        kind = rng.choice(kinds)
        assert issubclass(kind, Move)
        move = (
            kind.at_random(state, rng)
            if all(each.possible_values(state) for each in kind.arguments.values())
            else None
        )
        if move and state.outcome() is None and not rules.open_rule(move, state, game):
            move.perform(state)
            actions.append(scenario.rules.commands[move.command](*move.argument_values()))
    return up_to(scenario, game, actions)


def first_open_case(model: Model, scenario: AnyScenario) -> tuple[int, int] | None:
    """The game and the step at which the model's changes first lead a file into an open rule."""

    def cases(played: AnyScenario) -> set[tuple[int, int]]:
        return {(step.game, step.number + 1) for step in trace(played) if upcoming_open_rule(played, step)}

    played = model.playing(scenario)
    return None if played is scenario else min(cases(played) - cases(scenario), default=None)


def without_open_cases(model: Model, scenario: AnyScenario) -> AnyScenario:
    """The file without the commands that an open rule decides under the model."""
    played = model.playing(scenario)
    kept: dict[int, Actions] = {}
    carry = None
    for game, (setup, actions) in enumerate(played.games):
        state, closed = played.rules.new_state(setup, carry), []
        for action, true_action in zip(actions, scenario.games[game].actions, strict=True):
            if not played.rules.open_rule(action, state, game):
                action.perform(state)
                closed.append(true_action)
        kept[game], carry = closed, played.rules.carry(state)
    return with_games(scenario, kept)
