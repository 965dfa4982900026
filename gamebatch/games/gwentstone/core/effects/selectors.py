"""Selectors: a group, narrowed by a condition, an extreme or chance."""

from collections.abc import Callable
from typing import Any

from gamebatch.documents.expression_syntax import ExpressionError
from gamebatch.documents.expressions import Evaluator
from gamebatch.documents.shapes import Deferred, Field, Integer, Record, expected
from gamebatch.documents.text import Json, JsonPath
from gamebatch.games.gwentstone.core.effects.groups import Selector, find_group
from gamebatch.games.gwentstone.core.effects.scope import Kind, Scope
from gamebatch.games.gwentstone.core.effects.vocabulary import EXPRESSION, read_expression
from gamebatch.games.gwentstone.core.events import announce
from gamebatch.games.gwentstone.core.shuffle import pick_below
from gamebatch.games.gwentstone.core.state import Frame, State

SELECTOR = Deferred("selector")
NARROWING = Record(
    {
        "from": Field(SELECTOR, "The group to start from.", required=True),
        "where": Field(EXPRESSION, "Keep those for which this condition on `it` holds."),
        "most": Field(EXPRESSION, "Keep the one for which this amount is highest; the first on a tie."),
        "least": Field(EXPRESSION, "Keep the one for which this amount is lowest; the first on a tie."),
        "random": Field(Integer(1), "Keep this many, picked by the game's seed."),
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
    if "where" in fields:
        select = _filtered(select, read_expression(bool, fields["where"], (*path, "where"), scope))
    if "most" in fields and "least" in fields:
        scope.report.error(path, 'give "most" or "least", not both')
    for key, pick in (("most", max), ("least", min)):
        if key in fields:
            select = _extreme(select, pick, read_expression(int, fields[key], (*path, key), scope))
    return _at_random(select, fields["random"]) if "random" in fields else select


def _filtered(select: Selector, holds: Evaluator) -> Selector:
    return lambda state, frame: [frame.it for frame.it in select(state, frame) if holds(state, frame)]


def _at_random(select: Selector, count: int) -> Selector:
    def at_random(state: State, frame: Frame) -> list[Any]:
        pool = list(select(state, frame))
        picked = []
        for _ in range(min(count, len(pool))):
            state.generator, index = pick_below(state.generator, len(pool))
            picked.append(pool.pop(index))
        return picked

    return at_random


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
