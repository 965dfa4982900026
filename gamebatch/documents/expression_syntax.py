"""Expression text to a tree of plain lists.

The syntax is a small part of Python's, so Python's parser reads it. Nothing is ever executed: only
the nodes below are taken, and anything else is an error.

    ["value", 3]   ["name", "self.health"]   ["call", "min", a, b]   ["if", test, a, b]
    ["not", a]     ["+", a, b], and likewise every other operator
"""

import ast
from functools import reduce
from typing import Any

from gamebatch.documents.shapes import MAX_NUMBER
from gamebatch.documents.text import Json, show

Tree = list[Any]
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


class ExpressionError(Exception):
    pass


def parse(source: Json) -> Tree:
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


def _literal(value: int | str) -> Tree:
    if isinstance(value, int) and abs(value) > MAX_NUMBER:
        raise ExpressionError(f"numbers go up to {MAX_NUMBER}")
    return ["value", value]


def _convert(node: ast.expr, depth: int) -> Tree:
    if depth > _MAX_DEPTH:
        raise ExpressionError(f"an expression nests at most {_MAX_DEPTH} deep")

    def inner(child: ast.expr) -> Tree:
        return _convert(child, depth + 1)

    match node:
        case ast.Constant(value=int() | str() as value):
            return _literal(value)
        case ast.Name(id="true" | "false" as word):
            return ["value", word == "true"]
        case ast.Name(id=name):
            return ["name", name]
        case ast.Attribute(value=owner, attr=attribute) if (base := inner(owner))[0] == "name":
            return ["name", f"{base[1]}.{attribute}"]
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            return ["not", inner(operand)]
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return ["-", ["value", 0], inner(operand)]
        case ast.BinOp(op=ast.Div()):
            raise ExpressionError("numbers are whole, so divide with //")
        case ast.BinOp(left=left, op=operator, right=right) if type(operator) in _OPERATORS:
            return [_OPERATORS[type(operator)], inner(left), inner(right)]
        case ast.Compare(left=left, ops=[comparison], comparators=[right]) if type(comparison) in _OPERATORS:
            return [_OPERATORS[type(comparison)], inner(left), inner(right)]
        case ast.BoolOp(op=connective, values=values):
            return reduce(lambda left, right: [_OPERATORS[type(connective)], left, right], map(inner, values))
        case ast.IfExp(test=test, body=body, orelse=otherwise):
            return ["if", inner(test), inner(body), inner(otherwise)]
        case ast.Call(func=ast.Name(id=function), args=arguments, keywords=[]):
            return ["call", function, *map(inner, arguments)]
    raise ExpressionError(f"{show(ast.unparse(node))} is not part of the expression language")
