"""What expressions in cards can ask about the game."""

from collections.abc import Callable
from operator import attrgetter
from typing import Any

from gamebatch.documents.text import Json, JsonPath, show, suggestion
from gamebatch.effects.expressions import Evaluator, Typed, Vocabulary, compile_as
from gamebatch.effects.groups import find_group
from gamebatch.effects.scope import Kind, Scope
from gamebatch.effects.syntax import ExpressionError, parse
from gamebatch.engine.state import Frame, State

_Stat = tuple[Callable[[Any], Any], type]
STATS: dict[Kind, dict[str, _Stat]] = {
    Kind.UNITS: {
        "attack": (attrgetter("attack"), int),
        "health": (attrgetter("health"), int),
    },
}


class CardVocabulary(Vocabulary):
    def __init__(self, scope: Scope) -> None:
        self.scope = scope

    def name(self, dotted: str) -> Typed:
        group, _, stat = dotted.partition(".")
        select, kind = find_group(group, self.scope)
        read, result = self._stat(kind, stat)
        nothing = result()

        def of_the_first(state: State, frame: Frame) -> Any:
            selected = select(state, frame)
            return read(selected[0]) if selected else nothing

        return of_the_first, result

    def _stat(self, kind: Kind, stat: str) -> _Stat:
        if stat not in STATS[kind]:
            hint = suggestion(stat, STATS[kind]) or f"; known: {', '.join(STATS[kind])}"
            raise ExpressionError(f"unknown stat {show(stat)}{hint}")
        return STATS[kind][stat]


def read_expression(wanted: type, source: Json, path: JsonPath, scope: Scope) -> Evaluator:
    try:
        return compile_as(wanted, parse(source), CardVocabulary(scope))
    except ExpressionError as error:
        scope.report.error(path, str(error))
        return lambda state, frame: wanted()
