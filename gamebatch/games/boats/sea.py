"""The state of a battle, and one turn of it."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from math import sqrt
from typing import Any, NamedTuple

from gamebatch import kit
from gamebatch.games.boats.angles import CIRCLE, DEGREE, SECTOR, direction, rounded, sector_of

SIZE = 960
SHORE = 32
SHIP_RADIUS = 33
HEALTH = 50
TURNS = 200
TURN_MILLISECONDS = 300
SHOT_RANGE = 500

_STEPS = 6
_FIRING_STEPS = (0, 2, 4)
# What one step of 0.05 s comes to, for each unit of speed and of rudder.
_STEP_LENGTH = 350 / 6 * 0.05
_STEP_ANGLE = 35
_SHOT_STEP = 30
_MUZZLE = 30
_MOST_SHOTS = 4
_SPREAD = 6 * DEGREE
# Floats, since Python compares a float with a float far faster than with a whole number.
_HIT_RADIUS = 38.0
_FAR_EDGE = float(SIZE)
_NEAREST_TO_SHORE = float(SHORE + SHIP_RADIUS)
_SQUARE_OF_TOUCHING = float(4 * SHIP_RADIUS * SHIP_RADIUS)


class Island(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int


class Orders(NamedTuple):
    speed: int = 0
    rudder: int = 0
    fire_sector: int = 0


NO_ORDERS = Orders()


@dataclass(slots=True)
class Ship:
    number: int
    x: float
    y: float
    heading: int
    health: int
    # Each ship has its own, so that one's shots do not change another's spread.
    chance: kit.Chance
    orders: Orders = NO_ORDERS
    score: int = 0
    blocked_sector: int = 0
    shots_in_flight: int = 0
    shots_fired: int = 0
    full_health: int = HEALTH


@dataclass(slots=True)
class Shot:
    ship: int
    # Counted from 0 for each ship.
    number: int
    # Where its ship was when it fired.
    from_x: float
    from_y: float
    bearing: int
    distance: int = _MUZZLE

    def place(self) -> tuple[float, float]:
        along_x, along_y = direction(self.bearing)
        return self.from_x + along_x * self.distance, self.from_y + along_y * self.distance


class _Course(NamedTuple):
    """Where a ship could be after a step, and what its blocked sector would then be."""

    x: float
    y: float
    blocked_sector: int


def touches_land(x: float, y: float, islands: Sequence[Island]) -> bool:
    """Whether a ship with its centre here would be on the shore or on an island."""
    near, far = _NEAREST_TO_SHORE, _FAR_EDGE - _NEAREST_TO_SHORE
    if not (near <= x <= far and near <= y <= far):
        return True
    for left, top, right, bottom in islands:
        if left - SHIP_RADIUS < x < right + SHIP_RADIUS and top - SHIP_RADIUS < y < bottom + SHIP_RADIUS:
            gap_x, gap_y = max(left - x, 0, x - right), max(top - y, 0, y - bottom)
            if gap_x * gap_x + gap_y * gap_y < SHIP_RADIUS * SHIP_RADIUS:
                return True
    return False


def ships_touch(gap_x: float, gap_y: float) -> bool:
    return gap_x * gap_x + gap_y * gap_y < _SQUARE_OF_TOUCHING


class Sea(kit.State):
    game_over = kit.Refusal("5.3", "The game is over.")

    def __init__(self, ships: list[Ship], islands: Sequence[Island], names: Sequence[str] = ()) -> None:
        self.ships = ships
        self.names = tuple(names)
        self.islands = tuple(islands)
        self.afloat = list(ships)
        self.shots: list[Shot] = []
        self.turn = 0

    def copy(self) -> "Sea":
        twin = Sea([copy(ship) for ship in self.ships], self.islands, self.names)
        for ship in twin.ships:
            ship.chance = copy(ship.chance)
        twin.afloat = [ship for ship in twin.ships if ship.health > 0]
        twin.shots = [copy(shot) for shot in self.shots]
        twin.turn = self.turn
        return twin

    def player_numbers(self) -> range:
        return range(1, len(self.ships) + 1)

    def players_to_move(self) -> list[int]:
        return [ship.number for ship in self.afloat]

    def outcome(self) -> kit.Outcome | None:
        if len(self.afloat) > 1 and self.turn < TURNS:
            return None
        best = max((ship.score for ship in self.afloat), default=0)
        leaders = [ship.number for ship in self.afloat if ship.score == best]
        return kit.Outcome(leaders[0] if len(leaders) == 1 else None)

    def ending(self, outcome: kit.Outcome) -> str:
        return "The game ended in a draw." if outcome.winner is None else f"Ship {outcome.winner} won."

    def name(self, number: int) -> str:
        return self.names[number - 1] if self.names else f"ship {number}"

    def view(self, number: int) -> dict[str, Any]:
        """What a ship's bot is told (section 6 of the rules)."""
        own = self.ships[number - 1]
        return {
            "tick": self.turn * TURN_MILLISECONDS,
            "ownShip": {
                "health": own.health,
                "score": own.score,
                "speed": own.orders.speed,
                "rudder": own.orders.rudder,
                "fireSector": own.orders.fire_sector,
                "blockedSector": own.blocked_sector,
            },
            "targets": [_sighting(own, other) for other in self.afloat if other is not own],
        }

    def play_turn(self, orders: Sequence[Orders]) -> None:
        """`orders` has those of each ship, sunk or not."""
        for ship in self.afloat:
            ship.orders = orders[ship.number - 1]
        self.turn += 1
        health_before = [ship.health for ship in self.ships]
        for step in range(_STEPS):
            if step in _FIRING_STEPS:
                self._fire()
            self._sail()
            if self.shots:
                self._move_shots()
            if len(self.afloat) < 2:
                break
        if self.events is not None:
            self._announce_damage(health_before)

    def _announce_damage(self, health_before: Sequence[int]) -> None:
        """A bot sees no shot and no hit, only that a ship has less health than a turn ago."""
        for ship in self.afloat:
            if lost := health_before[ship.number - 1] - ship.health:
                text = f"{self.name(ship.number)} has lost {lost} health this turn"
                self.announce("damaged", "6.1", ship.number, ship=ship.number, text=text, seen_by=None)

    def _fire(self) -> None:
        for ship in self.afloat:
            if ship.orders.fire_sector and ship.shots_in_flight < _MOST_SHOTS:
                spread = ship.chance.below(2 * _SPREAD + 1) - _SPREAD
                bearing = (ship.heading + ship.orders.fire_sector * SECTOR + spread) % CIRCLE
                self.shots.append(Shot(ship.number, ship.shots_fired, ship.x, ship.y, bearing))
                ship.shots_in_flight += 1
                ship.shots_fired += 1
                if self.events is not None:
                    text = f"{self.name(ship.number)} fires at {ship.orders.fire_sector} o'clock"
                    self.announce("fired", "4.1", ship.number, ship=ship.number, text=text, seen_by=[])

    def _sail(self) -> None:
        """Every ship moves at once, so their order favours none (rule 3.4)."""
        courses = []
        for ship in self.afloat:
            speed, rudder, _ = ship.orders
            ship.heading = (ship.heading + rudder * speed * _STEP_ANGLE) % CIRCLE
            courses.append(self._free_course(ship, ()))
        barred: list[list[_Course]] = [[] for _ in courses]
        while clashing := _clashing(courses):
            for index in clashing:
                barred[index].append(courses[index])
                courses[index] = self._free_course(self.afloat[index], barred[index])
        for ship, course in zip(self.afloat, courses, strict=True):
            ship.x, ship.y, ship.blocked_sector = course

    def _free_course(self, ship: Ship, barred: Sequence[_Course]) -> _Course:
        """Straight on, or else along the axis on which it gets further, or along the other, or nowhere."""
        if ship.orders.speed == 0:
            return _Course(ship.x, ship.y, 0)
        along_x, along_y = direction(ship.heading)
        length = ship.orders.speed * _STEP_LENGTH
        straight = _Course(ship.x + along_x * length, ship.y + along_y * length, 0)
        if straight not in barred and self._is_free(ship, straight):
            return straight
        slides = []
        if along_x:
            slides.append(_Course(straight.x, ship.y, _slant(along_x, along_y, 0 if along_x > 0 else 180)))
        if along_y:
            slides.append(_Course(ship.x, straight.y, _slant(along_x, along_y, 90 if along_y > 0 else 270)))
        if abs(along_y) > abs(along_x):
            slides.reverse()
        free = (slide for slide in slides if slide not in barred and self._is_free(ship, slide))
        return next(free, _Course(ship.x, ship.y, 12))

    def _is_free(self, ship: Ship, course: _Course) -> bool:
        x, y, _ = course
        for other in self.afloat:
            if other is not ship and ships_touch(other.x - x, other.y - y):
                return False
        return not touches_land(x, y, self.islands)

    def _move_shots(self) -> None:
        flying = []
        for shot in self.shots:
            shot.distance += _SHOT_STEP
            if shot.distance > SHOT_RANGE:
                shot.distance = SHOT_RANGE
            x, y = shot.place()
            in_the_sea = 0.0 <= x <= _FAR_EDGE and 0.0 <= y <= _FAR_EDGE
            if in_the_sea and not self._strike(shot, x, y) and shot.distance < SHOT_RANGE:
                flying.append(shot)
            else:
                self.ships[shot.ship - 1].shots_in_flight -= 1
        if len(flying) < len(self.shots):
            self.shots = flying
            self._sink()

    def _strike(self, shot: Shot, x: float, y: float) -> bool:
        """Hit the nearest other ship in reach, or each of them on a tie. True if there is one."""
        nearest = _HIT_RADIUS * _HIT_RADIUS
        struck: list[Ship] = []
        for ship in self.afloat:
            if ship.number == shot.ship:
                continue
            gap_x, gap_y = ship.x - x, ship.y - y
            square = gap_x * gap_x + gap_y * gap_y
            if square <= nearest:
                struck = [*struck, ship] if square == nearest else [ship]
                nearest = square
        for ship in struck:
            ship.health = max(ship.health - 1, 0)
            self.ships[shot.ship - 1].score += 1
            if self.events is not None:
                firer, target = self.name(shot.ship), self.name(ship.number)
                text = f"{firer} hits {target}, which has {ship.health} health left"
                details = {"ship": ship.number, "source": shot.ship, "x": rounded(x), "y": rounded(y)}
                self.announce("hit", "4.4", ship.number, text=text, seen_by=[], **details)
        return bool(struck)

    def _sink(self) -> None:
        for ship in self.afloat:
            if ship.health == 0:
                ship.orders, ship.blocked_sector = NO_ORDERS, 0
                text = f"{self.name(ship.number)} sinks"
                self.announce("sunk", "5.1", ship.number, ship=ship.number, text=text, seen_by=None)
        self.afloat = [ship for ship in self.afloat if ship.health > 0]


def _slant(along_x: float, along_y: float, slide_degrees: int) -> int:
    """The sector of a heading, measured from the way that the ship slides. 12 counts as free."""
    return sector_of(along_x, along_y, slide_degrees * DEGREE) % 12


def _clashing(courses: list[_Course]) -> set[int]:
    """The indices of the courses that end on top of another."""
    found: set[int] = set()
    for index in range(1, len(courses)):
        x, y, _ = courses[index]
        for earlier in range(index):
            if ships_touch(courses[earlier].x - x, courses[earlier].y - y):
                found |= {earlier, index}
    return found


def _sighting(own: Ship, other: Ship) -> dict[str, int]:
    x, y = other.x - own.x, other.y - own.y
    return {
        "health": other.health,
        "score": other.score,
        "speed": other.orders.speed,
        "range": rounded(sqrt(x * x + y * y) * 100 / SHOT_RANGE),
        "bearingSector": sector_of(x, y, own.heading),
        "bowSector": sector_of(-x, -y, other.heading),
    }
