"""What a game supplies so that its tests can be recorded."""

from collections.abc import Callable
from typing import Any, Protocol

from gamebatch.documents.text import Json
from gamebatch.kit import Options
from gamebatch.kit.game import AnyGame
from gamebatch.kit.scenarios import AnyScenario
from gamebatch.replay.settings import Settings
from gamebatch.tools.server.boards import LiveTable


class Author(Protocol):
    """Writes one ruleset's scenarios as a person would. What cannot be written raises ScenarioError."""

    @property
    def table(self) -> LiveTable: ...

    def blank_game(self) -> Json:
        """An item of "games" with an empty position."""

    def palette(self) -> Json:
        """The pieces and queries that the page offers."""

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


AuthorOf = Callable[[AnyGame], Author]


class Headers(Protocol):
    """Keeps the first keys of a written scenario, which say what variant of the game it is for."""

    # What is said when `write_flags` changes an opened file, and when a guest's scenario `names_files`.
    flags_note: str
    files_refusal: str
    # How the owner's scenarios are read, and those of others.
    owner_options: Options
    guest_options: Options

    def flags_for(self, scenario: Json, suite: Settings) -> Options:
        """The server's flags, as they apply to a file that does not hold them yet."""

    def write_flags(self, scenario: Json, suite: Settings, folder: str) -> None:
        """Put the server's flags into the scenario, which lies in `folder`."""

    def blank(self, suite: Settings, folder: str, is_owner: bool) -> tuple[AnyGame, dict[str, Json]]:
        """The game of a new scenario, and its first keys."""

    def moved(self, scenario: AnyScenario, old_path: str, new_path: str) -> Json:
        """The written scenario that plays the same in another folder, whose suite may have other settings."""

    def names_files(self, scenario: Json) -> bool:
        """Whether reading this unchecked scenario could open a file."""
