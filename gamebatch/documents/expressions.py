"""The expression language: text is parsed to a tree, which is type-checked and compiled to a closure.

The syntax is a small part of Python's, so Python's parser reads it. Nothing is ever executed: only
the nodes below are taken, and anything else is an error.
"""

import ast
import operator
from collections.abc import Callable
from functools import reduce
from typing import Any

from gamebatch.documents.shapes import MAX_NUMBER
from gamebatch.documents.text import Json, show, suggestion_or_list


# The nodes are plain classes, which take far less time to import than named tuples or data classes.
class Constant:
    """A number, a boolean or text."""

    __match_args__ = ("value",)

    def __init__(self, value: int | bool | str) -> None:
        self.value = value


class Variable:
    """A name with its dots, such as `self.health`."""

    __match_args__ = ("name",)

    def __init__(self, name: str) -> None:
        self.name = name


class Not:
    """`not operand`"""

    __match_args__ = ("operand",)

    def __init__(self, operand: "Expression") -> None:
        self.operand = operand


class Binary:
    """An operator, such as `+` or `and`, between two operands."""

    __match_args__ = ("symbol", "left", "right")

    def __init__(self, symbol: str, left: "Expression", right: "Expression") -> None:
        self.symbol = symbol
        self.left = left
        self.right = right


class Conditional:
    """`then if test else otherwise`"""

    __match_args__ = ("test", "then", "otherwise")

    def __init__(self, test: "Expression", then: "Expression", otherwise: "Expression") -> None:
        self.test = test
        self.then = then
        self.otherwise = otherwise


class Call:
    """`function(arguments)`"""

    __match_args__ = ("function", "arguments")

    def __init__(self, function: str, arguments: list["Expression"]) -> None:
        self.function = function
        self.arguments = arguments


Expression = Constant | Variable | Not | Binary | Conditional | Call
# What it is given, a state and a frame for effects, passes through to the vocabulary's look-ups.
Evaluator = Callable[[Any, Any], Any]
# An evaluator, and the type of what it returns.
Typed = tuple[Evaluator, type]

MAX_LENGTH = 400
_MAX_DEPTH = 40
_OPERATORS: dict[type, str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.And: "and",
    ast.Or: "or",
}
_TYPE_NAMES = {int: "a number", bool: "a condition", str: "text", object: "a card; name one of its stats"}
_ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": lambda left, right: left // right if right else 0,
    "%": lambda left, right: left % right if right else 0,
}
_ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_EQUALITIES = {"==": operator.eq, "!=": operator.ne}


class ExpressionError(Exception):
    """An expression cannot be read, or its types do not fit."""


def parse(source: Json) -> Expression:
    """Return the tree of a number, a boolean or an expression's text. Raises ExpressionError."""
    if type(source) in (int, bool):
        return _literal(source)
    if type(source) is not str:
        raise ExpressionError(f"expected a whole number or an expression in quotes, found {show(source)}")
    if len(source) > MAX_LENGTH:
        raise ExpressionError(f"an expression is at most {MAX_LENGTH} characters long")
    if "\\" in source:
        raise ExpressionError("an expression cannot hold a backslash")
    try:
        return _convert(ast.parse(source.strip(), mode="eval").body, 0)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        hint = "; write and, or, not" if "&" in source or "|" in source or "!" in source else ""
        raise ExpressionError(f"cannot read the expression {show(source)}{hint}") from None


def _literal(value: int | str) -> Expression:
    if isinstance(value, int) and abs(value) > MAX_NUMBER:
        raise ExpressionError(f"numbers go up to {MAX_NUMBER}")
    return Constant(value)


