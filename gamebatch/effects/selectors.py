"""Selectors: a group, narrowed by a condition, an extreme or chance."""

from collections.abc import Callable
from typing import Any

from gamebatch.documents.shapes import ANYTHING, Field, Record, expected
from gamebatch.documents.text import Json, JsonPath
from gamebatch.effects.expressions import Evaluator
from gamebatch.effects.groups import Selector, find_group
from gamebatch.effects.scope import Kind, Scope
from gamebatch.effects.syntax import ExpressionError
from gamebatch.effects.vocabulary import read_expression
from gamebatch.engine.events import announce
from gamebatch.engine.state import Frame, State

NARROWING = Record(
    {
        "from": Field(ANYTHING, "The group to start from.", required=True),
        "most": Field(ANYTHING, "Keep the one for which this amount is highest; the leftmost on a tie."),
    },
    closed=True,
)


def read_selector(source: Json, path: JsonPath, scope: Scope) -> tuple[Selector, Kind | None]:
    """The selector and what it holds, which is None after an error."""
    if type(source) is str:
        try:
            return find_group(source, scope)
        except ExpressionError as error:
            scope.report.error(path, str(error))
    elif type(source) is not dict:
        expected("a selector's name or an object", source, path, scope.report)
    elif "from" in (fields := NARROWING.read(source, path, scope.report)):
        select, kind = read_selector(fields["from"], (*path, "from"), scope)
        if kind is not None:
            return _narrowed(select, fields, path, scope.with_name("it", kind)), kind
    return (lambda state, frame: []), None


def _narrowed(select: Selector, fields: dict[str, Json], path: JsonPath, scope: Scope) -> Selector:
    if "most" in fields:
        select = _extreme(select, max, read_expression(int, fields["most"], (*path, "most"), scope))
    return select


def _extreme(select: Selector, pick: Callable[[list[int]], int], measure: Evaluator) -> Selector:
    def extreme(state: State, frame: Frame) -> list[Any]:
        candidates = select(state, frame)
        if len(candidates) < 2:
            return candidates
        scores = [measure(state, frame) for frame.it in candidates]
        best = pick(scores)
        if state.observed and scores.count(best) > 1:
            announce(state, "tied", frame.program.rule, frame.owner, count=scores.count(best))
        return [candidates[scores.index(best)]]

    return extreme
