"""The game that a server runs, and reading a stored game under the rules that it began with."""

import os
from typing import Any, NamedTuple

from gamebatch.documents.document import Document
from gamebatch.documents.text import Json, legible
from gamebatch.kit import Options, WebApp
from gamebatch.kit.game import AnyGame
from gamebatch.kit.scenarios import AnyScenario
from gamebatch.replay.deserializer import read_scenario
from gamebatch.replay.rules import find_game, reference_to
from gamebatch.system.files import read_bytes
from gamebatch.tools.arena.settings import game_identity

_KEPT = "The game is kept"


class MatchRules(NamedTuple):
    """It is sent to worker processes, which must load the code that the server did."""

    options: Options
    source: bytes | None
    # The game's name and the checksums of its code, or nothing for the default game.
    identity: dict[str, Json]

    @classmethod
    def of(cls, game: AnyGame, options: Options) -> "MatchRules":
        reference = reference_to(game)
        source = read_bytes(reference) if os.path.isabs(reference) else None
        return cls(options._replace(rules=reference), source, game_identity(reference))

    def app(self) -> WebApp[Any]:
        return find_game(self.options.rules, self.source).web_app()

    def read(self, description: Json, scenario: Document) -> AnyScenario:
        """Raises ScenarioError."""
        return read_scenario(scenario, Options(), game=self.app().variant(description, self.options))

    def other_game(self, description: Json) -> str | None:
        """Why a stored game is not one for this server, if so."""
        theirs, ours = _name_in(description), _name_in(self.identity)
        if theirs == ours:
            return None
        cause = f"This is a game of {theirs}, and the server now runs {ours}."
        return legible(f"{cause} {_KEPT} until it runs {theirs} again.")

    def changed_code(self, description: Json) -> str | None:
        if description.get("rules") == self.identity.get("rules"):
            return None
        changed = f"The code of {legible(_name_in(description))} has changed since this game began."
        return f"{changed} {_KEPT}, and opens again if the server is started with the earlier code."


def _name_in(description: Json) -> str:
    name: str = description["rules"]["name"] if "rules" in description else find_game(None).name
    return name
