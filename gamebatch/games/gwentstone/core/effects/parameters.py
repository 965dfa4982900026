"""Reading a verb's parameters into closures that give their values when the verb runs."""

from collections.abc import Callable
from typing import Any, NamedTuple

from gamebatch.documents.expressions import Evaluator
from gamebatch.documents.shapes import TEXT, Name, Shape
from gamebatch.documents.text import Json, JsonPath
from gamebatch.games.gwentstone.core.effects.groups import GROUPS
from gamebatch.games.gwentstone.core.effects.scope import Kind, Scope
from gamebatch.games.gwentstone.core.effects.selectors import SELECTOR, read_selector
from gamebatch.games.gwentstone.core.effects.vocabulary import EXPRESSION, read_expression
from gamebatch.games.gwentstone.core.state import opponent_of

STAT = Name("stat", ("attack", "health"))
SIDE = Name("player", ("you", "opponent"))


class ParameterType(NamedTuple):
    shape: Shape
    # Takes what the shape has read.
    compile: Callable[[Any, JsonPath, Scope], Evaluator]


def _selection(*wanted: Kind) -> ParameterType:
    def read(source: Json, path: JsonPath, scope: Scope) -> Evaluator:
        select, kind = read_selector(source, path, scope)
        if kind is not None and kind not in wanted:
            scope.report.error(path, f"expected {wanted[0].value}, but this selects {kind.value}")
        return select

    return ParameterType(SELECTOR, read)


def _constant(value: object) -> Evaluator:
    return lambda state, frame: value


def _counter(name: str, path: JsonPath, scope: Scope) -> Evaluator:
    return _constant(Name("counter", scope.counters).read(name, path, scope.report))


def _minion(name: str, path: JsonPath, scope: Scope) -> Evaluator:
    scope.named_cards.append(("minion", name, path))
    return lambda state, frame: state.ruleset.cards[name]


def _heroes(source: Json, path: JsonPath, scope: Scope) -> Evaluator:
    if type(source) is not str or source in scope.names or source in GROUPS:
        return _selection(Kind.HEROES).compile(source, path, scope)
    scope.named_cards.append(("hero", source, path))
    return lambda state, frame: [state.ruleset.cards[source]]


def _player(side: str, path: JsonPath, scope: Scope) -> Evaluator:
    if side == "you":
        return lambda state, frame: state.player(frame.owner)
    return lambda state, frame: state.player(opponent_of(frame.owner))


PARAMETER_TYPES = {
    "units": _selection(Kind.UNITS),
    "ownCards": _selection(Kind.CARDS),
    "cards": _selection(Kind.CARDS, Kind.ENEMY_CARDS),
    "heroes": ParameterType(SELECTOR, _heroes),
    "amount": ParameterType(
        EXPRESSION, lambda source, path, scope: read_expression(int, source, path, scope)
    ),
    "stat": ParameterType(STAT, lambda stat, path, scope: _constant(stat)),
    "counter": ParameterType(TEXT, _counter),
    "minion": ParameterType(TEXT, _minion),
    "player": ParameterType(SIDE, _player),
}
