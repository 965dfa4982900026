"""A tournament's replays/ folder: pages of some games, and what bots printed before their faults in them."""

import os

from gamebatch.documents.document import decode
from gamebatch.kit import Options
from gamebatch.replay.loading import read_settled
from gamebatch.system.files import make_folder, read_bytes, write_file
from gamebatch.tools.arena.matches import Played
from gamebatch.tools.arena.records import GameRecord, ending
from gamebatch.tools.arena.store import game_name
from gamebatch.tools.viewer.replay_page import PlayedGame, replay_page
from gamebatch.tools.viewer.skin import Skin


class Replays:
    def __init__(self, folder: str, options: Options) -> None:
        self._folder = folder
        self._options = options
        self._skin = Skin()

    def link(self, game: int) -> str | None:
        """The address of a game's page from the leaderboard, if it has one."""
        return f"replays/{game_name(game)}.html" if os.path.isfile(self._path(game, ".html")) else None

    def last_words(self, game: int, fault: int) -> str:
        path = self._path(game, f"_fault_{fault}.txt")
        return read_bytes(path).decode(errors="replace") if os.path.isfile(path) else ""

    def write(self, played: Played) -> None:
        game = played.record["game"]
        for fault, lines in enumerate(played.last_words):
            write_file(self._path(game, f"_fault_{fault}.txt"), "\n".join(lines).encode())
        self.write_page(played.record, played.scenario or b"")

    def write_page(self, record: GameRecord, content: bytes) -> None:
        game = record["game"]
        # The scenario names other files from a folder beside this one, which must exist for ".." to work.
        make_folder(os.path.join(self._folder, "replays"))
        scenario = read_settled(decode(self._path(game, ".json"), content), self._options)
        notes = [str(scenario.document.value.get("comment", ""))]
        played = PlayedGame(record["bots"], ending(record), "../index.html", "Leaderboard")
        page = replay_page(scenario, self._skin, notes=notes, played=played)
        write_file(self._path(game, ".html"), page.content)

    def _path(self, game: int, suffix: str) -> str:
        return os.path.join(self._folder, "replays", game_name(game) + suffix)
