"""A skin's expressions and calculations, checked and put in order."""

from collections.abc import Mapping
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from gamebatch.documents.errors import ScenarioError
from gamebatch.documents.expressions import (
    Expression,
    ExpressionError,
    Typed,
    Vocabulary,
    as_list,
    compile_as,
    compile_tree,
    parse,
)
from gamebatch.documents.report import Report
from gamebatch.documents.text import Json, JsonPath, clip, show, suggestion
from gamebatch.kit.boards import SkinTerms


class Written(NamedTuple):
    """A value and its place, which it keeps through merging."""

    value: Json
    path: JsonPath
    report: Report


class SkinVocabulary(Vocabulary):
    """Its evaluators take a dict of values. The page has an evaluator of its own."""

    def __init__(self, types: Mapping[str, type]) -> None:
        self.types = {name: kind for name, kind in types.items() if kind is not dict}
        self._tables = [name for name, kind in types.items() if kind is dict]
        # Each name that an expression has read, with that expression.
        self.readings: list[tuple[str, Written]] = []

    def name(self, dotted: str) -> Typed:
        table, _, key = dotted.partition(".")
        if key and table in self._tables:
            return (lambda values, frame: values[table].get(key, 0)), int
        if dotted not in self.types:
            raise ExpressionError(f"unknown name {show(dotted)}{suggestion(dotted, self.types)}")
        return (lambda values, frame: values[dotted]), self.types[dotted]


def checked_tree(written: Written, wanted: type, vocabulary: SkinVocabulary) -> Expression | None:
    """`object` stands for any type."""
    try:
        tree = parse(written.value)
        compile_tree(tree, vocabulary) if wanted is object else compile_as(wanted, tree, vocabulary)
    except ExpressionError as error:
        written.report.error(written.path, str(error))
        return None
    vocabulary.readings += [(name, written) for name in _names_in(as_list(tree))]
    return tree


def _names_in(tree: list[Json]) -> list[str]:
    if tree[0] == "name":
        return [tree[1]]
    return [name for branch in tree[1:] if isinstance(branch, list) for name in _names_in(branch)]


def in_working_order(calculations: dict[str, list[Written]]) -> list[str]:
    """Each calculation comes after those that it reads."""
    needs: dict[str, dict[str, Written]] = {name: {} for name in calculations}
    for name, versions in calculations.items():
        for written in versions:
            # A bad expression is reported when its turn comes.
            with suppress(ExpressionError):
                names = _names_in(as_list(parse(written.value)))
                needs[name] |= {other: written for other in names if other in calculations}
    try:
        return list(TopologicalSorter(needs).static_order())
    except CycleError as error:
        circle = error.args[1][::-1]
        _, path, report = needs[circle[0]][circle[1]]
        report.error(path, f"a calculation cannot depend on itself: {clip(' reads '.join(circle), 200)}")
        raise ScenarioError(report.in_file_order()) from None


def calculation_for_page(
    name: str, versions: list[Written], vocabulary: SkinVocabulary, terms: SkinTerms
) -> Json:
    """The last version counts, and it must have the type of the first."""
    kind: type = object
    for written in versions:
        if name in terms.facts or name in terms.reserved:
            written.report.error(
                written.path, f"{show(name)} is a fact of the {terms.noun}, not a calculation"
            )
        if tree := checked_tree(written, kind, vocabulary):
            kind = compile_tree(tree, vocabulary)[1]
        # Whatever uses it would only fail because of it.
        written.report.raise_errors()
    vocabulary.types[name] = kind
    return for_page(tree)


def for_page(tree: Expression | None) -> Json:
    return None if tree is None else as_list(tree)
