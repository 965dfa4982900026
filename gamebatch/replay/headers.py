"""The first keys of a scenario that the recorder writes, which say what variant of the game it is for."""

from gamebatch.documents.text import Json
from gamebatch.kit.game import AnyGame
from gamebatch.kit.options import Options
from gamebatch.kit.scenarios import AnyScenario
from gamebatch.replay.settings import Settings


class Headers:
    """As it stands, it serves a game with no variants, whose scenarios need no such keys."""

    # What is said when `write_flags` changes an opened file, and when a guest's scenario `names_files`.
    flags_note = ""
    files_refusal = ""

    def __init__(self, game: AnyGame, flags: Options) -> None:
        self.game = game
        self.flags = flags
        # How the owner's scenarios are read, and those of others.
        self.owner_options = self.guest_options = flags

    def flags_for(self, scenario: Json, suite: Settings) -> Options:
        """The server's flags, as they apply to a file that does not hold them yet."""
        return self.flags

    def write_flags(self, scenario: Json, suite: Settings, folder: str) -> None:
        """Put the server's flags into the scenario, which lies in `folder`."""

    def blank(self, suite: Settings, folder: str, is_owner: bool) -> tuple[AnyGame, dict[str, Json]]:
        """The game of a new scenario, and its first keys."""
        return self.game, self.game.presenter().saved_header(folder)

    def moved(self, scenario: AnyScenario, old_path: str, new_path: str) -> Json:
        """The written scenario that plays the same in another folder, whose suite may have other settings."""
        return scenario.document.value

    def names_files(self, scenario: Json) -> bool:
        """Whether reading this unchecked scenario could open a file."""
        return False
