"""Pairing a folder's inputs with its references."""

import os
import posixpath
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from gamebatch.documents.errors import file_error
from gamebatch.documents.files import json_files

_SKIPPED_FOLDERS = ("node_modules", "venv", "site-packages")


class Case(NamedTuple):
    name: str
    input: str
    # Where the reference is, or where it would be written.
    reference: str


class Suite(NamedTuple):
    cases: list[Case]
    # References that have no input.
    orphans: list[str]

    def files(self) -> list[str]:
        return [path for case in self.cases for path in (case.input, case.reference)] + self.orphans


def find_suite(folder: str, pattern: str | None = None) -> Suite:
    if not os.path.isdir(folder):
        raise file_error(folder, "expected a folder that holds input/ and ref/")
    suite = Suite([], [])
    for root in _suite_roots(folder):
        _pair(root, os.path.relpath(root, folder).replace(os.sep, "/"), suite)
    return suite._replace(
        cases=[case for case in suite.cases if pattern is None or _matches(case.name, pattern)]
    )


def with_prefix(name: str, prefix: str) -> str:
    """The relative path of a case's file: `ref_` or `out_` goes before the last part of the name."""
    folder, stem = posixpath.split(name)
    return posixpath.join(folder, f"{prefix}{stem}.json")


def by_name(folder: str) -> dict[str, str]:
    """The paths of a folder's JSON files by their relative path, with the extension in lower case."""
    found: dict[str, str] = {}
    for relative in json_files(folder) if os.path.isdir(folder) else []:
        path = os.path.normpath(os.path.join(folder, relative))
        twin = found.setdefault(relative[: -len(".json")] + ".json", path)
        if twin != path:
            raise file_error(path, "another file has this name but for its extension; rename one")
    return found


def _suite_roots(folder: str) -> Iterator[str]:
    for parent, folders, _ in os.walk(folder):
        if "input" in folders or "ref" in folders:
            folders.clear()
            yield parent
        folders[:] = sorted(name for name in folders if name[0] != "." and name not in _SKIPPED_FOLDERS)


def _pair(root: str, prefix: str, suite: Suite) -> None:
    inputs = {name.removesuffix(".json"): path for name, path in by_name(os.path.join(root, "input")).items()}
    unclaimed = by_name(os.path.join(root, "ref"))
    prefixed = {name: unclaimed.pop(with_prefix(name, "ref_"), None) for name in inputs}
    for name, path in inputs.items():
        new = os.path.normpath(os.path.join(root, "ref", with_prefix(name, "ref_")))
        reference = prefixed[name] or unclaimed.pop(f"{name}.json", new)
        suite.cases.append(Case(posixpath.normpath(posixpath.join(prefix, name)), path, reference))
    suite.orphans.extend(unclaimed.values())


def _matches(name: str, pattern: str) -> bool:
    name, pattern = f"{name}.json".casefold(), pattern.casefold()
    return pattern in name or fnmatchcase(name, f"*{pattern}*")
