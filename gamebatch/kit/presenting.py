"""How the game is told and drawn, for `explain`, `play` and the viewer."""

from typing import Generic

from gamebatch.kit.actions import S
from gamebatch.kit.game import Game
from gamebatch.kit.scenarios import Setup


class Presenter(Generic[S, Setup]):
    def __init__(self, game: Game[S, Setup]) -> None:
        self.game = game
