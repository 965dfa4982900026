"""Which goals a suite reaches."""

from collections import Counter

from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.core.commands.open_rules import open_rule
from gamebatch.games.gwentstone.core.ruleset import Ruleset
from gamebatch.games.gwentstone.game import game_of
from gamebatch.games.gwentstone.testing.goals import Goal, all_goals, start_goals, step_goals
from gamebatch.kit.scenarios import AnyScenario
from gamebatch.replay.loop import trace


class Coverage:
    def __init__(self) -> None:
        self.files = 0
        self.reached: Counter[Goal] = Counter()
        self.open_rules: set[str] = set()
        self._rulesets: list[Ruleset] = []

    def add(self, scenario: AnyScenario) -> None:
        self.files += 1
        if game_of(scenario).ruleset not in self._rulesets:
            self._rulesets.append(game_of(scenario).ruleset)
        for step in trace(scenario):
            self.reached.update(set(step_goals(step)))
            if step.action is None:
                self.reached.update(
                    start_goals(
                        scenario.games[step.game].setup,
                        [game.setup for game in scenario.games[: step.game][-100:]],
                    )
                )
            # The state is live, so each command is looked at just before it is played.
            for upcoming in scenario.games[step.game].actions[step.number + 1 : step.number + 2]:
                if rule := open_rule(upcoming, step.state, step.game):
                    self.open_rules.add(rule)
                    self.reached[Goal("open cases", rule)] += 1

    def report(self, open_rules: bool) -> dict[str, Json]:
        goals = dict.fromkeys(goal for ruleset in self._rulesets for goal in all_goals(ruleset, open_rules))
        groups: dict[str, dict[str, list[str]]] = {}
        for goal in goals:
            group = groups.setdefault(goal.group, {"reached": [], "missed": []})
            group["reached" if self.reached[goal] else "missed"].append(goal.name)
        return {
            "formatVersion": 1,
            "edition": "classic"
            if any(ruleset.edition == "classic" for ruleset in self._rulesets)
            else "lite",
            "files": self.files,
            "reached": sum(len(group["reached"]) for group in groups.values()),
            "total": len(goals),
            "groups": groups,
            "openRulesTouched": sorted(self.open_rules),
        }
