"""What a game must supply to be played here."""

from collections.abc import Sequence
from typing import Any, Protocol

from gamebatch.documents.document import Document
from gamebatch.documents.text import Json
from gamebatch.kit.scenarios import AnyScenario
from gamebatch.tools.server.boards import LiveTable


class MatchRules(Protocol):
    """It is sent to worker processes, so it must pickle."""

    def description(self) -> Json:
        """The server's variant of the game, whole, so that a stored game needs no file."""

    def deal(self, decks: Sequence[Json], seed: int, starting_player: int) -> Json:
        """A scenario of one game with no actions. One deck's order must tell nothing of the other's."""

    def deal_again(self, scenario: Json, seed: int) -> Json:
        """The same decks in a new order, with the other player to start."""

    def read(self, description: Json, scenario: Document) -> AnyScenario:
        """A scenario under the rules that it was dealt with. Raises ScenarioError."""

    def table(self, game: Any) -> LiveTable: ...

    def checksum(self, state: Any) -> int:
        """It tells whether stored moves still lead where they did, so a release must never change it."""
