"""A game that goes on from the end of its script, with a history to undo and to save."""

import os
from typing import Any, NamedTuple

from gamebatch.documents.encoding import indented
from gamebatch.games.gwentstone.core.commands.base import Action
from gamebatch.games.gwentstone.core.state import State
from gamebatch.games.gwentstone.format.pack_list import pack_list
from gamebatch.games.gwentstone.game import game_of
from gamebatch.kit import Options, Step, take_step
from gamebatch.kit.scenarios import AnyScenario
from gamebatch.replay.loop import opening_state
from gamebatch.system.files import make_folder, write_file
from gamebatch.tools.golden.references import reference_for


class _Played(NamedTuple):
    before: State
    action: Action
    by_hand: bool


class Session:
    def __init__(self, scenario: AnyScenario, game: int, options: Options) -> None:
        self.scenario = scenario
        self.game = game
        self.options = options
        self.state: State = opening_state(scenario, game)
        for action in scenario.games[game].actions:
            action.perform(self.state)
        self.history: list[_Played] = []

    def play(self, action: Action, by_hand: bool = True) -> Step[Any]:
        step = take_step(self.state.copy(), action)
        self.history.append(_Played(self.state, action, by_hand))
        self.state = step.state
        return step

    def undo(self) -> Action | None:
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
        ruleset = game_of(self.scenario).ruleset
        header: dict[str, object] = {"edition": ruleset.edition}
        if ruleset.packs:
            header["packs"] = pack_list(ruleset.packs, os.path.dirname(path))
        kept = {key: value for key, value in written.items() if key not in ("$schema", "reference", *header)}
        content = indented(header | kept | {"games": games})
        make_folder(os.path.dirname(path))
        output = reference_for(path, content, self.options)
        write_file(path, content)
        write_file(reference, output)
