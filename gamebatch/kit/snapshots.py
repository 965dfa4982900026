"""All that any game's state holds, as one hashable value: for its key, and to find what has changed."""

from collections.abc import Hashable, Iterator
from enum import Enum
from types import BuiltinFunctionType, FunctionType
from typing import Any, NamedTuple

from gamebatch.documents.text import JsonPath, clip, format_path
from gamebatch.kit.state import State


class _Holder(NamedTuple):
    """A list, a dict or an object."""

    kind: str
    # The snapshot of each member, with its index, key or name.
    members: tuple[tuple[Any, Hashable], ...]

    def __repr__(self) -> str:
        if self.kind == "list":
            return repr([member for _, member in self.members])
        return repr(dict(self.members))


class _Text(NamedTuple):
    """A value that is known by how it is written."""

    text: str

    def __repr__(self) -> str:
        return self.text


def snapshot(value: object) -> Hashable:
    """It shares nothing with the value, and is equal only for equal values."""
    return _Walk().take(value)


class _Walk:
    def __init__(self) -> None:
        # By id, each changeable object with its number. Holding the object keeps its id from being reused.
        self._seen: dict[int, tuple[int, object]] = {}

    def take(self, value: object) -> Hashable:
        if value is None or type(value) in (int, str, bytes):
            return value
        if type(value) in (bool, float):
            # Python takes True, 1 and 1.0 for the same.
            return _Text(repr(value))
        if isinstance(value, type | Enum | BuiltinFunctionType):
            return value
        if type(value).__hash__ in (None, object.__hash__):
            # A piece that is in two places is not the same as two equal pieces.
            if id(value) in self._seen:
                return _Text(f"(object {self._seen[id(value)][0]} again)")
            self._seen[id(value)] = len(self._seen), value
        if type(value) is set or type(value) is frozenset:
            return frozenset(map(self.take, value))
        members = ((self.take(key), self.take(member)) for key, member in _members(value).items())
        return _Holder(type(value).__qualname__, tuple(members))


def _members(value: Any) -> dict[Any, object]:
    if type(value) in (list, tuple):
        return dict(enumerate(value))
    if type(value) is dict:
        return value
    if type(value) is FunctionType:
        held = [cell.cell_contents for cell in value.__closure__ or ()]
        return {"function": repr(value.__code__), "closure": held, "defaults": value.__defaults__}
    # This is how `copy.deepcopy` takes an object apart.
    recipe = value.__reduce_ex__(4)
    if isinstance(recipe, str):
        return {"name": recipe}
    padded: list[Any] = [*recipe, None]
    _, arguments, held, *items = padded
    found = {
        "(made from)": arguments,
        "(items)": [list(each) for each in items if isinstance(each, Iterator)],
    }
    # An object with slots gives a pair: its dict or None, and its slots.
    parts = held if type(held) is tuple and len(held) == 2 else [held]
    if not all(part is None or type(part) is dict for part in parts):
        return found | {"(state)": held}
    attributes = {name: member for part in parts if part for name, member in part.items()}
    if isinstance(value, State):
        attributes = _shared_with_class(value) | attributes | {"events": None}
    # The order in which attributes were first set is no part of a position.
    return found | dict(sorted(attributes.items(), key=lambda item: str(item[0])))


def _shared_with_class(state: State) -> dict[str, object]:
    members = (item for cls in reversed(type(state).__mro__) for item in vars(cls).items())
    return {name: member for name, member in members if name[0] != "_" and type(member) in (list, dict, set)}


def first_difference(before: Hashable, after: Hashable, name: str = "state", path: JsonPath = ()) -> str:
    """Where two snapshots part, and how. It is empty if they are equal."""
    if before == after:
        return ""
    if isinstance(before, _Holder) and isinstance(after, _Holder) and before.kind == after.kind:
        old, new = dict(before.members), dict(after.members)
        if before.kind != "list" or len(old) == len(new):
            absent = _Text("(absent)")
            for key in old | new:
                step = key if isinstance(key, int | str) else repr(key)
                if found := first_difference(old.get(key, absent), new.get(key, absent), name, (*path, step)):
                    return found
    return f"{format_path(path, name)} is {clip(repr(after), 80)}, not {clip(repr(before), 80)}"
