"""Finding state that an engine keeps from one game to the next, by running a game alone."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from gamebatch.documents.document import decode, indented
from gamebatch.documents.errors import ScenarioError
from gamebatch.documents.text import Json
from gamebatch.kit.scenarios import AnyScenario
from gamebatch.replay.loop import all_entries, replay, trace
from gamebatch.tools.conformance.engine import Answer
from gamebatch.tools.golden.compare import same_outputs
from gamebatch.tools.golden.origin import Origin
from gamebatch.tools.golden.results import Fault, Result

# Runs the engine on an input, given also the size of the expected output.
Rerun = Callable[[bytes, int], Answer]

_CARRIES_OVER = "state carries over between games"
# A crash does not tell its game, so each is run alone. A file with more is not tried.
_MOST_GAMES = 10


class Isolation(NamedTuple):
    """Runs parts of a file that the engine has failed."""

    scenario: AnyScenario
    rerun: Rerun
    decimals: int | None

    def explains_difference(self, origin: Origin, index: int, expected: list[Json]) -> bool:
        """Whether the engine, first wrong at entry `index`, gets that far when the game is played alone."""
        scenario = self.scenario
        if origin.game == 0 or self._may_show_earlier_games(origin):
            return False
        by_game = list(replay(scenario))
        ours = [entry for entries in by_game for entry in entries]
        # Otherwise it is the reference that parts from the rules.
        if not same_outputs(ours[: index + 1], expected[: index + 1], self.decimals):
            return False
        alone = self._part(origin.game, origin.game + 1, origin.step + 1)
        if self._entry(alone, 0, origin.step) != self._entry(scenario, origin.game, origin.step):
            return False
        if not self._passes(alone):
            return False
        # A wrong entry between two games may be the last of the earlier one.
        is_between_games = index == sum(map(len, by_game[: origin.game]))
        return not is_between_games or self._passes(self._part(0, origin.game))

    def explains_crash(self) -> bool:
        count = len(self.scenario.games)
        games = (self._part(game, game + 1) for game in reversed(range(count)))
        return 1 < count <= _MOST_GAMES and all(map(self._passes, games))

    def blamed(self, result: Result, game: int | None = None) -> Result:
        """The result with this as its fault, under the rule by which a game starts."""
        start = self.scenario.rules.tester().blame(self.scenario, [next(trace(self.scenario))], None)
        which = "each game" if game is None else f"game {game} this far"
        return result._replace(
            fault=Fault("mismatch", start.command, start.rule, _CARRIES_OVER),
            details=(*result.details, f"{_CARRIES_OVER}: run alone, the engine gets {which} right"),
        )

    def _may_show_earlier_games(self, origin: Origin) -> bool:
        command = origin.command["command"] if origin.command else None
        return command in self.scenario.rules.tester().carried_queries

    @staticmethod
    def _entry(scenario: AnyScenario, game: int, number: int) -> Json:
        return next(step.entry for step in trace(scenario, [game]) if step.number == number)

    def _part(self, first: int, end: int, commands: int | None = None) -> AnyScenario:
        """A file with only these games, each cut to so many commands."""
        scenario, document = self.scenario, self.scenario.document
        scripts = [game._replace(actions=game.actions[:commands]) for game in scenario.games[first:end]]
        games = [
            document.value["games"][index] | {"actions": [action.to_json() for action in script.actions]}
            for index, script in enumerate(scripts, first)
        ]
        content = indented(document.value | {"games": games})
        return scenario._replace(document=decode(document.name, content), games=scripts)

    def _passes(self, part: AnyScenario) -> bool:
        tester, handed = part.rules.tester(), part.document.value
        # As with the whole file, what cannot be exported is handed over as written.
        with suppress(ScenarioError):
            if not tester.export_changes(part):
                handed = tester.export(part)
        expected = all_entries(part)
        answer = self.rerun(indented(handed), len(indented(expected)))
        return answer.entries is not None and same_outputs(expected, answer.entries, self.decimals)
