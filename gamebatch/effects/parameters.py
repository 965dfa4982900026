"""Reading a verb's parameters into closures that give their values when the verb runs."""

from collections.abc import Callable

from gamebatch.documents.shapes import Name
from gamebatch.documents.text import Json, JsonPath
from gamebatch.effects.expressions import Evaluator
from gamebatch.effects.scope import Kind, Scope
from gamebatch.effects.selectors import read_selector
from gamebatch.effects.vocabulary import read_expression

Reader = Callable[[Json, JsonPath, Scope], Evaluator]
STAT = Name("stat", ("attack", "health"))


def _selection(wanted: Kind) -> Reader:
    def read(source: Json, path: JsonPath, scope: Scope) -> Evaluator:
        select, kind = read_selector(source, path, scope)
        if kind not in (wanted, None):
            scope.report.error(path, f"expected {wanted.value}, but this selects {kind and kind.value}")
        return select

    return read


def _constant(value: object) -> Evaluator:
    return lambda state, frame: value


READERS: dict[str, Reader] = {
    "units": _selection(Kind.UNITS),
    "amount": lambda source, path, scope: read_expression(int, source, path, scope),
    "stat": lambda source, path, scope: _constant(STAT.read(source, path, scope.report)),
}
