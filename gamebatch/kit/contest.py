"""How bots play the game: its deals, its bots and its records."""

from typing import Generic

from gamebatch.kit.actions import S
from gamebatch.kit.game import Game
from gamebatch.kit.scenarios import Setup


class Contest(Generic[S, Setup]):
    def __init__(self, game: Game[S, Setup]) -> None:
        self.game = game
