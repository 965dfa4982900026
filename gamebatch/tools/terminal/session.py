"""A game that goes on from the end of its script, with a history to undo and to save."""

import os
from functools import cached_property
from random import Random
from typing import Any, NamedTuple

from gamebatch.documents.document import from_value, indented
from gamebatch.kit import Action, Contest, Event, Options, State, Step, take_step
from gamebatch.kit.contest import allowed_players
from gamebatch.kit.scenarios import AnyScenario
from gamebatch.replay.loading import read_settled
from gamebatch.replay.loop import trace
from gamebatch.replay.rules import find_game
from gamebatch.system.files import make_folder, write_file
from gamebatch.tools.golden.references import reference_for


def new_game(rng: Random, options: Options, players: int | None = None) -> AnyScenario:
    """A scenario of one game that has just been dealt."""
    contest = find_game(options.rules).contest().with_options(options)
    deal = contest.deal(rng, allowed_players(contest, players))
    return read_settled(from_value("<new game>", deal.scenario([])), contest.options)


class _Played(NamedTuple):
    before: State
    action: Action[Any]
    by_hand: bool
    events: list[Event]


class Session:
    def __init__(self, scenario: AnyScenario, game: int, options: Options) -> None:
        self.scenario = scenario
        self.game = game
        self.options = options
        self.presenter = scenario.rules.presenter()
        scenario.game(game)
        self._script_events: list[Event] = []
        for step in trace(scenario, [game]):
            self._script_events += step.events
            self.presenter.observe(step.state)
        self.state: State = step.state
        self.history: list[_Played] = []

    @cached_property
    def contest(self) -> Contest[Any, Any]:
        return self.scenario.rules.contest()

    def events(self) -> list[Event]:
        """All since the game began."""
        return [*self._script_events, *(event for played in self.history for event in played.events)]

    def play(self, action: Action[Any], by_hand: bool = True) -> Step[Any]:
        step = take_step(self.state.copy(), action)
        self.history.append(_Played(self.state, action, by_hand, step.events))
        self.state = step.state
        return step

    def undo(self) -> Action[Any] | None:
        """Take back the last typed command, and whatever was played in reply."""
        if not any(played.by_hand for played in self.history):
            return None
        while not (last := self.history.pop()).by_hand:
            pass
        self.state = last.before
        return last.action

    def save(self, path: str, reference: str) -> None:
        """Write the file up to this game, with the new commands added, and its output."""
        written = self.scenario.document.value
        games = written["games"][: self.game + 1]
        added = [played.action.to_json() for played in self.history]
        games[-1] = games[-1] | {"actions": games[-1]["actions"] + added}
        header = self.presenter.saved_header(os.path.dirname(path))
        kept = {key: value for key, value in written.items() if key not in ("$schema", "reference", *header)}
        content = indented(header | kept | {"games": games})
        make_folder(os.path.dirname(path))
        output = reference_for(path, content, self.options)
        write_file(path, content)
        write_file(reference, output)
