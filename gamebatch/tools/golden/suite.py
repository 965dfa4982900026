"""Finding the suites in a folder, and pairing their inputs with their references."""

import os
import posixpath
from fnmatch import fnmatchcase
from typing import NamedTuple

from gamebatch.documents.errors import Diagnostic, file_error
from gamebatch.system.folders import json_files, walk

_SUITE_FOLDERS = {"input", "ref"}
_SKIPPED_FOLDERS = {"node_modules", "venv", "site-packages", "__MACOSX"}


class Case(NamedTuple):
    name: str
    input: str
    # Where the reference is, or where it would be written.
    reference: str


class Suite(NamedTuple):
    """Every suite in a folder, as one."""

    cases: list[Case]
    # References that have no input.
    orphans: list[str]
    # JSON files that lie in no suite, by their path from the folder.
    loose: list[str]
    # What the walk could not follow.
    notes: list[Diagnostic]

    def files(self) -> list[str]:
        return [path for case in self.cases for path in (case.input, case.reference)] + self.orphans

    def matching(self, pattern: str | None) -> "Suite":
        if pattern is None:
            return self
        return self._replace(cases=[case for case in self.cases if _matches(case.name, pattern)])


def find_suite(folder: str) -> Suite:
    """The cases of each folder that holds input/ or ref/, at any depth."""
    if not os.path.isdir(folder):
        raise file_error(folder, "expected a folder that holds input/ and ref/")
    suite = Suite([], [], [], [])
    roots: list[str] = []
    for listing in walk(folder, once=True):
        here = os.path.join(folder, listing.relative)
        for name in listing.broken_links:
            link = os.path.normpath(os.path.join(here, name))
            if name in _SUITE_FOLDERS:
                raise file_error(link, "this link leads nowhere; mend it or delete it")
            suite.notes.append(Diagnostic(link, "this link leads nowhere, and is left out", severity="note"))
        if _SUITE_FOLDERS.intersection(listing.folders):
            roots.append(listing.relative)
            _pair(here, listing.relative, suite)
        elif not listing.relative.startswith(tuple(roots)):
            suite.loose.extend(listing.relative + name for name in listing.json_files)
        listing.folders[:] = sorted(set(listing.folders) - _SUITE_FOLDERS - _SKIPPED_FOLDERS)
    return suite


def scenario_files(given: str) -> tuple[dict[str, str], list[Diagnostic]]:
    """A file, or a folder's cases and loose JSON files: each path with its name. Also the walk's notes."""
    if not os.path.isdir(given):
        return {given: "stdin" if given == "-" else os.path.splitext(os.path.basename(given))[0]}, []
    suite = find_suite(given)
    found = {case.input: case.name for case in suite.cases}
    found |= {os.path.join(given, relative): posixpath.splitext(relative)[0] for relative in suite.loose}
    if not found:
        raise file_error(given, "the folder has no .json file")
    return found, suite.notes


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


def _pair(root: str, prefix: str, suite: Suite) -> None:
    inputs = {name.removesuffix(".json"): path for name, path in by_name(os.path.join(root, "input")).items()}
    unclaimed = by_name(os.path.join(root, "ref"))
    prefixed = {name: unclaimed.pop(with_prefix(name, "ref_"), None) for name in inputs}
    taken = {case.name for case in suite.cases if case.name.startswith(prefix)}
    for name, path in inputs.items():
        new = os.path.normpath(os.path.join(root, "ref", with_prefix(name, "ref_")))
        reference = prefixed[name] or unclaimed.pop(f"{name}.json", new)
        # Both input/sub/a.json and sub/input/a.json would be "sub/a".
        full_name = f"{prefix}input/{name}" if prefix + name in taken else prefix + name
        suite.cases.append(Case(full_name, path, reference))
    suite.orphans.extend(unclaimed.values())


def _matches(name: str, pattern: str) -> bool:
    name, pattern = f"{name}.json".casefold(), pattern.casefold()
    return pattern in name or fnmatchcase(name, f"*{pattern}*")
