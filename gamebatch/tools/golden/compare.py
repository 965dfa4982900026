"""Comparing two outputs as JSON values, and saying briefly where they part."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

from gamebatch.documents.leeway import EXACT, Leeway
from gamebatch.documents.long_lists import digest, is_list
from gamebatch.documents.lookalikes import show_pair, show_plainly
from gamebatch.documents.text import Json, JsonPath, plural
from gamebatch.tools.golden.align import Edit, align, align_entries
from gamebatch.tools.golden.marking import Window
from gamebatch.tools.golden.reconciling import reconciled
from gamebatch.tools.golden.rounding import rounded

MAX_FIELDS = 6
_SHOWN_EDITS = 3
_KEYS_AT_ONCE = 100
_ENTRY_WIDTH, _FIELD_WIDTH, _KEY_WIDTH = 200, 120, 60


class Mismatch(NamedTuple):
    edits: list[Edit]
    # False when there were too many edits to find them all.
    complete: bool
    expected: Sequence[Json]
    actual: Sequence[Json]
    # True when an output is no list. Each side then holds its whole output as its one entry.
    is_whole: bool = False
    # Both sides have been rounded, and `actual` is like `expected` wherever this lets them differ.
    leeway: Leeway = EXACT

    def outputs(self) -> tuple[Json, Json]:
        return (self.expected[0], self.actual[0]) if self.is_whole else (self.expected, self.actual)

    def entries(self, edit: Edit) -> tuple[Json, Json]:
        """The expected and the actual entry of an edit. One that is absent is None."""
        return (
            None if edit.kind == "extra" else self.expected[edit.expected],
            None if edit.kind == "missing" else self.actual[edit.actual],
        )

    def describe(self) -> list[str]:
        lines = [line for edit in self.edits[:_SHOWN_EDITS] for line in self.describe_edit(edit)]
        if more := len(self.edits[_SHOWN_EDITS:]):
            lines.append(f"and {'' if self.complete else 'over '}{plural(more, 'more difference')}")
        return lines + self.leeway.lines()

    def describe_edit(self, edit: Edit) -> list[str]:
        expected, actual = self.entries(edit)
        if edit.kind == "missing":
            return [f"entry {edit.expected} is missing: {show_plainly(expected, _ENTRY_WIDTH)}"]
        if edit.kind == "extra":
            return [f"entry {edit.actual} is extra: {show_plainly(actual, _ENTRY_WIDTH)}"]
        subject = "the output" if self.is_whole else f"entry {edit.expected}"
        fields = []
        if self.is_whole or entry_label(expected) == entry_label(actual):
            fields = list(islice(field_differences(expected, actual, ()), MAX_FIELDS + 1))
        if not fields:
            left, right = show_pair(_command_first(expected), _command_first(actual), _ENTRY_WIDTH)
            return [f"{subject} differs:", f"  expected {left}", f"  got      {right}"]
        if len(fields) > MAX_FIELDS:
            fields[MAX_FIELDS:] = ["and more"]
        if not self.is_whole:
            subject += f" ({entry_label(expected)})"
        return [f"{subject} differs:", *(f"  {line}" for line in fields)]


def entry_label(entry: Json) -> str:
    if type(entry) is dict and type(entry.get("command")) is str:
        return show_plainly(entry["command"], _KEY_WIDTH)[1:-1]
    return "gameEnded" if type(entry) is dict and "gameEnded" in entry else "no command"


def _command_first(entry: Json) -> Json:
    return {"command": entry["command"]} | entry if type(entry) is dict and "command" in entry else entry


def same_values(expected: Json, actual: Json) -> bool:
    return digest(expected) == digest(actual)


def same_outputs(expected: Json, actual: Json, leeway: Leeway, window: Window | None = None) -> bool:
    return same_values(*_comparable(expected, actual, leeway, window))


def compare(expected: Json, actual: Json, leeway: Leeway = EXACT) -> Mismatch | None:
    """How two outputs differ, if they do. Two lists are lined up entry by entry."""
    expected, actual = _comparable(expected, actual, leeway, None)
    if same_values(expected, actual):
        return None
    if is_list(expected) and is_list(actual):
        return Mismatch(*align_entries(expected, actual), expected, actual, leeway=leeway)
    return Mismatch([Edit("changed", 0, 0)], True, [expected], [actual], is_whole=True, leeway=leeway)


def _comparable(expected: Json, actual: Json, leeway: Leeway, window: Window | None) -> tuple[Json, Json]:
    left = rounded(expected, leeway.decimals)
    if leeway.only_rounds:
        return left, rounded(actual, leeway.decimals)
    return left, rounded(reconciled(expected, actual, leeway, window), leeway.decimals)


def field_differences(expected: Json, actual: Json, path: JsonPath) -> Iterator[str]:
    if is_list(expected) and is_list(actual):
        for edit in align(expected, actual, MAX_FIELDS + 1)[0]:
            here = (*path, edit.expected)
            if edit.kind == "changed":
                yield from field_differences(expected[edit.expected], actual[edit.actual], here)
            elif edit.kind == "missing":
                yield f"{_at(here)}missing {_brief(expected[edit.expected])}"
            else:
                yield f"{_at((*path, edit.actual))}extra {_brief(actual[edit.actual])}"
    elif type(expected) is dict and type(actual) is dict:
        yield from _object_differences(expected, actual, path)
    elif not same_values(expected, actual):
        yield _changed(path, expected, actual)


def _object_differences(expected: dict[str, Json], actual: dict[str, Json], path: JsonPath) -> Iterator[str]:
    from deepdiff import DeepDiff

    all_keys = chain(expected, (key for key in actual if key not in expected))
    # deepdiff keeps a large record of each difference, and only the first few are shown.
    while keys := list(islice(all_keys, _KEYS_AT_ONCE)):
        left, right = ({key: side[key] for key in keys if key in side} for side in (expected, actual))
        operators: list[Any] = [_WholeValues()]
        tree = DeepDiff(
            left,
            right,
            view="tree",
            custom_operators=operators,
            ignore_private_variables=False,
            threshold_to_diff_deeper=0,
        )
        for level in sorted(chain.from_iterable(tree.values()), key=_written_order):
            here = (*path, *level.path(output_format="list"))
            if level.report_type == "dictionary_item_removed":
                yield f"{_at(here, _unmatched(level.up.t2, level.up.t1))}missing {_brief(level.t1)}"
            elif level.report_type == "dictionary_item_added":
                yield f"{_at(here, _unmatched(level.up.t1, level.up.t2))}extra {_brief(level.t2)}"
            else:
                yield from field_differences(level.t1, level.t2, here)


class _WholeValues:
    """Has deepdiff leave lists, texts, fractions and wide objects to `same_values`.

    It would compare lists by position, copy a long text several times over, and take -0.0 for 0.0.
    """

    def match(self, level: Any) -> bool:
        return any(
            is_list(value)
            or type(value) in (str, float)
            or (type(value) is dict and len(value) > _KEYS_AT_ONCE)
            for value in (level.t1, level.t2)
        )

    def give_up_diffing(self, level: Any, diff_instance: Any) -> bool:
        if not same_values(level.t1, level.t2):
            diff_instance.custom_report_result("whole_value_changed", level)
        return True


def _written_order(level: Any) -> list[int]:
    """Where one of deepdiff's differences comes in the two objects."""
    if level.up is None:
        return []
    keys = list(level.up.t1 | level.up.t2)
    return [*_written_order(level.up), keys.index(level.path(output_format="list")[-1])]


