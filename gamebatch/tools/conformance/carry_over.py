"""Finding state that an engine keeps from one game to the next, by running a game alone."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from gamebatch.documents.document import Document, decode, indented, output_chunks
from gamebatch.documents.errors import ScenarioError
from gamebatch.documents.long_lists import LongList
from gamebatch.documents.text import Json
from gamebatch.kit.scenarios import AnyScenario, Script
from gamebatch.replay.loop import replay, trace
from gamebatch.system.large_files import Content
from gamebatch.tools.conformance.engine import Answer
from gamebatch.tools.conformance.plain_copies import plain_copy
from gamebatch.tools.golden.compare import same_outputs
from gamebatch.tools.golden.origin import Origin
from gamebatch.tools.golden.outputs import first_entries, our_output
from gamebatch.tools.golden.results import Fault, Result
from gamebatch.tools.golden.scenario_parts import indented_content, is_large

# Runs the engine on an input, given also the size of the expected output.
Rerun = Callable[[Content, int], Answer]

_CARRIES_OVER = "state carries over between games"
# A crash does not tell its game, so each is run alone. A file with more is not tried.
_MOST_GAMES = 10


class Isolation(NamedTuple):
    """Runs parts of a file that the engine has failed."""

    scenario: AnyScenario
    rerun: Rerun
    decimals: int | None

    def explains_difference(self, origin: Origin, index: int, expected: Sequence[Json]) -> bool:
        """Whether the engine, first wrong at entry `index`, gets that far when the game is played alone."""
        scenario = self.scenario
        if origin.game == 0 or self._may_show_earlier_games(origin):
            return False
        ours = first_entries(our_output(scenario), index + 1)
        # Otherwise it is the reference that parts from the rules.
        if not same_outputs(ours, first_entries(expected, index + 1), self.decimals):
            return False
        alone = self._part(origin.game, origin.game + 1, origin.step + 1)
        if self._entry(alone, 0, origin.step) != self._entry(scenario, origin.game, origin.step):
            return False
        if not self._passes(alone):
            return False
        # A wrong entry between two games may be the last of the earlier one.
        is_between_games = index == sum(map(len, islice(replay(scenario), origin.game)))
        return not is_between_games or self._passes(self._games_before(origin.game))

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
            _rewritten(document.value["games"][index], script) for index, script in enumerate(scripts, first)
        ]
        content = indented(document.value | {"games": games})
        return scenario._replace(document=decode(document.name, content), games=scripts)

    def _games_before(self, end: int) -> AnyScenario:
        """Like `_part` from the first game, but those of a large file stay in it."""
        scenario, document = self.scenario, self.scenario.document
        if not isinstance(scenario.games, LongList):
            return self._part(0, end)

        def rewritten(first: int, games: list[Json]) -> list[Json]:
            return [_rewritten(game, scenario.games[index]) for index, game in enumerate(games, first)]

        value = document.value | {"games": document.value["games"].first(end).map_blocks(rewritten)}
        return scenario._replace(document=Document(document.name, value), games=scenario.games.first(end))

    def _passes(self, part: AnyScenario) -> bool:
        handed = None
        # As with the whole file, what cannot be exported is handed over as written.
        with suppress(ScenarioError):
            handed = plain_copy(part)
        expected = our_output(part)
        expected_bytes = (
            sum(map(len, output_chunks(replay(part)))) if is_large(part) else len(indented(expected))
        )
        answer = self.rerun(
            handed or indented_content(part.document.name, part.document.value), expected_bytes
        )
        return answer.entries is not None and same_outputs(expected, answer.entries, self.decimals)


def _rewritten(game: Json, script: Script[Any, Any]) -> Json:
    return game | {"actions": [action.to_json() for action in script.actions]}
