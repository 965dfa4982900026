"""What the viewer draws: the sea from above, or a dial with what one bot knows."""

from collections.abc import Iterator
from importlib.resources import files
from math import sqrt

from gamebatch import kit
from gamebatch.games.boats.angles import DEGREE, direction
from gamebatch.games.boats.commands import GiveOrders
from gamebatch.games.boats.sea import SIZE, TURN_MILLISECONDS, TURNS, Sea, Ship

_CENTRE = SIZE // 2
# The dial draws the square root of a range, which leaves most room for close fighting.
_DIAL_SCALE = 28
_FAN_DEGREES = 10
# A ship has at most four shots in flight, so their keys can be used again after a while.
_SHOT_KEYS = 100
_LONGEST_LABEL = 14
_NUMBERS = ("owner", "health", "fullHealth", "width", "height")


class BoatsScene(kit.Scene[Sea]):
    skin = (files("gamebatch.games.boats") / "skin.json").read_text("utf-8")
    kinds = ("sea", "island", "ship", "shot", "hit", "sunk", "dial", "sector")
    facts = {"name": str, "blocked": bool} | dict.fromkeys(_NUMBERS, int)
    events = ("fired", "hit", "damaged", "sunk")
    roles = ("ship", "source")
    size = (SIZE, SIZE)
    milliseconds = TURN_MILLISECONDS

    def things(self, sea: Sea, viewer: int | None) -> Iterator[kit.Thing]:
        return _chart(sea) if viewer is None else _dial(sea, viewer)

    def headline(self, sea: Sea) -> str:
        return f"Turn {sea.turn} of {TURNS}"

    def standings(self, sea: Sea, viewer: int | None) -> dict[int, str]:
        return {ship.number: _standing(sea, ship, viewer) for ship in sea.ships}

    def stages(self, before: Sea, move: kit.Move[Sea]) -> Iterator[Sea]:
        if isinstance(move, GiveOrders):
            for _ in range(move.turns - 1):
                GiveOrders(move.ships, 1).take_effect(before)
                if before.outcome() is not None:
                    return
                yield before


def _chart(sea: Sea) -> Iterator[kit.Thing]:
    yield kit.Thing("sea", "sea")
    for index, (left, top, right, bottom) in enumerate(sea.islands):
        yield kit.Thing(
            "island", f"i{index}", left, top, facts={"width": right - left, "height": bottom - top}
        )
    for ship in sea.ships:
        facts = _facts(sea, ship.number)
        yield kit.Thing("ship", ship.number, ship.x, ship.y, ship.heading / DEGREE, facts=facts)
    for shot in sea.shots:
        key = f"{shot.ship}.{shot.number % _SHOT_KEYS}"
        yield kit.Thing("shot", key, *shot.place(), facts={"owner": shot.ship}, source=shot.ship)


def _dial(sea: Sea, viewer: int) -> Iterator[kit.Thing]:
    """Drawn from the bot's view, with its own bow up."""
    view = sea.view(viewer)
    own = view["ownShip"]
    yield kit.Thing("dial", "dial")
    for key in ("fireSector", "blockedSector"):
        if own[key]:
            blocked = {"blocked": key == "blockedSector"}
            yield kit.Thing("sector", key, _CENTRE, _CENTRE, own[key] * 30, facts=blocked)
    yield kit.Thing("ship", viewer, _CENTRE, _CENTRE, -90, facts=_facts(sea, viewer))
    others = [ship.number for ship in sea.afloat if ship.number != viewer]
    targets = dict(zip(others, view["targets"], strict=True))
    for number, target in targets.items():
        sector = target["bearingSector"]
        sharing = [other for other in targets if targets[other]["bearingSector"] == sector]
        # Clock positions start at the top, and headings at the right.
        bearing = (sector - 3) * 30
        along_x, along_y = direction((bearing + _fanned(sharing, number)) % 360 * DEGREE)
        reach = _DIAL_SCALE * sqrt(target["range"])
        x, y = _CENTRE + along_x * reach, _CENTRE + along_y * reach
        heading = bearing + 180 - target["bowSector"] * 30
        yield kit.Thing("ship", number, x, y, heading, facts=_facts(sea, number))


def _fanned(sharing: list[int], number: int) -> int:
    """Degrees from the middle of its sector, so that ships which share one do not hide each other."""
    if len(sharing) == 1:
        return 0
    return 2 * _FAN_DEGREES * sharing.index(number) // (len(sharing) - 1) - _FAN_DEGREES


def _facts(sea: Sea, number: int) -> dict[str, int | str]:
    ship = sea.ships[number - 1]
    return {
        "owner": number,
        "health": ship.health,
        "fullHealth": ship.full_health,
        "name": _short_name(sea, ship),
    }


def _short_name(sea: Sea, ship: Ship) -> str:
    name = sea.names[ship.number - 1] if sea.names else ""
    return name if len(name) <= _LONGEST_LABEL else name[: _LONGEST_LABEL - 1] + "…"


def _standing(sea: Sea, ship: Ship, viewer: int | None) -> str:
    name = f"{ship.number} {sea.names[ship.number - 1]}" if sea.names else f"Ship {ship.number}"
    if ship.health > 0:
        return f"{name}: health {ship.health}, score {ship.score}"
    # A sunk ship's last shots may score, and other bots are not told.
    return f"{name}: sunk, score {ship.score}" if viewer in (None, ship.number) else f"{name}: sunk"
