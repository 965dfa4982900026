"""Type-checking an expression's tree and compiling it to a closure, once."""

import operator
from collections.abc import Callable
from typing import Any

from gamebatch.documents.expression_syntax import ExpressionError, Tree
from gamebatch.documents.shapes import MAX_NUMBER
from gamebatch.documents.text import show, suggestion

# What it is given, a state and a frame for effects, passes through to the vocabulary's look-ups.
Evaluator = Callable[[Any, Any], Any]
Typed = tuple[Evaluator, type]

_TYPE_NAMES = {int: "a number", bool: "a condition", str: "text"}
_ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": lambda left, right: left // right if right else 0,
    "%": lambda left, right: left % right if right else 0,
}
_ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_EQUALITIES = {"==": operator.eq, "!=": operator.ne}


class Vocabulary:
    """The names and functions that an expression may use beyond the operators, `min` and `max`."""

    functions: tuple[str, ...] = ()

    def name(self, dotted: str) -> Typed:
        raise NotImplementedError

    def call(self, function: str, arguments: list[Tree]) -> Typed:
        hint = suggestion(function, ("min", "max", *self.functions))
        raise ExpressionError(f"unknown function {show(function)}{hint}")


def compile_as(wanted: type, tree: Tree, vocabulary: Vocabulary) -> Evaluator:
    evaluate, found = compile_tree(tree, vocabulary)
    if found is not wanted:
        raise ExpressionError(f"expected {_TYPE_NAMES[wanted]}, found {_TYPE_NAMES[found]}")
    return evaluate


def compile_tree(tree: Tree, vocabulary: Vocabulary) -> Typed:
    match tree:
        case ["value", value]:
            return (lambda state, frame: value), type(value)
        case ["name", dotted]:
            return vocabulary.name(dotted)
        case ["not", operand]:
            negated = compile_as(bool, operand, vocabulary)
            return (lambda state, frame: not negated(state, frame)), bool
        case ["if", test, body, otherwise]:
            holds = compile_as(bool, test, vocabulary)
            yes, kind = compile_tree(body, vocabulary)
            no = compile_as(kind, otherwise, vocabulary)
            return (lambda state, frame: (yes if holds(state, frame) else no)(state, frame)), kind
        case ["call", "min" | "max" as function, *arguments]:
            if len(arguments) < 2:
                raise ExpressionError(f"{function} takes two or more numbers")
            pick = min if function == "min" else max
            numbers = [compile_as(int, argument, vocabulary) for argument in arguments]
            return (lambda state, frame: pick(number(state, frame) for number in numbers)), int
        case ["call", function, *arguments]:
            return vocabulary.call(function, arguments)
    return _compile_binary(tree[0], tree[1], tree[2], vocabulary)


def _compile_binary(symbol: str, left_tree: Tree, right_tree: Tree, vocabulary: Vocabulary) -> Typed:
    if symbol in _EQUALITIES:
        left, kind = compile_tree(left_tree, vocabulary)
    else:
        kind = bool if symbol in ("and", "or") else int
        left = compile_as(kind, left_tree, vocabulary)
    right = compile_as(kind, right_tree, vocabulary)
    if symbol == "and":
        return (lambda state, frame: left(state, frame) and right(state, frame)), bool
    if symbol == "or":
        return (lambda state, frame: left(state, frame) or right(state, frame)), bool
    if symbol in _ARITHMETIC:
        calculate = _ARITHMETIC[symbol]
        return (lambda state, frame: saturate(calculate(left(state, frame), right(state, frame)))), int
    compare = (_ORDERINGS | _EQUALITIES)[symbol]
    return (lambda state, frame: compare(left(state, frame), right(state, frame))), bool


def saturate(number: int) -> int:
    """Results stop at the limit, so that no card can grow a number past what JSON can hold."""
    return max(-MAX_NUMBER, min(number, MAX_NUMBER))
