"""What the viewer draws: the sea from above, or a dial with what one bot knows."""

from collections.abc import Iterator
from importlib.resources import files

from gamebatch import kit
from gamebatch.games.boats.angles import DEGREE, SECTOR, direction
from gamebatch.games.boats.commands import GiveOrders
from gamebatch.games.boats.sea import SIZE, TURN_MILLISECONDS, TURNS, Sea

_CENTRE = SIZE // 2
# The dial's rings are at ranges 50, 100, 150 and 200.
_DIAL_SCALE = 1.9
_DIAL_EDGE = 410
# A ship has at most four shots in flight, so their keys can be used again after a while.
_SHOT_KEYS = 100


class BoatsScene(kit.Scene[Sea]):
    skin = (files("gamebatch.games.boats") / "skin.json").read_text("utf-8")
    kinds = ("sea", "island", "ship", "shot", "hit", "sunk", "dial", "sector")
    facts = dict.fromkeys(("owner", "health", "width", "height"), int) | {"blocked": bool}
    events = ("fired", "hit", "sunk")
    roles = ("ship", "source")
    size = (SIZE, SIZE)
    milliseconds = TURN_MILLISECONDS

    def things(self, sea: Sea, viewer: int | None) -> Iterator[kit.Thing]:
        return _chart(sea) if viewer is None else _dial(sea, viewer)

    def headline(self, sea: Sea) -> str:
        return f"Turn {sea.turn} of {TURNS}"

    def standings(self, sea: Sea) -> dict[int, str]:
        return {
            ship.number: f"Ship {ship.number}: health {ship.health}, score {ship.score}" for ship in sea.ships
        }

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
        facts = {"owner": ship.number, "health": ship.health}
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
    yield kit.Thing("ship", viewer, _CENTRE, _CENTRE, -90, facts={"owner": viewer, "health": own["health"]})
    others = [ship.number for ship in sea.afloat if ship.number != viewer]
    for number, target in zip(others, view["targets"], strict=True):
        # Clock positions start at the top, and headings at the right.
        hour = (target["bearingSector"] - 3) % 12
        along_x, along_y = direction(hour * SECTOR)
        reach = min(target["range"] * _DIAL_SCALE, _DIAL_EDGE)
        x, y = _CENTRE + along_x * reach, _CENTRE + along_y * reach
        heading = (hour + 6 - target["bowSector"]) * 30
        yield kit.Thing("ship", number, x, y, heading, facts={"owner": number, "health": target["health"]})
