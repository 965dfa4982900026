"""The named groups that selectors start from, always in table order: row 0 first, left to right."""

from collections.abc import Callable
from typing import Any, NamedTuple

from gamebatch.documents.text import show, suggestion
from gamebatch.effects.scope import Kind, Scope
from gamebatch.effects.syntax import ExpressionError
from gamebatch.engine.state import Frame, State

Selector = Callable[[State, Frame], list[Any]]


class Group(NamedTuple):
    select: Selector
    kind: Kind
    # How rules text speaks of one member, and of all.
    one: str
    every: str


GROUPS = {
    "row": Group(
        lambda state, frame: state.rows[frame.row][:],
        Kind.UNITS,
        "minion in the row",
        "each minion in the row",
    ),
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
