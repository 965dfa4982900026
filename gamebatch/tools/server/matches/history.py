"""A stored game played again: to go on with it, to watch it or to download it. It needs no database."""

from typing import Any, NamedTuple

from gamebatch.documents.document import decode, indented
from gamebatch.documents.errors import file_error
from gamebatch.documents.text import Json
from gamebatch.kit import LiveGame, Move
from gamebatch.kit.game import AnyGame
from gamebatch.kit.scenarios import AnyScenario
from gamebatch.replay.rules import reporting_game_errors
from gamebatch.tools.server.matches.rules import MatchRules
from gamebatch.tools.server.matches.store import StoredMove
from gamebatch.tools.viewer.replay_page import PlayedGame, replay_page
from gamebatch.tools.viewer.skin import Skin


class History(NamedTuple):
    """Each method raises ScenarioError if the game cannot be played as it was."""

    rules: MatchRules
    file_name: str
    description: Json
    deal: Json
    moves: list[StoredMove]

    def scenario(self) -> AnyScenario:
        return self._read(self._file("", []))

    @reporting_game_errors()
    def resume(self) -> tuple[AnyGame, LiveGame[Any]]:
        scenario = self.scenario()
        (script,) = scenario.games
        app = scenario.rules.web_app()
        live = app.follow(script.setup)
        for number, (move, stored) in enumerate(zip(script.actions, self.moves, strict=True), 1):
            assert isinstance(move, Move)
            if live.play(move) or app.checksum(live.state) != stored.checksum:
                raise file_error(self.file_name, f"move {number} no longer does what it did")
        return scenario.rules, live

    def scenario_file(self, summary: str) -> bytes:
        game, _ = self.resume()
        return self._file(summary, [query.to_json() for query in game.contest().last_queries()])

    def page(self, skin: Skin, viewer: int | None, played: PlayedGame) -> bytes:
        self.resume()
        return replay_page(self.scenario(), skin, player=viewer, played=played).content

    def _read(self, content: bytes) -> AnyScenario:
        return self.rules.read(self.description, decode(self.file_name, content))

    def _file(self, summary: str, queries: list[Json]) -> bytes:
        actions = [move.command for move in self.moves] + queries
        written = self.deal | {"games": [self.deal["games"][0] | {"actions": actions}]}
        comment = f"{summary} {written.pop('comment', '')}".strip()
        return indented({"comment": comment} | written)