def _unmatched(one: dict[str, Json], other: dict[str, Json]) -> str | None:
    """The first key that only `one` has. It may be a misspelling of a key that only `other` has."""
    return next((key for key in one if key not in other), None)


def _changed(path: JsonPath, expected: Json, actual: Json) -> str:
    left, right = show_pair(_essentials(expected), _essentials(actual), _FIELD_WIDTH)
    return f"{_at(path)}expected {left}, got {right}"


def _brief(value: Json) -> str:
    return show_plainly(_essentials(value), _FIELD_WIDTH)


def _essentials(value: Json) -> Json:
    """An object with its name first, and without its description and its lists, which are long."""
    if type(value) is dict and "name" in value:
        shown = (key for key in value if key != "description" and not is_list(value[key]))
        return {"name": value["name"]} | {key: value[key] for key in islice(shown, _FIELD_WIDTH)}
    return value


def _at(path: JsonPath, rival: str | None = None) -> str:
    """A line's opening. `rival` is a key from which the path's last must be told apart."""
    if not path:
        return ""
    steps = "".join([*map(_step, path[:-1]), _step(path[-1], rival)]).removeprefix(".")
    return f"{steps if len(steps) <= _ENTRY_WIDTH else '...' + steps[-_ENTRY_WIDTH:]}: "


def _step(part: str | int, rival: str | None = None) -> str:
    if isinstance(part, int):
        return f"[{part}]"
    shown = show_plainly(part, _KEY_WIDTH) if rival is None else show_pair(part, rival, _KEY_WIDTH)[0]
    return f".{part}" if part.isidentifier() and shown == f'"{part}"' else f"[{shown}]"
