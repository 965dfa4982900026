"""The parts that a game may leave out."""

from collections.abc import Callable
from typing import Any, TypeVar

from gamebatch.documents.errors import Diagnostic, ScenarioError

Method = Callable[..., Any]
M = TypeVar("M", bound=Method)

_NAMES: dict[Method, str] = {}


class MissingPartError(ScenarioError):
    """A tool needs a part that the game does not have."""


def optional_part(name: str) -> Callable[[M], M]:
    """Mark a method whose default only stands in for a part of this name."""

    def mark(method: M) -> M:
        _NAMES[method] = name
        return method

    return mark


def missing_part(part: str | Method, remedy: str = "") -> MissingPartError:
    """The error for a part, given by its name or as its optional method."""
    if not isinstance(part, str):
        owner = "State" if part.__qualname__.startswith("State.") else "Game"
        return missing_part(_NAMES[part], f"define {owner}.{part.__name__}")
    return MissingPartError([Diagnostic("--rules", f"this needs a game with {part}; {remedy}")])


def has_part(owner: object, method: Method) -> bool:
    """Whether a game or a state has its own version of an optional method, such as `State.view`."""
    return getattr(type(owner), method.__name__) is not method


def require_parts(owner: object, *methods: Method) -> None:
    for method in methods:
        if not has_part(owner, method):
            raise missing_part(method)
