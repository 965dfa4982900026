"""Comparable pictures of a state, whatever it is made of."""

from collections import deque
from collections.abc import Mapping
from enum import Enum
from random import Random

from gamebatch.documents.text import Json, JsonPath, clip, format_path
from gamebatch.kit.game import AnyGame, Game
from gamebatch.kit.parts import has_part
from gamebatch.kit.state import State


def snapshot(game: AnyGame, state: State) -> Json:
    """Plain data that shares nothing with the state, and is equal for equal positions."""
    return game.save(state) if has_part(game, Game.save) else _plain(state, ())


def _plain(value: object, holders: tuple[int, ...]) -> Json:
    if value is None or isinstance(value, int | float | str | bytes | Enum):
        return value
    if callable(value):
        return getattr(value, "__qualname__", type(value).__name__)
    if id(value) in holders:
        return "(itself)"
    holders = (*holders, id(value))
    if isinstance(value, Random):
        return hash(value.getstate()[1])
    if isinstance(value, Mapping):
        return {str(_plain(key, holders)): _plain(item, holders) for key, item in value.items()}
    if isinstance(value, list | tuple | deque | bytearray | range):
        return [_plain(item, holders) for item in value]
    if isinstance(value, set | frozenset):
        return sorted((_plain(item, holders) for item in value), key=repr)
    attributes = _attributes(value)
    return (
        {"class": type(value).__name__} | _plain(attributes, holders) if attributes else _repr_or_class(value)
    )


def _attributes(value: object) -> dict[str, object]:
    """Its own attributes, and the lists and the like that it shares with its class."""
    found: dict[str, object] = {}
    for cls in reversed(type(value).__mro__):
        found |= {name: getattr(value, name, None) for name in vars(cls).get("__slots__", ())}
        if isinstance(value, State):
            members = (item for item in vars(cls).items() if not item[0].startswith("_"))
            found |= {name: member for name, member in members if isinstance(member, list | dict | set)}
    found |= getattr(value, "__dict__", {})
    return {
        name: member for name, member in found.items() if not (name == "events" and isinstance(value, State))
    }


def _repr_or_class(value: object) -> str:
    # The default text of an object holds its address, which a copy does not share.
    return type(value).__name__ if type(value).__repr__ is object.__repr__ else repr(value)


def first_difference(before: Json, after: Json, path: JsonPath = ()) -> str:
    """Where two snapshots part, and how. It is empty if they are equal."""
    if before == after:
        return ""
    if type(before) is dict and type(after) is dict:
        key = next(key for key in before | after if before.get(key, ...) != after.get(key, ...))
        return first_difference(before.get(key, "(absent)"), after.get(key, "(absent)"), (*path, key))
    if type(before) is list and type(after) is list and len(before) == len(after):
        index = next(index for index, item in enumerate(before) if item != after[index])
        return first_difference(before[index], after[index], (*path, index))
    return f"{format_path(path, 'state')} is {clip(repr(after), 80)}, not {clip(repr(before), 80)}"
