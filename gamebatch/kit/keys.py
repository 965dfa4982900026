"""Any game's state as a hashable value, for a game that has no key of its own."""

from collections.abc import Hashable, Iterator
from enum import Enum
from types import BuiltinFunctionType, FunctionType

from gamebatch.kit.state import State


def key_of(state: State) -> Hashable:
    """All that the state holds, as `copy.deepcopy` would find it, but for its listener."""
    twin = state.copy()
    twin.listen(None)
    return _Freezer().freeze(twin)


class _Freezer:
    def __init__(self) -> None:
        # By id, each changeable object with its number. Holding the object keeps its id from being reused.
        self._seen: dict[int, tuple[int, object]] = {}

    def freeze(self, value: object) -> Hashable:
        if value is None or type(value) in (int, str, bytes):
            return value
        if type(value) in (bool, float):
            # Python takes True, 1 and 1.0 for the same.
            return type(value).__name__, repr(value)
        if isinstance(value, type | Enum | FunctionType | BuiltinFunctionType):
            return value
        if type(value).__hash__ in (None, object.__hash__):
            # A piece that is in two places is not the same as two equal pieces.
            if id(value) in self._seen:
                return "again", self._seen[id(value)][0]
            self._seen[id(value)] = len(self._seen), value
        return type(value).__qualname__, self._contents(value)

    def _contents(self, value: object) -> Hashable:
        if type(value) is list or type(value) is tuple:
            return tuple(map(self.freeze, value))
        if type(value) is dict:
            return tuple(map(self.freeze, value.items()))
        if type(value) is set or type(value) is frozenset:
            return frozenset(map(self.freeze, value))
        recipe = value.__reduce_ex__(4)
        if isinstance(recipe, str):
            return recipe
        parts = [list(part) if isinstance(part, Iterator) else part for part in recipe[1:]]
        if len(parts) > 1 and type(parts[1]) is dict:
            # The order in which attributes were first set is no part of a position.
            parts[1] = sorted(parts[1].items(), key=lambda item: str(item[0]))
        return tuple(map(self.freeze, parts))
