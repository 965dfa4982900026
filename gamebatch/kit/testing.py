"""How other engines of the game are tested: goals, blame and cuts."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Generic, NamedTuple

from gamebatch.documents.text import Json
from gamebatch.kit.actions import Move, Query, S, Step
from gamebatch.kit.game import Game
from gamebatch.kit.scenarios import START, Scenario, Setup


class Blame(NamedTuple):
    """The command behind a difference, the rule that decides it ("" if none is known), and its step."""

    command: str
    rule: str
    step: int


class Tester(Generic[S, Setup]):
    def __init__(self, game: Game[S, Setup]) -> None:
        self.game = game

    def export(self, scenario: Scenario[S, Setup]) -> dict[str, Json]:
        """The scenario as other engines read it: with its names settled, and no "expect"."""
        written = scenario.document.value
        games = [
            game | {"actions": [action.to_json() for action in script.actions]}
            for game, script in zip(written["games"], scenario.games, strict=True)
        ]
        return {key: value for key, value in written.items() if key != "reference"} | {"games": games}

    def blame(self, scenario: Scenario[S, Setup], steps: Sequence[Step[S]], other: Json) -> Blame:
        """What lies behind a difference at the last of a game's `steps`, where the engine wrote `other`.

        `other` is None if it wrote nothing. A wrong answer is blamed on the last move since that query
        was last asked.
        """
        *earlier, last = steps
        action = last.action
        if action is None:
            return Blame("startGame", "", START)
        said = other if type(other) is dict else {}
        if isinstance(action, Query) and said.get("command") == action.command and "output" in said:
            for step in takewhile(lambda step: step.action != action, reversed(earlier)):
                if isinstance(step.action, Move):
                    rule = step.refusal.rule if step.refusal else step.action.rule
                    return Blame(step.action.command, rule, step.number)
        cited = (refusal for refusal in self.game.refusals.values() if refusal.message == said.get("error"))
        refusal = last.refusal or next(cited, None)
        return Blame(action.command, refusal.rule if refusal else action.rule, last.number)
