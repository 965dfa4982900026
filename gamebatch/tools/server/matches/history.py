"""A stored game played again: to go on with it, to watch it or to download it. It needs no database."""

from typing import NamedTuple

from gamebatch.documents.document import decode, indented
from gamebatch.documents.errors import file_error
from gamebatch.documents.text import Json
from gamebatch.kit import Move
from gamebatch.kit.game import AnyGame
from gamebatch.kit.scenarios import AnyScenario
from gamebatch.tools.server.boards import LiveGame
from gamebatch.tools.server.matches.rules import MatchRules
from gamebatch.tools.server.matches.store import StoredMove
from gamebatch.tools.viewer.replay_page import replay_page
from gamebatch.tools.viewer.skin import Skin


class History(NamedTuple):
    """Each method raises ScenarioError if the game cannot be played as it was."""

    rules: MatchRules
    file_name: str
    description: Json
    deal: Json
    moves: list[StoredMove]

    def resume(self) -> tuple[AnyGame, LiveGame]:
        scenario = self._read(self._file("", []))
        (script,) = scenario.games
        live = self.rules.table(scenario.rules).follow(script.setup)
        for number, (move, stored) in enumerate(zip(script.actions, self.moves, strict=True), 1):
            assert isinstance(move, Move)
            if live.play(move) or self.rules.checksum(live.state) != stored.checksum:
                raise file_error(self.file_name, f"move {number} no longer does what it did")
        return scenario.rules, live

    def scenario_file(self, summary: str) -> bytes:
        game, _ = self.resume()
        return self._file(summary, [query.to_json() for query in game.contest().last_queries()])

    def page(self, summary: str, skin: Skin, viewer: int | None) -> bytes:
        self.resume()
        return replay_page(self._read(self._file(summary, [])), skin, notes=[summary], player=viewer).content

    def _read(self, content: bytes) -> AnyScenario:
        return self.rules.read(self.description, decode(self.file_name, content))

    def _file(self, summary: str, queries: list[Json]) -> bytes:
        actions = [move.command for move in self.moves] + queries
        written = self.deal | {"games": [self.deal["games"][0] | {"actions": actions}]}
        comment = f"{summary} {written.pop('comment', '')}".strip()
        return indented({"comment": comment} | written)
