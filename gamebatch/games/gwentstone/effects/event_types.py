"""The events that a trigger can wait for, whose they can be, and the moments at which effects end."""

from collections.abc import Callable
from typing import NamedTuple

from gamebatch.games.gwentstone.engine.pieces import Unit
from gamebatch.games.gwentstone.engine.programs import Moment, Occurrence

Filter = Callable[[Unit, Occurrence], bool]

# The first of each set is the default.
_MINIONS: dict[str, Filter] = {
    "self": lambda unit, seen: seen.unit == unit.entered,
    "friendlyMinion": lambda unit, seen: not seen.is_hero and seen.player == unit.owner,
    "otherFriendlyMinion": lambda unit, seen: (
        not seen.is_hero and seen.player == unit.owner and seen.unit != unit.entered
    ),
    "enemyMinion": lambda unit, seen: not seen.is_hero and seen.player != unit.owner,
    "anyMinion": lambda unit, seen: not seen.is_hero,
}
_UNITS: dict[str, Filter] = _MINIONS | {
    "ownHero": lambda unit, seen: seen.is_hero and seen.player == unit.owner,
    "enemyHero": lambda unit, seen: seen.is_hero and seen.player != unit.owner,
    "anyone": lambda unit, seen: True,
}
_PLAYERS: dict[str, Filter] = {
    "you": lambda unit, seen: seen.player == unit.owner,
    "opponent": lambda unit, seen: seen.player != unit.owner,
    "either": lambda unit, seen: True,
}
# With "self", such a trigger is only ever tried on the card that the event is about.
_PLAYERS_OR_SELF = _PLAYERS | {"self": _PLAYERS["you"]}
_ALWAYS = {"either": _PLAYERS["either"]}
FILTERS = _UNITS | _PLAYERS


class EventType(NamedTuple):
    filters: dict[str, Filter]
    # The last section of the rules that a game needs for it.
    section: int
    # Whether it happens to a unit, which the trigger knows as `subject`. For a player that is their hero.
    has_subject: bool = True
    # Whether the trigger knows its size as `amount`, and the card that it is about as `card`.
    has_amount: bool = False
    has_card: bool = False
    # The name of the other unit that it involves.
    other: str = "source"
    # Whether its triggers run before it happens, and can cancel it.
    is_before: bool = False

    @property
    def is_of_player(self) -> bool:
        return self.has_subject and "you" in self.filters


EVENT_TYPES = {
    "placed": EventType(_MINIONS, 9),
    "summoned": EventType(_MINIONS, 10),
    "died": EventType(_MINIONS, 9),
    "wouldDie": EventType(_MINIONS, 10, is_before=True),
    "damaged": EventType(_UNITS, 9, has_amount=True),
    "wouldBeDamaged": EventType(_UNITS, 10, has_amount=True, is_before=True),
    "prevented": EventType(_UNITS, 11, has_amount=True),
    "dealtDamage": EventType(_UNITS, 10, has_amount=True, other="target"),
    "healed": EventType(_UNITS, 10, has_amount=True),
    "wouldBeHealed": EventType(_UNITS, 11, has_amount=True, is_before=True),
    "attacked": EventType(_UNITS, 9),
    "wouldAttack": EventType(_MINIONS, 10, other="target", is_before=True),
    "afterAttack": EventType(_MINIONS, 11, other="target"),
    "used": EventType(_UNITS, 11, other="target"),
    "wouldUse": EventType(_UNITS, 11, other="target", is_before=True),
    "frozen": EventType(_MINIONS, 9),
    "wouldBeFrozen": EventType(_MINIONS, 11, is_before=True),
    "thawed": EventType(_MINIONS, 11),
    "readied": EventType(_UNITS, 11),
    "silenced": EventType(_MINIONS, 11),
    "wouldBeSilenced": EventType(_MINIONS, 11, is_before=True),
    "stolen": EventType(_MINIONS, 11),
    "moved": EventType(_MINIONS, 11),
    "became": EventType(_UNITS, 11),
    "changed": EventType(_UNITS, 11),
    "countersChanged": EventType(_UNITS, 11),
    "triggered": EventType(_UNITS, 11),
    "wouldTrigger": EventType(_UNITS, 11, has_amount=True, is_before=True),
    "played": EventType(_PLAYERS, 11, has_card=True),
    "cast": EventType(_PLAYERS, 10, has_card=True, other="target"),
    "wouldCast": EventType(_PLAYERS, 10, has_card=True, other="target", is_before=True),
    "afterCast": EventType(_PLAYERS, 11, has_card=True, other="target"),
    "drawn": EventType(_PLAYERS_OR_SELF, 11, has_card=True),
    "wouldDraw": EventType(_PLAYERS, 11, is_before=True),
    "emptyDraw": EventType(_PLAYERS, 11, has_amount=True),
    "discarded": EventType(_PLAYERS_OR_SELF, 11, has_card=True),
    "wouldDiscard": EventType(_PLAYERS_OR_SELF, 11, has_card=True, is_before=True),
    "revealed": EventType(_PLAYERS, 11, has_card=True),
    "manaGained": EventType(_PLAYERS, 11, has_amount=True),
    "wouldGainMana": EventType(_PLAYERS, 11, has_amount=True, is_before=True),
    "turnStart": EventType(_PLAYERS, 9, has_subject=False),
    "turnEnd": EventType(_PLAYERS, 9, has_subject=False),
    "roundStart": EventType(_ALWAYS, 9, has_subject=False),
    "condition": EventType(_ALWAYS, 11, has_subject=False),
}
# The history holds no card for these.
ONLY_COUNTED = ("drawn", "emptyDraw", "manaGained", "turnStart")
RECALLED = (
    *("played", "cast", "placed", "summoned", "died", "discarded", "damaged", "dealtDamage", "healed"),
    *("attacked", "afterAttack", "used", "frozen", "silenced", "stolen", *ONLY_COUNTED),
)
MOMENTS = {
    "turnEnd": Moment("turnEnd", "either"),
    "yourTurnStart": Moment("turnStart", "you"),
    "yourTurnEnd": Moment("turnEnd", "you"),
    "opponentTurnStart": Moment("turnStart", "opponent"),
    "opponentTurnEnd": Moment("turnEnd", "opponent"),
    "roundStart": Moment("roundStart", "either"),
}


def default_filter(event: str) -> str:
    """Return the filter of a trigger that has no "of"."""
    return next(iter(EVENT_TYPES[event].filters))