def _convert(node: ast.expr, depth: int) -> Expression:
    if depth > _MAX_DEPTH:
        raise ExpressionError(f"an expression nests at most {_MAX_DEPTH} deep")

    def inner(child: ast.expr) -> Expression:
        return _convert(child, depth + 1)

    match node:
        case ast.Constant(value=int() | str() as value):
            return _literal(value)
        case ast.Name(id="true" | "false" as word):
            return Constant(word == "true")
        case ast.Name(id=name):
            return Variable(name)
        case ast.Attribute(value=owner, attr=attribute) if isinstance(base := inner(owner), Variable):
            return Variable(f"{base.name}.{attribute}")
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            return Not(inner(operand))
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return Binary("-", Constant(0), inner(operand))
        case ast.BinOp(op=ast.Div()):
            raise ExpressionError("numbers are whole, so divide with //")
        case ast.BinOp(left=left, op=operation, right=right) if type(operation) in _OPERATORS:
            return Binary(_OPERATORS[type(operation)], inner(left), inner(right))
        case ast.Compare(left=left, ops=[comparison], comparators=[right]) if type(comparison) in _OPERATORS:
            return Binary(_OPERATORS[type(comparison)], inner(left), inner(right))
        case ast.BoolOp(op=connective, values=values):
            symbol = _OPERATORS[type(connective)]
            return reduce(lambda left, right: Binary(symbol, left, right), map(inner, values))
        case ast.IfExp(test=test, body=body, orelse=otherwise):
            return Conditional(inner(test), inner(body), inner(otherwise))
        case ast.Call(func=ast.Name(id=function), args=arguments, keywords=[]):
            return Call(function, [inner(argument) for argument in arguments])
    raise ExpressionError(f"{show(ast.unparse(node))} is not part of the expression language")


def as_list(tree: Expression) -> list[Json]:
    """Return the tree as JSON, such as ["+", ["name", "round"], ["value", 1]], for a page to evaluate."""
    match tree:
        case Constant(value):
            return ["value", value]
        case Variable(name):
            return ["name", name]
        case Not(operand):
            return ["not", as_list(operand)]
        case Binary(symbol, left, right):
            return [symbol, as_list(left), as_list(right)]
        case Conditional(test, then, otherwise):
            return ["if", as_list(test), as_list(then), as_list(otherwise)]
        case Call(function, arguments):
            return ["call", function, *map(as_list, arguments)]


class Vocabulary:
    """The names and functions that an expression may use beyond the operators, `min` and `max`."""

    functions: tuple[str, ...] = ()

    def name(self, dotted: str) -> Typed:
        raise NotImplementedError

    def call(self, function: str, arguments: list[Expression]) -> Typed:
        hint = suggestion_or_list(function, ("min", "max", *self.functions))
        raise ExpressionError(f"unknown function {show(function)}{hint}")


def compile_as(wanted: type, tree: Expression, vocabulary: Vocabulary) -> Evaluator:
    """Compile a tree whose value must be of the type `wanted`."""
    evaluate, found = compile_tree(tree, vocabulary)
    if found is not wanted:
        raise ExpressionError(f"expected {_TYPE_NAMES[wanted]}, found {_TYPE_NAMES[found]}")
    return evaluate


def compile_tree(tree: Expression, vocabulary: Vocabulary) -> Typed:
    """Check the types in a tree, and return its evaluator and its type."""
    match tree:
        case Constant(value):
            return (lambda state, frame: value), type(value)
        case Variable(dotted):
            return vocabulary.name(dotted)
        case Not(operand):
            negated = compile_as(bool, operand, vocabulary)
            return (lambda state, frame: not negated(state, frame)), bool
        case Conditional(test, then, otherwise):
            holds = compile_as(bool, test, vocabulary)
            yes, kind = compile_tree(then, vocabulary)
            no = compile_as(kind, otherwise, vocabulary)
            return (lambda state, frame: (yes if holds(state, frame) else no)(state, frame)), kind
        case Call("min" | "max" as function, arguments):
            if len(arguments) < 2:
                raise ExpressionError(f"{function} takes two or more numbers")
            pick = min if function == "min" else max
            numbers = [compile_as(int, argument, vocabulary) for argument in arguments]
            return (lambda state, frame: pick(number(state, frame) for number in numbers)), int
        case Call(function, arguments):
            return vocabulary.call(function, arguments)
        case Binary(symbol, left, right):
            return _compile_binary(symbol, left, right, vocabulary)


def _compile_binary(
    symbol: str, left_tree: Expression, right_tree: Expression, vocabulary: Vocabulary
) -> Typed:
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
    """Clamp a result, so that no card can grow a number past what JSON can hold."""
    return max(-MAX_NUMBER, min(number, MAX_NUMBER))
