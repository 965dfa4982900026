"""Boats as a contest: each bot answers with its own ship's orders."""

from gamebatch import kit
from gamebatch.games.boats.sea import Sea
from gamebatch.games.boats.setups import Setup


class BoatsContest(kit.Contest[Sea, Setup]):
    pass
