"""Boats in words."""

from collections.abc import Iterator

from gamebatch import kit
from gamebatch.games.boats.angles import DEGREE, rounded
from gamebatch.games.boats.commands import GiveOrders
from gamebatch.games.boats.scene import BoatsScene
from gamebatch.games.boats.sea import NO_ORDERS, TURNS, Orders, Sea
from gamebatch.games.boats.setups import Setup


class BoatsPresenter(kit.Presenter[Sea, Setup]):
    def draw(self, sea: Sea, viewer: int | None) -> Iterator[str]:
        outcome = sea.outcome()
        yield f"turn {sea.turn} of {TURNS}" + ("" if outcome is None else f": {sea.ending(outcome)}")
        if viewer is None:
            for ship in sea.ships:
                place = (
                    f"({rounded(ship.x)}, {rounded(ship.y)}) heading {rounded(ship.heading / DEGREE) % 360}"
                )
                yield f"ship {ship.number}: {place}, health {ship.health}, score {ship.score}"
            yield f"shots in flight: {len(sea.shots)}"
            return
        view = sea.view(viewer)
        for name, seen in [(f"ship {viewer}", view["ownShip"]), *(("target", t) for t in view["targets"])]:
            yield f"{name}: " + ", ".join(f"{key} {value}" for key, value in seen.items())

    def command_text(self, action: kit.Action[Sea]) -> str:
        if not isinstance(action, GiveOrders):
            return super().command_text(action)
        given = (f"ship {number} {_told(orders)}" for number, orders in enumerate(action.ships, 1))
        return f"{_heading(action)}: {'; '.join(given) or 'all lie still'}"

    def private_text(self, action: kit.Action[Sea], viewer: int) -> str | None:
        if not isinstance(action, GiveOrders):
            return None
        if not viewer:
            return _heading(action)
        own = action.ships[viewer - 1] if viewer <= len(action.ships) else NO_ORDERS
        return f"{_heading(action)}: {_told(own)}"

    def stands_out(self, event: kit.Event) -> bool:
        return event["event"] in ("hit", "damaged", "sunk")

    def examples(self) -> list[str]:
        return [
            'orders ships=[{"speed":4,"rudder":-1,"fireSector":3}] turns=5',
            "getView 1",
            "getShip 1",
            "getShots",
            "getScore",
        ]

    def scene(self) -> kit.Scene[Sea]:
        return BoatsScene()


def _heading(move: GiveOrders) -> str:
    return "orders" if move.turns == 1 else f"orders for {move.turns} turns"


def _told(orders: Orders) -> str:
    named = zip(("speed", "rudder", "fire"), orders, strict=True)
    return " ".join(f"{name} {value}" for name, value in named if value) or "still"
