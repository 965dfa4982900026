"""A game with only what every game must have."""

from typing import Annotated

from gamebatch import kit


class Tally(kit.State):
    total = 0


class Add(kit.Move):
    command = "add"
    amount: Annotated[int, kit.Argument("amount", kit.Integer())]

    def take_effect(self, tally):
        tally.total += self.amount


class GetShare(kit.Query):
    command = "getShare"
    among: Annotated[int, kit.Argument("among", kit.Integer())]

    def answer(self, tally):
        return tally.total // self.among


class Counter(kit.Game):
    name = "counter"
    commands = kit.commands_in(globals())

    def start(self, setup):
        return Tally()
