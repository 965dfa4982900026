"""The named groups that selectors start from, always in table order: row 0 first, left to right."""

from collections.abc import Callable
from typing import Any, NamedTuple

from gamebatch.documents.expression_syntax import ExpressionError
from gamebatch.documents.text import show, suggestion
from gamebatch.games.gwentstone.core.effects.scope import Kind, Scope
from gamebatch.games.gwentstone.core.pieces import HERO_ROW, Unit
from gamebatch.games.gwentstone.core.ruleset import CardType
from gamebatch.games.gwentstone.core.state import Frame, State, opponent_of

Selector = Callable[[State, Frame], list[Any]]


class Group(NamedTuple):
    select: Selector
    kind: Kind
    # How rules text speaks of one member, and of all.
    one: str
    every: str


def _minions_of(state: State, player: int) -> list[Unit]:
    upper, lower = state.player(player).rows
    return upper + lower


def _neighbours(state: State, frame: Frame) -> list[Unit]:
    unit = frame.unit
    if unit is None or unit.row == HERO_ROW:
        return []
    # Its own death trigger remembers who stood beside it.
    return (
        state.neighbours(unit)
        if unit.present
        else [other for other in frame.names.get("neighbours", []) if other.present]
    )


def _other_heroes(state: State, frame: Frame) -> list[CardType]:
    own = state.player(frame.owner).hero.type
    heroes = (card for card in state.ruleset.cards.values() if card.kind == "hero" and card is not own)
    return sorted(heroes, key=lambda card: card.name)


def _many(select: Selector, one: str, kind: Kind = Kind.UNITS) -> Group:
    return Group(select, kind, one, f"each {one}")


GROUPS = {
    "row": _many(lambda state, frame: state.rows[frame.row][:], "minion in the row"),
    "minions": _many(lambda state, frame: state.minions(), "minion"),
    "friendlyMinions": _many(lambda state, frame: _minions_of(state, frame.owner), "friendly minion"),
    "enemyMinions": _many(lambda state, frame: _minions_of(state, opponent_of(frame.owner)), "enemy minion"),
    "enemies": _many(
        lambda state, frame: [
            *_minions_of(state, opponent_of(frame.owner)),
            state.player(opponent_of(frame.owner)).hero,
        ],
        "enemy",
    ),
    "neighbours": _many(_neighbours, "neighbour"),
    "heroes": _many(lambda state, frame: [player.hero for player in state.players], "hero"),
    "ownHero": Group(
        lambda state, frame: [state.player(frame.owner).hero], Kind.UNITS, "hero of yours", "your hero"
    ),
    "enemyHero": Group(
        lambda state, frame: [state.player(opponent_of(frame.owner)).hero],
        Kind.UNITS,
        "enemy hero",
        "the enemy hero",
    ),
    "hand": _many(lambda state, frame: state.player(frame.owner).hand[:], "card in your hand", Kind.CARDS),
    "enemyHand": _many(
        lambda state, frame: state.player(opponent_of(frame.owner)).hand[:],
        "card in the opponent's hand",
        Kind.ENEMY_CARDS,
    ),
    "otherHeroes": _many(_other_heroes, "different registered hero", Kind.HEROES),
}


def find_group(name: str, scope: Scope) -> tuple[Selector, Kind]:
    if name in scope.names:
        return _bound(name), scope.names[name]
    if name == "row" and not scope.has_row:
        raise ExpressionError('"row" is known only to an ability that is aimed at a row')
    if name in GROUPS:
        return GROUPS[name].select, GROUPS[name].kind
    raise ExpressionError(f"unknown selector {show(name)}{suggestion(name, [*scope.names, *GROUPS])}")


def _bound(name: str) -> Selector:
    if name == "self":
        return lambda state, frame: [frame.unit] if frame.unit else []
    if name == "it":
        return lambda state, frame: [frame.it]
    return lambda state, frame: frame.names.get(name, [])
