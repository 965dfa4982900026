"""The one move, which gives every ship's orders, and the queries (section 7 of the rules)."""

from random import Random
from typing import Annotated, Any, Self

from gamebatch import kit
from gamebatch.games.boats.angles import DEGREE, rounded
from gamebatch.games.boats.sea import NO_ORDERS, TURNS, Orders, Sea
from gamebatch.games.boats.setups import FLEET_SIZES

TOO_MANY_ORDERS = kit.Refusal("7.2", "There are more orders than ships.")
_NO_SHIP = "There is no such ship."

SPEED, RUDDER, FIRE_SECTOR = kit.Integer(0, 6), kit.Integer(-3, 3), kit.Integer(0, 12)


class OrdersShape(kit.Shape[Orders]):
    record = kit.Record(
        {
            "speed": kit.Field(SPEED, "350/6 units a second for each.", default=0),
            "rudder": kit.Field(RUDDER, "Below 0 turns to port, and above 0 to starboard.", default=0),
            "fireSector": kit.Field(
                FIRE_SECTOR, "A clock position, with 12 at the bow. 0 holds fire.", default=0
            ),
        }
    )

    def read(self, value: Any, path: kit.JsonPath, report: kit.Report) -> Orders | None:
        fields = self.record.read(value, path, report)
        return None if fields is None else Orders(*(fields.get(key, 0) for key in self.record.fields))

    def write(self, value: Orders) -> dict[str, int]:
        return {"speed": value.speed, "rudder": value.rudder, "fireSector": value.fire_sector}

    def sample(self, rng: Random) -> dict[str, int]:
        return self.write(random_orders(rng))

    def schema(self) -> dict[str, Any]:
        return self.record.schema()


def random_orders(rng: Random) -> Orders:
    return Orders(rng.randint(0, 6), rng.randint(-3, 3), rng.randint(0, 12))


_EACH_SHIP = kit.ListOf(OrdersShape(), most=FLEET_SIZES[-1])
ShipNumber = Annotated[
    int, kit.Argument("ship", kit.Integer(1, FLEET_SIZES[-1]), "The ship, from 1.", values=Sea.player_numbers)
]


class GiveOrders(kit.Move[Sea]):
    """Give each ship its orders, and play a turn, or several with the same orders."""

    command = "orders"
    rule = "7.1"
    ships: Annotated[
        list[Orders], kit.Argument("ships", _EACH_SHIP, "Ship 1's first. Those left out lie still.")
    ]
    turns: Annotated[int, kit.Argument("turns", kit.Integer(1, TURNS), "How many turns to play.", default=1)]

    def checks(self, sea: Sea) -> list[kit.Refusal]:
        return [TOO_MANY_ORDERS] if len(self.ships) > len(sea.ships) else []

    def take_effect(self, sea: Sea) -> None:
        orders = self.ships + [NO_ORDERS] * (len(sea.ships) - len(self.ships))
        for _ in range(self.turns):
            sea.play_turn(orders)
            if sea.outcome() is not None:
                break

    @classmethod
    def at_random(cls, sea: Sea, rng: Random) -> Self:
        """Ships mostly fire at a target, since otherwise few shots would hit."""
        orders = []
        for ship in sea.ships:
            targets = sea.view(ship.number)["targets"]
            chosen = random_orders(rng)
            if targets and rng.random() < 0.7:
                chosen = chosen._replace(fire_sector=rng.choice(targets)["bearingSector"])
            orders.append(chosen)
        return cls(orders, rng.choice((1, 1, 2, 3, 8)))


class GetShip(kit.Query[Sea]):
    """Show where a ship is, in whole units and degrees, and how it stands."""

    command = "getShip"
    rule = "7.3"
    ship: ShipNumber

    def answer(self, sea: Sea) -> dict[str, int] | str:
        if self.ship not in sea.player_numbers():
            return _NO_SHIP
        ship = sea.ships[self.ship - 1]
        place = {"x": rounded(ship.x), "y": rounded(ship.y), "heading": rounded(ship.heading / DEGREE) % 360}
        status: dict[str, int] = sea.view(self.ship)["ownShip"]
        return place | status


class GetView(kit.Query[Sea]):
    """Show what a ship's bot would be told."""

    command = "getView"
    rule = "7.4"
    ship: ShipNumber

    def answer(self, sea: Sea) -> dict[str, Any] | str:
        return sea.view(self.ship) if self.ship in sea.player_numbers() else _NO_SHIP

    def seen_by(self, sea: Sea) -> list[int]:
        return [self.ship]


class GetShots(kit.Query[Sea]):
    """Show the shots in flight, by ship and then oldest first."""

    command = "getShots"
    rule = "7.5"

    def answer(self, sea: Sea) -> list[dict[str, int]]:
        shown = []
        for shot in sorted(sea.shots, key=lambda shot: shot.ship):
            x, y = shot.place()
            shown.append({"ship": shot.ship, "x": rounded(x), "y": rounded(y), "distance": shot.distance})
        return shown


class GetScore(kit.Query[Sea]):
    """Show the turns played, and each ship's score and health."""

    command = "getScore"
    rule = "7.6"
    is_public = True

    def answer(self, sea: Sea) -> dict[str, Any]:
        scores, health = [ship.score for ship in sea.ships], [ship.health for ship in sea.ships]
        return {"turn": sea.turn, "scores": scores, "health": health}
