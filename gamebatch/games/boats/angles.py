"""Angles as whole numbers, and their sines from plain arithmetic, which is the same on every platform."""

from functools import cache
from math import floor, pi

# A step turns a ship by a whole number of 48ths of a degree, so headings are exact.
DEGREE = 48
CIRCLE = 360 * DEGREE
SECTOR = 30 * DEGREE
_QUARTER = 90 * DEGREE


def _sine(angle: int) -> float:
    """For an angle of the first quarter, by its Taylor series."""
    if angle == _QUARTER:
        return 1.0
    radians = angle * pi / (180 * DEGREE)
    total = 1.0
    for power in range(23, 1, -2):
        total = 1 - total * radians * radians / (power * (power - 1))
    return radians * total


@cache
def direction(angle: int) -> tuple[float, float]:
    """The unit vector at this angle from the x axis. Since y points down, angles grow clockwise."""
    quarters, rest = divmod(angle % CIRCLE, _QUARTER)
    x, y = _sine(_QUARTER - rest), _sine(rest)
    return ((x, y), (-y, x), (-x, -y), (y, -x))[quarters]


# The edges between the sectors 12 and 1, 1 and 2, and so on to 6, on the starboard side.
_EDGES = [direction(SECTOR * sector + SECTOR // 2) for sector in range(6)]


def sector_of(x: float, y: float, heading: int) -> int:
    """The clock position of a vector as seen along `heading`: 12 is ahead, and 3 to starboard."""
    along_x, along_y = direction(heading)
    ahead, starboard = x * along_x + y * along_y, y * along_x - x * along_y
    aside, passed = abs(starboard), 0
    # On an edge itself the sector nearer the bow counts, on either side alike.
    while passed < 6 and aside * _EDGES[passed][0] - ahead * _EDGES[passed][1] > 1e-9:
        passed += 1
    return passed if passed and starboard > 0 else 12 - passed


def rounded(number: float) -> int:
    """The nearest whole number, with a half going up."""
    return floor(number + 0.5)
