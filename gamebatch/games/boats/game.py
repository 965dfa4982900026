"""Boats as the tools see it."""

from random import Random
from typing import Any

from gamebatch import kit
from gamebatch.games.boats import commands
from gamebatch.games.boats.contest import BoatsContest
from gamebatch.games.boats.presenter import BoatsPresenter
from gamebatch.games.boats.sea import Sea
from gamebatch.games.boats.setups import FLEET_SIZES, Setup, SetupShape


class Boats(kit.Game[Sea, Setup]):
    name = "Boats"
    setup = SetupShape()
    player_counts = FLEET_SIZES
    refusals = kit.refusals_in(commands) | {Sea.game_over.rule: Sea.game_over}
    commands = kit.commands_in(commands)

    def start(self, setup: Setup) -> Sea:
        return setup.sea()

    def random_setup(self, rng: Random, players: int) -> dict[str, Any]:
        """Weak ships, so that a short game has sinkings. Contests deal their own."""
        return {"seed": rng.getrandbits(31), "ships": [{"health": rng.randint(1, 8)} for _ in range(players)]}

    def view(self, sea: Sea, player: int) -> dict[str, Any]:
        return sea.view(player)

    def contest(self) -> kit.Contest[Sea, Setup]:
        return BoatsContest(self)

    def presenter(self) -> kit.Presenter[Sea, Setup]:
        return BoatsPresenter(self)


GAME = Boats()
