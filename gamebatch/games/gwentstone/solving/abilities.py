"""The abilities that the bound understands. Each is known by what its card says, never by the card's name."""

from enum import IntEnum
from functools import lru_cache

from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.engine.pieces import CardType
from gamebatch.games.gwentstone.engine.rules import TANK


class Ability(IntEnum):
    NONE = 0
    WEAKEN = 1
    TRADE_HEALTH = 2
    FLIP = 3
    BLESS = 4
    DESTROY = 5
    BLESS_ROW = 6
    RALLY = 7
    BURN = 8
    STEAL = 9


WEAKENING, BLESSING = 2, 2
_HEALTHIEST = {"from": "row", "most": "it.health"}


def _modify(target: str, stat: str, amount: int) -> Json:
    return {"do": "modify", "target": target, "stat": stat, "amount": amount}


def _swap_with_health(target: str, stat: str) -> Json:
    return {"do": "swap", "target": target, "stat": stat, "with": "target", "withStat": "health"}


# The kind of card, its aim and its effect.
_KNOWN: list[tuple[str, str, Json, Ability]] = [
    ("minion", "enemyMinion", _modify("target", "attack", -WEAKENING), Ability.WEAKEN),
    ("minion", "enemyMinion", _swap_with_health("self", "health"), Ability.TRADE_HEALTH),
    ("minion", "enemyMinion", _swap_with_health("target", "attack"), Ability.FLIP),
    ("minion", "friendlyMinion", _modify("target", "health", BLESSING), Ability.BLESS),
    ("hero", "enemyRow", {"do": "destroy", "target": _HEALTHIEST}, Ability.DESTROY),
    ("hero", "friendlyRow", _modify("row", "health", 1), Ability.BLESS_ROW),
    ("hero", "friendlyRow", _modify("row", "attack", 1), Ability.RALLY),
    ("environment", "enemyRow", {"do": "damage", "target": "row", "amount": 1}, Ability.BURN),
    ("environment", "enemyRow", {"do": "steal", "target": _HEALTHIEST}, Ability.STEAL),
    # Freezing an enemy brings no win nearer.
    ("hero", "enemyRow", {"do": "freeze", "target": "row"}, Ability.NONE),
    ("hero", "enemyRow", {"do": "freeze", "target": {"from": "row", "most": "it.attack"}}, Ability.NONE),
    ("environment", "enemyRow", {"do": "freeze", "target": "row"}, Ability.NONE),
]


@lru_cache(maxsize=1024)
def is_passive(card: CardType) -> bool:
    """Whether it does nothing until it is used, apart from being a tank."""
    return not (card.triggers or card.auras or card.cost_change or card.keywords - {TANK})


@lru_cache(maxsize=1024)
def ability_of(card: CardType) -> Ability | None:
    """None if the bound cannot tell what using this card does."""
    if not is_passive(card):
        return None
    if card.is_minion and not card.has_ability:
        return Ability.NONE
    written = card.kind, card.aim, card.record.get("ability", {}).get("effect")
    return next((known[3] for known in _KNOWN if known[:3] == written), None)
