"""Comparing two outputs as JSON values, and saying briefly where they part."""

from collections.abc import Iterator
from itertools import islice, takewhile
from typing import NamedTuple

import orjson

from gamebatch.documents.document import Document, too_deep
from gamebatch.documents.errors import ScenarioError
from gamebatch.documents.text import Json, JsonPath, format_path, plural, show
from gamebatch.golden.align import Edit, align, align_entries, canonical

MAX_FIELDS = 6
_SHOWN_EDITS = 3


class Mismatch(NamedTuple):
    edits: list[Edit]
    # False when there were too many edits to find them all.
    complete: bool
    expected: list[Json]
    actual: list[Json]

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
        return lines

    def describe_edit(self, edit: Edit) -> list[str]:
        expected, actual = self.entries(edit)
        if edit.kind == "missing":
            return [f"entry {edit.expected} is missing: {show(expected, 200)}"]
        if edit.kind == "extra":
            return [f"entry {edit.actual} is extra: {show(actual, 200)}"]
        if entry_label(expected) != entry_label(actual):
            pair = [f"  expected {show(expected, 200)}", f"  got      {show(actual, 200)}"]
            return [f"entry {edit.expected} differs:", *pair]
        fields = list(islice(field_differences(expected, actual, ()), MAX_FIELDS + 1))
        fields[MAX_FIELDS:] = ["and more"] * (len(fields) > MAX_FIELDS)
        return [
            f"entry {edit.expected} ({entry_label(expected)}) differs:",
            *(f"  {line}" for line in fields),
        ]


def entry_label(entry: Json) -> str:
    if type(entry) is dict and type(entry.get("command")) is str:
        return show(entry["command"])[1:-1]
    return "gameEnded" if type(entry) is dict and "gameEnded" in entry else "no command"


def output_entries(document: Document) -> list[Json]:
    if type(document.value) is not list:
        is_scenario = type(document.value) is dict and "games" in document.value
        raise document.error(
            (), "expected an output file: a list of entries" + ", not a scenario" * is_scenario
        )
    if duplicates := document.duplicate_keys():
        raise ScenarioError(duplicates)
    try:
        orjson.dumps(document.value)
    except TypeError:
        raise too_deep(document) from None
    return document.value


def same_values(expected: Json, actual: Json) -> bool:
    return orjson.dumps(expected) == orjson.dumps(actual) or canonical(expected) == canonical(actual)


def compare(expected: list[Json], actual: list[Json]) -> Mismatch | None:
    return (
        None
        if same_values(expected, actual)
        else Mismatch(*align_entries(expected, actual), expected, actual)
    )


def field_differences(expected: Json, actual: Json, path: JsonPath) -> Iterator[str]:
    # Lists are aligned here, since deepdiff compares them by position.
    if isinstance(expected, list | tuple) and isinstance(actual, list | tuple):
        for edit in align(expected, actual, MAX_FIELDS + 1)[0]:
            here = (*path, edit.expected)
            if edit.kind == "changed":
                yield from field_differences(expected[edit.expected], actual[edit.actual], here)
            elif edit.kind == "missing":
                yield f"{_at(here)}missing {_brief(expected[edit.expected])}"
            else:
                yield f"{_at((*path, edit.actual))}extra {_brief(actual[edit.actual])}"
    elif type(expected) is dict and type(actual) is dict:
        nested = [key for key in expected if key in actual and isinstance(expected[key], dict | list | tuple)]
        flat = (
            {key: value for key, value in side.items() if key not in nested} for side in (expected, actual)
        )
        yield from _flat_differences(next(flat), next(flat), path)
        for key in nested:
            yield from field_differences(expected[key], actual[key], (*path, key))
    elif canonical(expected) != canonical(actual):
        yield _changed(path, expected, actual)


def _flat_differences(expected: dict[str, Json], actual: dict[str, Json], path: JsonPath) -> Iterator[str]:
    if canonical(expected) == canonical(actual):
        return
    from deepdiff import DeepDiff

    tree = DeepDiff(expected, actual, view="tree", ignore_private_variables=False, threshold_to_diff_deeper=0)
    differing = {level.path(output_format="list")[0] for levels in tree.values() for level in levels}
    for key in filter(differing.__contains__, expected | actual):
        if key not in actual:
            yield f"{_at((*path, key))}missing {_brief(expected[key])}"
        elif key not in expected:
            yield f"{_at((*path, key))}extra {_brief(actual[key])}"
        else:
            yield _changed((*path, key), expected[key], actual[key])


def _changed(path: JsonPath, expected: Json, actual: Json) -> str:
    if type(expected) is str and type(actual) is str:
        shared = sum(takewhile(bool, map(str.__eq__, expected, actual)))
        if shared > 70:
            expected, actual = (f"...{text[shared - 20 :]}" for text in (expected, actual))
        if expected != actual and _composed(expected) == _composed(actual):
            return f"{_at(path)}expected {expected[:100]!a}, got {actual[:100]!a}"
    return f"{_at(path)}expected {_brief(expected)}, got {_brief(actual)}"


def _composed(text: str) -> str:
    from unicodedata import normalize

    return normalize("NFKC", text)


def _brief(value: Json) -> str:
    if type(value) is dict and "name" in value:
        value = {"name": value["name"]} | {
            key: value[key] for key in value if key not in ("description", "colors")
        }
    return show(value, 120)


def _at(path: JsonPath) -> str:
    return f"{format_path(path, root='').lstrip('.')}: " if path else ""
