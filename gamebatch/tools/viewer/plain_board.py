"""The board of a game that brings none: its position, as page/position.js lays it out."""

from typing import Any

from gamebatch.documents.text import Json
from gamebatch.kit import Game, Presenter, State
from gamebatch.kit.boards import Board, BoardSource
from gamebatch.kit.parts import has_part
from gamebatch.kit.positions import headline, players_on_turn
from gamebatch.kit.presenting import shown_to
from gamebatch.tools.viewer.html import asset


class PlainBoard(Board[State]):
    def __init__(self, presenter: Presenter[Any, Any]) -> None:
        self._presenter = presenter
        self._cards = {card["name"]: card for card in presenter.cards()}
        self._viewer: int | None = None

    def source(self) -> BoardSource:
        markup = '<main id="board" aria-label="The position" tabindex="0"></main>'
        return BoardSource(markup, asset("plain.css"), asset("plain.js"))

    def keep_to(self, player: int) -> bool:
        self._viewer = player
        return True

    def scene(self, state: State) -> Json:
        has_views = self._viewer is None and has_part(self._presenter.game, Game.view)
        return {
            "headline": headline(state),
            "onTurn": players_on_turn(state),
            "players": list(state.player_numbers()),
            "cards": self._cards,
            "shown": shown_to(self._presenter, state, self._viewer),
            "views": {
                str(each): shown_to(self._presenter, state, each)
                for each in state.player_numbers()
                if has_views
            },
        }
