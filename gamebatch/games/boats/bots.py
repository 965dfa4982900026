"""The built-in bots, which know only their view."""

from gamebatch import kit
from gamebatch.games.boats.answers import Answer, answer
from gamebatch.games.boats.sea import Sea

# In percent of a shot's range.
_FIRING_RANGE = 100
_CLOSE_RANGE = 35


class Idle(kit.Bot[Sea]):
    def choose(self, turn: kit.Turn[Sea]) -> Answer:
        return answer(0, 0, 0)


class Hunter(kit.Bot[Sea]):
    """Makes for the nearest ship, and circles it while it fires."""

    def choose(self, turn: kit.Turn[Sea]) -> Answer:
        view = turn.view()
        target = min(view["targets"], key=lambda target: target["range"])
        bearing, blocked = target["bearingSector"], view["ownShip"]["blockedSector"]
        fire_sector = bearing if target["range"] <= _FIRING_RANGE else 0
        if blocked:
            return answer(6, -3 if blocked <= 3 else 3, fire_sector)
        # In sectors from the bow, with port below 0.
        off_course = bearing if bearing <= 6 else bearing - 12
        if target["range"] > _CLOSE_RANGE:
            return answer(6, _rudder(off_course), fire_sector)
        abeam = 3 if off_course >= 0 else -3
        return answer(4, _rudder(off_course - abeam), fire_sector)


def _rudder(sectors: int) -> int:
    return min(max(2 * sectors, -3), 3)
