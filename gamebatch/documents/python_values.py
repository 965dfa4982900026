"""Finding the part of some Python data that a JSON file could not say."""

import math
import re
from collections.abc import Iterable
from enum import Enum
from typing import Any, NamedTuple

from gamebatch.documents.exact_json import MAX_DIGITS
from gamebatch.documents.syntax import MAX_NESTING, NOT_A_NUMBER, TOO_DEEP, lone_surrogate
from gamebatch.documents.text import JsonPath, printable

_SURROGATE = re.compile("[\ud800-\udfff]")


class Problem(NamedTuple):
    path: JsonPath
    cause: str


def first_problem(value: Any, path: JsonPath = ()) -> Problem | None:
    """A tuple stands for a list, an enum's member for its value, and a dataclass for its public fields."""
    if isinstance(value, Enum):
        return first_problem(value.value, path)
    members: Iterable[tuple[str | int, object]]
    if isinstance(value, dict):
        if cause := next(filter(None, map(_key_problem, value)), None):
            return Problem(path, cause)
        members = value.items()
    elif isinstance(value, list) or type(value) is tuple:
        members = enumerate(value)
    elif hasattr(type(value), "__dataclass_fields__"):
        names = getattr(value, "__dict__", value.__dataclass_fields__)
        members = ((name, getattr(value, name)) for name in names if not name.startswith("_"))
    else:
        cause = _scalar_problem(value)
        return Problem(path, cause) if cause else None
    if len(path) >= MAX_NESTING:
        return Problem(path, TOO_DEEP)
    for key, member in members:
        if problem := first_problem(member, (*path, key)):
            return problem
    return None


def _key_problem(key: object) -> str | None:
    if type(key) is not str:
        return "the keys of an object must be text"
    cause = _scalar_problem(key)
    return cause and f"in a key, {cause}"


def _scalar_problem(value: object) -> str | None:
    if isinstance(value, str):
        surrogate = _SURROGATE.search(value)
        return lone_surrogate(f"\\u{ord(surrogate[0]):04x}") if surrogate else None
    if isinstance(value, int):
        return None if abs(value) < 10**MAX_DIGITS else f"this number has over {MAX_DIGITS:,} digits"
    if isinstance(value, float) and not math.isfinite(value):
        return NOT_A_NUMBER
    if value is None or type(value) is float:
        return None
    return f"JSON cannot hold this {printable(type(value).__name__)}"
