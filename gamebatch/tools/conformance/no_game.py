"""With no game to replay: which input command an entry belongs to, and which fault a difference is."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gamebatch.documents.document import Document
from gamebatch.documents.long_lists import is_list
from gamebatch.documents.text import Json, JsonPath, clip, format_path, show
from gamebatch.tools.golden.align import align_entries
from gamebatch.tools.golden.compare import same_values
from gamebatch.tools.golden.origin import Spot
from gamebatch.tools.golden.results import Fault


class Difference(NamedTuple):
    """Where two outputs first part."""

    # "changed", "missing" or "extra".
    kind: str
    # The way there from the entry, or from the top if it lies in no entry.
    path: JsonPath = ()
    # The list that holds the entry, and the entry's place in it.
    entries: Sequence[Json] = ()
    position: int = 0

    def fault(self) -> Fault:
        """Differences are one fault if they are in the same field of the same command."""
        command = _command_of(self.entries[self.position]) if self.entries else None
        field = "".join("[]" if isinstance(part, int) else f".{part}" for part in self.path).removeprefix(".")
        what = f"field {clip(field, 120)}" if field else "entry" if self.entries else "whole output"
        return Fault("mismatch", command, signature=what if self.kind == "changed" else f"{self.kind} {what}")


def first_difference(expected: Json, actual: Json) -> Difference:
    """The outputs must differ. An entry is an item of the top list, or else the first with a "command"."""
    found = Difference("changed")
    while found.kind == "changed":
        if is_list(expected) and is_list(actual):
            edit = align_entries(expected, actual)[0][0]
            items, index = (actual, edit.actual) if edit.kind == "extra" else (expected, edit.expected)
            if not found.entries and (not found.path or _command_of(items[index])):
                found = Difference(edit.kind, (), items, index)
            else:
                found = found._replace(kind=edit.kind, path=(*found.path, index))
            if edit.kind == "changed":
                expected, actual = expected[edit.expected], actual[edit.actual]
        elif type(expected) is dict and type(actual) is dict:
            # Sorted, since the order of keys must not split a fault in two.
            keys = sorted(expected | actual, key=lambda key: (key != "command", key not in expected, key))
            key = next(key for key in keys if not _agree(key, expected, actual))
            kind = "missing" if key not in actual else "extra" if key not in expected else "changed"
            found = found._replace(kind=kind, path=(*found.path, key))
            expected, actual = expected.get(key), actual.get(key)
        else:
            break
    return found


def _agree(key: str, one: dict[str, Json], other: dict[str, Json]) -> bool:
    return key in one and key in other and same_values(one[key], other[key])


def _command_of(value: Json) -> str | None:
    command = value.get("command") if type(value) is dict else None
    return command if type(command) is str else None


def find_command(document: Document, entries: Sequence[Json], index: int) -> Spot | None:
    """The input's command that wrote an entry, if that is beyond doubt."""
    if index not in range(len(entries)) or type(entry := entries[index]) is not dict:
        return None
    commands = list(_commands_in(document.value, ()))
    candidates = [(path, command) for path, command in commands if _echoes(entry, command)]
    if len(candidates) > 1:
        # Commands that look alike can be told apart by their order, if each of them wrote an entry.
        alike = [at for at, other in enumerate(entries) if _echoes(other, candidates[0][1])]
        candidates = [candidates[alike.index(index)]] if len(alike) == len(candidates) else []
    if not candidates:
        return None
    path, command = candidates[0]
    step = path[-1] if path and isinstance(path[-1], int) else None
    return Spot(document.locator.find(path).line, None, step, f"{format_path(path)}: {show(command, 160)}")


def _commands_in(value: Json, path: JsonPath) -> Iterator[tuple[JsonPath, Json]]:
    if _command_of(value):
        yield path, value
    elif type(value) is dict:
        for key, item in value.items():
            yield from _commands_in(item, (*path, key))
    elif type(value) is list:
        for index, item in enumerate(value):
            yield from _commands_in(item, (*path, index))


def _echoes(entry: Json, command: dict[str, Json]) -> bool:
    """Whether they share a key, such as "command" or "timestamp", and agree on all that they share."""
    shared = entry.keys() & command.keys() if type(entry) is dict else set()
    return bool(shared) and all(entry[key] == command[key] for key in shared)
