"""The board of a game that brings none: its position, as page/plain.js lays it out."""

from typing import Any

from gamebatch.documents.text import Json
from gamebatch.kit import Game, Presenter, State
from gamebatch.kit.boards import Board, BoardSource
from gamebatch.kit.parts import has_part
from gamebatch.kit.positions import as_json, headline, players_on_turn
from gamebatch.kit.presenting import drawing
from gamebatch.tools.viewer.html import asset


class PlainBoard(Board[State]):
    def __init__(self, presenter: Presenter[Any, Any], result: str = "") -> None:
        self._result = result
        self._presenter = presenter

    def source(self) -> BoardSource:
        markup = '<main id="board" aria-label="The position" tabindex="0"></main>'
        return BoardSource(markup, asset("plain.css"), asset("plain.js"))

    def scene(self, state: State) -> Json:
        players = state.player_numbers() if has_part(self._presenter.game, Game.view) else ()
        return {
            "headline": self._result if self._result and state.outcome() else headline(state),
            "onTurn": players_on_turn(state),
            "everything": self._shown(state, None),
            "views": {str(player): self._shown(state, player) for player in players},
        }

    def _shown(self, state: State, viewer: int | None) -> dict[str, Json]:
        draws_itself = has_part(self._presenter, Presenter.draw)
        return {
            "position": as_json(self._presenter.position(state, viewer)),
            "drawing": drawing(self._presenter, state, viewer) if draws_itself else [],
        }
