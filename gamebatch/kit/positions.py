"""Any game's state as JSON and as text, for a game that does not draw itself."""

import inspect
import math
import textwrap
from collections.abc import Collection, Iterator, Mapping, Set
from enum import Enum
from random import Random

from gamebatch.documents.text import Json, joined, printable
from gamebatch.kit.cards import Card
from gamebatch.kit.chance import Chance
from gamebatch.kit.parts import has_part
from gamebatch.kit.state import Outcome, State

_WIDTH = 96
_DEEPEST = 20
# A page would round larger numbers.
_LARGEST_EXACT = 2**53


def headline(state: State) -> str:
    """The round, and who moves or has won, as far as the game says."""
    outcome = state.outcome()
    parts = [] if state.round_number() is None else [f"round {state.round_number()}"]
    if outcome is not None:
        parts.append(_result(outcome))
    elif players := players_on_turn(state):
        noun = "player" if len(players) == 1 else "players"
        parts.append(f"{noun} {', '.join(map(str, players))} to move")
    return ": ".join(parts)


def _result(outcome: Outcome) -> str:
    if outcome.shared_by:
        return f"players {joined(outcome.shared_by)} have won"
    return "a draw" if outcome.winner is None else f"player {outcome.winner} has won"


def players_on_turn(state: State) -> list[int]:
    """Who acts next. Nobody does once the game is over, or in a game with no turns."""
    if state.outcome() is not None or not has_part(state, State.players_to_move):
        return []
    return list(state.players_to_move())


def as_json(value: object, holders: tuple[int, ...] = ()) -> Json:
    """Any value as JSON for people to read. `holders` has the ids of the values that it is inside."""
    if isinstance(value, Enum):
        return value.name
    if value is None or isinstance(value, bool | str):
        return value
    if isinstance(value, int):
        return int(value) if abs(value) <= _LARGEST_EXACT else str(value)
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else str(value)
    if id(value) in holders or len(holders) >= _DEEPEST:
        return "..."
    holders = (*holders, id(value))
    if isinstance(value, Card):
        return as_json(value.to_json(), holders) if value.stats else value.name
    if isinstance(value, Mapping):
        return {inline(as_json(key, holders)): as_json(item, holders) for key, item in value.items()}
    if isinstance(value, tuple) and (names := getattr(value, "_fields", None)):
        return as_json(dict(zip(names, value, strict=True)), holders)
    if isinstance(value, Collection):
        items = [as_json(item, holders) for item in value]
        # The order of a set differs from run to run.
        return sorted(items, key=_sort_key) if isinstance(value, Set) else items
    if inspect.isclass(value) or inspect.isroutine(value):
        return value.__name__
    attributes = _attributes(value)
    if attributes or isinstance(value, State):
        return as_json(attributes, holders)
    has_own_text = type(value).__repr__ is not object.__repr__
    return str(value) if has_own_text else type(value).__name__


def _sort_key(item: Json) -> tuple[float, str]:
    return (item, "") if isinstance(item, int | float) else (math.inf, inline(item))


def _attributes(owner: object) -> dict[str, object]:
    """An object's public data, with the defaults that its class holds, and without its chance."""
    names: list[str] = []
    for cls in reversed(type(owner).__mro__):
        names += inspect.get_annotations(cls)
        names += (name for name, member in vars(cls).items() if _is_data(member))
    names += getattr(owner, "__dict__", ())
    left_out = vars(State) if isinstance(owner, State) else {}
    public = (name for name in names if not (name.startswith("_") or name.isupper() or name in left_out))
    values = {name: getattr(owner, name) for name in public if hasattr(owner, name)}
    return {name: value for name, value in values.items() if not isinstance(value, Chance | Random)}


def _is_data(member: object) -> bool:
    """Whether a member of a class is a slot or a default, and not a method or a property."""
    return inspect.ismemberdescriptor(member) or not (callable(member) or hasattr(member, "__get__"))


def views_together(views: Mapping[int, Json]) -> Json:
    """What is the same in every player's view, and then the rest of each."""
    first, *others = views.values()
    if all(view == first for view in others):
        return first
    if not all(isinstance(view, dict) for view in views.values()):
        return {f"player {player} sees": view for player, view in views.items()}
    shared = {key: value for key, value in first.items() if all(_has(view, key, value) for view in others)}
    return shared | {
        f"player {player} sees": {key: value for key, value in view.items() if key not in shared}
        for player, view in views.items()
    }


def _has(view: dict[str, Json], key: str, value: Json) -> bool:
    return key in view and view[key] == value


def inline(value: Json) -> str:
    """A value on one line, with no brackets around the whole."""
    if isinstance(value, dict):
        return ", ".join(f"{key}: {_bracketed(item)}" for key, item in value.items()) or "empty"
    if isinstance(value, list):
        return ", ".join(map(_bracketed, value)) or "empty"
    if value is None:
        return "-"
    if isinstance(value, bool):
        return "true" if value else "false"
    text = printable(str(value))
    return text if text.strip() else f'"{text}"'


def _bracketed(value: Json) -> str:
    if isinstance(value, dict):
        return f"{{{inline(value)}}}" if value else "{}"
    if isinstance(value, list):
        return f"[{inline(value)}]" if value else "[]"
    return inline(value)


def outline(value: Json, indent: str = "") -> Iterator[str]:
    """A value as indented lines. Items of a list that take a line each are numbered from 0."""
    if _is_flat(value) and not isinstance(value, dict):
        yield from textwrap.wrap(inline(value), _WIDTH, initial_indent=indent, subsequent_indent=indent)
        return
    if isinstance(value, dict):
        members = [(f"{key}:", item) for key, item in value.items()]
    else:
        members = [(f"[{index}]", item) for index, item in enumerate(value)]
    for label, item in members:
        line = f"{indent}{label} {inline(item)}" if _is_flat(item) else None
        if line is not None and len(line) <= _WIDTH:
            yield line
        else:
            yield indent + label
            yield from outline(item, indent + "  ")


def _is_flat(value: Json) -> bool:
    """Whether it has no list or object inside."""
    if not isinstance(value, dict | list):
        return True
    items = value.values() if isinstance(value, dict) else value
    return not any(isinstance(item, dict | list) for item in items)
