"""How the recorder writes a game's tests."""

from random import Random
from typing import Any, Generic

from gamebatch.documents.errors import file_error
from gamebatch.documents.layout import one_line
from gamebatch.documents.records import Field, Record
from gamebatch.documents.shapes import Integer, read_value
from gamebatch.documents.text import Json, show
from gamebatch.kit.actions import Action, Query, S
from gamebatch.kit.boards import BoardSource
from gamebatch.kit.contest import Contest, allowed_players
from gamebatch.kit.sampling import some_queries

_NEW_DEAL = Record({"players": Field(Integer(1), required=True)}, closed=True)
_MOST_QUERIES = 40


class Author(Generic[S]):
    """Every method has a default, which deals the set-ups. What cannot be written raises ScenarioError."""

    def __init__(self, contest: Contest[S, Any]) -> None:
        self.contest = contest

    def source(self) -> BoardSource | None:
        """The game's own tools for setting up. tools/server/recorder/page/dealing.js shows their exports."""
        return None

    def blank_game(self) -> Json:
        """An item of "games" to begin with."""
        return self._dealt(None)

    def palette(self) -> Json:
        """What the tools for setting up offer."""
        return {"players": list(self.contest.player_counts())}

    def position(self, setup: Any) -> Json:
        """What those tools show of a game's start."""
        return {"players": len(self.contest.game.new_state(setup).player_numbers())}

    def arrange(self, scenario: Json, game: int, setup: Any, change: Json, folder: str) -> None:
        """Change how a game of the written scenario starts. `folder` is where the scenario lies."""
        scenario["games"][game]["startGame"] = self._dealt(read_value(_NEW_DEAL, change)["players"])[
            "startGame"
        ]

    def short_form(self, command: Json, state: S) -> Json:
        """A plain command with names in place of numbers, wherever they are certain."""
        return command

    def without_ambiguity(self, written: Json, plain: Json, state: S) -> Json:
        """The command with the numbers of `plain` for names that several cards now have."""
        return written

    def subjects(self, state: S) -> list[dict[str, str]]:
        """What gets a button that expects it, with its label: first the game's, and then each player's."""
        text = self.contest.presenter().command_text
        return [{subject: text(query) for subject, query in self._queries(state).items()}]

    def expectations(self, subject: str, state: S) -> list[Json]:
        """Queries that expect what the game now shows of a subject."""
        query = self._queries(state).get(subject)
        if query is None:
            raise file_error("expect", f"this game has no query {show(subject)}")
        return [query.to_json() | {"expect": {"output": (query.perform(state) or {})["output"]}}]

    def _queries(self, state: S) -> dict[str, Action[S]]:
        classes = (cls for cls in self.contest.game.commands.values() if issubclass(cls, Query))
        queries = (query for cls in classes for query in some_queries(cls, state, Random(0), _MOST_QUERIES))
        return {one_line(query.echo): query for query in queries}

    def _dealt(self, players: int | None) -> Json:
        return self.contest.deal(Random(), allowed_players(self.contest, players)).scenario([])["games"][0]
