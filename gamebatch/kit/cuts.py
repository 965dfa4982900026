"""Making any JSON smaller while an engine's fault still shows."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, Protocol

from gamebatch.documents.text import Json, JsonPath, plural


class FaultPlace(NamedTuple):
    """The command at which an engine's output first differs, and the earlier one that is blamed."""

    game: int
    step: int
    blamed_step: int | None


class Trial(Protocol):
    """The engine under test, as `Tester.shrink` sees it. `size` is a scenario's size, in words."""

    # Whether the scenarios may touch the game's open rules.
    open_rules: bool

    def start(self, scenario: Json, size: str) -> None:
        """Run the first scenario, whose fault the others must keep."""

    def keeps(self, scenario: Json, size: str) -> bool:
        """Whether a smaller scenario shows the same fault. If so, it is now the result."""

    def place(self) -> FaultPlace | None:
        """Where the result goes wrong, or None if that is not known, as after a crash."""

    def probe(self, scenario: Json) -> None:
        """After a crash, run this scenario, which asks for the state just before, and report a difference."""


def drop_items(value: Json, keeps: Callable[[Json], bool]) -> Json:
    """Delta debugging: drop items from the lists at any depth, for as long as `keeps` accepts the rest."""
    while True:
        smaller = _drop_within(value, (), keeps)
        if smaller is value:
            return value
        value = smaller


def _drop_within(root: Json, path: JsonPath, keeps: Callable[[Json], bool]) -> Json:
    """Outer lists come first, since an item that goes takes its own lists with it."""
    if type(_at(root, path)) is list:
        root = _drop_from_list(root, path, keeps)
    for key in _keys(_at(root, path)):
        root = _drop_within(root, (*path, key), keeps)
    return root


def _drop_from_list(root: Json, path: JsonPath, keeps: Callable[[Json], bool]) -> Json:
    for length, stride in _runs_to_try(len(_at(root, path))):
        end = len(_at(root, path))
        while end > 0:
            items, start = _at(root, path), max(0, end - length)
            candidate = _replaced(root, path, items[:start] + items[end:])
            if keeps(candidate):
                root, end = candidate, start
            else:
                end -= stride
    return root


def _runs_to_try(count: int) -> Iterator[tuple[int, int]]:
    """How many neighbours to drop at once, and how far to move on: all, then halves, down to single items."""
    length = count
    while length > 1:
        yield length, length
        length = (length + 1) // 2
    yield 1, 1
    # Where players take turns, moves can often go only two at a time.
    yield 2, 1


def _keys(value: Json) -> list[str | int]:
    if type(value) is list:
        return list(range(len(value)))
    return list(value) if type(value) is dict else []


def _at(value: Json, path: JsonPath) -> Json:
    for key in path:
        value = value[key]
    return value


def _replaced(value: Json, path: JsonPath, part: Json) -> Json:
    if not path:
        return part
    copy = value.copy()
    copy[path[0]] = _replaced(value[path[0]], path[1:], part)
    return copy


def size_in_items(value: Json) -> str:
    def count(part: Json) -> int:
        inner = sum(count(part[key]) for key in _keys(part))
        return len(part) + inner if type(part) is list else inner

    return plural(count(value), "list item")


def size_in_commands(scenario: Json) -> str:
    commands = sum(len(game["actions"]) for game in scenario["games"])
    return f"{plural(len(scenario['games']), 'game')}, {plural(commands, 'command')}"
