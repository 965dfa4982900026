"""How other engines of the game are tested: goals, blame and cuts."""

from typing import Generic

from gamebatch.kit.actions import S
from gamebatch.kit.game import Game
from gamebatch.kit.scenarios import Setup


class Tester(Generic[S, Setup]):
    def __init__(self, game: Game[S, Setup]) -> None:
        self.game = game
