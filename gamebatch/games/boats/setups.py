"""Reading "startGame": the seed, the ships and the map (sections 1 and 2 of the rules)."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any, NamedTuple

from gamebatch import kit
from gamebatch.games.boats.angles import CIRCLE, DEGREE, direction
from gamebatch.games.boats.sea import HEALTH, SIZE, Island, Sea, Ship, ships_touch, touches_land

FLEET_SIZES = range(2, 7)
_START_RADIUS = 320
_COORDINATE = kit.Integer(0, SIZE)
_DEFAULT_ISLANDS = [
    {"left": 288, "top": 512, "right": 384, "bottom": 576},
    {"left": 512, "top": 256, "right": 544, "bottom": 288},
]

_ISLAND = kit.Record({side: kit.Field(_COORDINATE, required=True) for side in Island._fields})
_MAP = kit.Record({"islands": kit.Field(kit.ListOf(_ISLAND, most=100), "Rectangles.", required=True)})
_SHIP = kit.Record(
    {
        "x": kit.Field(_COORDINATE, "From the left. Default: its place on the starting circle."),
        "y": kit.Field(_COORDINATE, "From the top. Default: its place on the starting circle."),
        "heading": kit.Field(kit.Integer(-360, 360), "In degrees: 0 is right, and 90 down."),
        "health": kit.Field(kit.Integer(1), default=HEALTH),
    }
)


class _Fleet(kit.Shape[list[dict[str, int]]]):
    """A number of ships, or a list with an object for each."""

    size = kit.Integer(FLEET_SIZES[0], FLEET_SIZES[-1])
    listed = kit.ListOf(_SHIP, FLEET_SIZES[0], FLEET_SIZES[-1])

    def read(self, value: Any, path: kit.JsonPath, report: kit.Report) -> list[dict[str, int]] | None:
        if type(value) is list:
            return self.listed.read(value, path, report)
        size = self.size.read(value, path, report)
        return None if size is None else [{"health": HEALTH}] * size

    def schema(self) -> dict[str, Any]:
        return {"if": {"type": "array"}, "then": self.listed.schema(), "else": self.size.schema()}


class Setup(NamedTuple):
    seed: int
    ships: list[dict[str, int]]
    islands: list[Island]
    names: Sequence[str] = ()

    def sea(self) -> Sea:
        seeds = kit.Chance(self.seed)
        ships = []
        for index, given in enumerate(self.ships):
            angle = 45 * DEGREE + CIRCLE * index // len(self.ships)
            outward_x, outward_y = direction(angle)
            x = given.get("x", SIZE / 2 + _START_RADIUS * outward_x)
            y = given.get("y", SIZE / 2 + _START_RADIUS * outward_y)
            heading = given["heading"] * DEGREE if "heading" in given else angle + CIRCLE // 2
            health, chance = given["health"], kit.Chance(seeds.bits())
            ships.append(Ship(index + 1, x, y, heading % CIRCLE, health, chance, full_health=health))
        return Sea(ships, self.islands, self.names)


def standard_setup(seed: int, ships: int) -> Setup:
    """Ships with full health, on the default map."""
    return Setup(seed, [{"health": HEALTH}] * ships, [Island(**sides) for sides in _DEFAULT_ISLANDS])


class SetupShape(kit.Shape[Setup]):
    record = kit.Record(
        {
            "seed": kit.Field(kit.SEED, "Decides the spread of every shot.", default=0),
            "ships": kit.Field(_Fleet(), "How many ships there are, or an object for each.", default=2),
            "map": kit.Field(_MAP, "The islands.", default={"islands": _DEFAULT_ISLANDS}),
            "names": kit.Field(kit.ListOf(kit.TEXT), "A name for each ship, for the viewer.", default=[]),
        }
    )

    def read(self, value: Any, path: kit.JsonPath, report: kit.Report) -> Setup | None:
        errors = len(report.errors)
        fields = self.record.read(value, path, report)
        if fields is None or len(report.errors) > errors:
            return None
        islands = [Island(**sides) for sides in fields["map"]["islands"]]
        setup = Setup(fields["seed"], fields["ships"], islands, fields["names"])
        if setup.names and len(setup.names) != len(setup.ships):
            cause = f"expected a name for each of the {len(setup.ships)} ships, got {len(setup.names)}"
            report.error((*path, "names"), cause)
        for index, island in enumerate(setup.islands):
            if island.left >= island.right or island.top >= island.bottom:
                cause = '"left" must be below "right", and "top" below "bottom" (rule 1.2)'
                report.error((*path, "map", "islands", index), cause)
        ships = setup.sea().ships
        for ship in ships:
            if touches_land(ship.x, ship.y, setup.islands):
                cause = f"ship {ship.number} would start on the shore or on an island (rule 2.2)"
                report.error((*path, "ships", ship.number - 1), cause)
        for one, other in combinations(ships, 2):
            if ships_touch(one.x - other.x, one.y - other.y):
                cause = f"ship {other.number} would start on top of ship {one.number} (rule 2.2)"
                report.error((*path, "ships", other.number - 1), cause)
        return setup

    def schema(self) -> dict[str, Any]:
        return self.record.schema()
