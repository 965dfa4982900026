"""What one bot answers in a turn: the orders of its own ship."""

from functools import cache
from typing import Annotated, Any

from gamebatch import kit
from gamebatch.games.boats.angles import rounded
from gamebatch.games.boats.commands import FIRE_SECTOR, RUDDER, SPEED, OrdersShape
from gamebatch.games.boats.sea import Orders, Sea

_SHAPE = OrdersShape()


class Answer(kit.Move[Sea]):
    """One ship's orders. It is no command: the contest makes one of all the answers."""

    command = "answer"
    orders: Annotated[Orders, kit.Argument("orders", _SHAPE)]

    def to_json(self) -> dict[str, Any]:
        return _SHAPE.write(self.orders)


@cache
def answer(speed: int, rudder: int, fire_sector: int) -> Answer:
    return Answer(Orders(speed, rudder, fire_sector))


def read_orders(given: dict[str, Any]) -> Answer:
    """Numbers are rounded and clamped, and anything else is 0."""
    return answer(
        _clamped(given.get("speed"), SPEED),
        _clamped(given.get("rudder"), RUDDER),
        _clamped(given.get("fireSector"), FIRE_SECTOR),
    )


def _clamped(value: Any, allowed: kit.Integer) -> int:
    if type(value) not in (int, float) or value != value:
        return 0
    return rounded(min(max(value, allowed.least), allowed.most))
