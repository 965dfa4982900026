"""Boats in words."""

from gamebatch import kit
from gamebatch.games.boats.sea import Sea
from gamebatch.games.boats.setups import Setup


class BoatsPresenter(kit.Presenter[Sea, Setup]):
    pass
