"""What a game supplies so that its tests can be recorded."""

from collections.abc import Callable
from typing import Any, Protocol

from gamebatch.documents.text import Json
from gamebatch.kit.game import AnyGame
from gamebatch.tools.server.boards import LiveTable


class Author(Protocol):
    """Writes one ruleset's scenarios as a person would. What cannot be written raises ScenarioError."""

    @property
    def table(self) -> LiveTable: ...

    def blank_game(self) -> Json:
        """An item of "games" with an empty position."""

    def palette(self) -> Json:
        """The cards, packs and queries that the page offers."""

    def position(self, setup: Any) -> Json:
        """What the page's forms show of a game's start."""

    def arrange(self, scenario: Json, game: int, setup: Any, change: Json, folder: str) -> None:
        """Change how a game of the written scenario starts. `folder` is where the scenario lies."""

    def short_form(self, command: Json, state: Any) -> Json:
        """A plain command with names in place of numbers, wherever they are certain."""

    def without_ambiguity(self, written: Json, plain: Json, state: Any) -> Json:
        """The command with the numbers of `plain` for names that several cards now have."""

    def expectations(self, subject: str, state: Any) -> list[Json]:
        """Queries that expect what the page shows of the thing that was clicked."""

    def add_packs(self, scenario: Json, folder: str) -> None:
        """Make the written scenario name every pack of this ruleset."""

    def move_packs(self, scenario: Json, old_folder: str, new_folder: str) -> None:
        """Keep the written scenario's paths right in another folder."""

    def names_files(self, scenario: Json) -> bool:
        """Whether reading this unchecked scenario could open a file."""


AuthorOf = Callable[[AnyGame], Author]
