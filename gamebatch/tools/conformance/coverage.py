"""Which goals a suite reaches."""

from collections.abc import Iterator
from typing import Any

from gamebatch.documents.errors import file_error
from gamebatch.documents.text import Json
from gamebatch.kit import State, Step
from gamebatch.kit.game import AnyGame
from gamebatch.kit.goals import OPEN_CASES, Goal
from gamebatch.kit.parts import require_parts
from gamebatch.kit.scenarios import AnyScenario
from gamebatch.replay.loop import trace

# How many of a file's earlier games a set-up is compared with.
_EARLIER_GAMES = 100


def upcoming_open_rule(scenario: AnyScenario, step: Step[Any]) -> str | None:
    """The open rule that decides the command after this step. The state is live, so ask before going on."""
    actions = scenario.games[step.game].actions
    if step.number + 1 == len(actions):
        return None
    return scenario.rules.open_rule(actions[step.number + 1], step.state, step.game)


class Coverage:
    def __init__(self, open_rules: bool) -> None:
        self.open_rules = open_rules
        self.files = 0
        self.goals: dict[Goal, None] = {}
        self.reached: set[Goal] = set()
        # Of the editions that the files are in, the one with the most commands names the report.
        self._widest: AnyGame | None = None

    def add(self, scenario: AnyScenario) -> None:
        game = scenario.rules
        if self._widest and self._widest.name != game.name:
            cause = f"this file is for {game.name}, and those before it are for {self._widest.name}"
            raise file_error(scenario.document.name, f"{cause}; coverage counts one game at a time")
        if self._widest is None or len(game.commands) > len(self._widest.commands):
            self._widest = game
        self.files += 1
        self.goals |= dict.fromkeys(game.tester().goals(self.open_rules))
        self.reached.update(_goals_met(scenario))

    def report(self) -> dict[str, Json]:
        groups: dict[str, dict[str, list[str]]] = {}
        for goal in self.goals:
            group = groups.setdefault(goal.group, {"reached": [], "missed": []})
            group["reached" if goal in self.reached else "missed"].append(goal.name)
        return {
            "formatVersion": 1,
            "edition": self._widest.tester().edition() if self._widest else None,
            "files": self.files,
            "reached": sum(len(group["reached"]) for group in groups.values()),
            "total": len(self.goals),
            "groups": groups,
            "openRulesTouched": sorted(goal.name for goal in self.reached if goal.group == OPEN_CASES),
        }


def _goals_met(scenario: AnyScenario) -> Iterator[Goal]:
    tester = scenario.rules.tester()
    setups = [game.setup for game in scenario.games]
    for step in trace(scenario):
        if step.action is None:
            require_parts(step.state, State.outcome)
            earlier = setups[max(0, step.game - _EARLIER_GAMES) : step.game]
            yield from tester.setup_goals(setups[step.game], earlier)
        yield from tester.step_goals(step)
        if rule := upcoming_open_rule(scenario, step):
            yield Goal(OPEN_CASES, rule)
