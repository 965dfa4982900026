"""Finding the suites in a folder, and pairing their inputs with their references."""

import os
import posixpath
import re
from fnmatch import fnmatchcase
from typing import NamedTuple

from gamebatch.documents.encoding import to_utf8
from gamebatch.documents.errors import Diagnostic, ScenarioError, file_error
from gamebatch.documents.text import show
from gamebatch.replay.settings import NAME, SETTINGS_FILE, Settings, settings_for, settings_in
from gamebatch.system.files import read_bytes
from gamebatch.system.folders import json_files, walk

_NO_REFERENCE = re.compile(rb'"reference"\s*:\s*false')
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
    # What the walk left out.
    notes: list[Diagnostic]
    # Those of each suite.
    settings: list[Settings]

    @property
    def has_points(self) -> bool:
        return any(settings.points is not None for settings in self.settings)

    def course_settings(self) -> Settings:
        """The settings that say how a whole project is run and marked. Only one suite may have any."""
        usual = Settings()
        having = [
            each
            for each in self.settings
            if each.checks or each.late or each.timeout or each.input_folder != usual.input_folder
        ]
        if len(having) > 1 and having[1].document:
            cause = "another suite also says how a project is run or marked, so give one suite's folder"
            raise file_error(having[1].document.name, cause)
        return having[0] if having else usual

    def files(self) -> list[str]:
        return [path for case in self.cases for path in (case.input, case.reference)] + self.orphans

    def folders(self) -> set[str]:
        """Those in which its files really lie, wherever links lead."""
        return {os.path.dirname(os.path.realpath(file)) for file in self.files()}

    def matching(self, pattern: str | None) -> "Suite":
        if pattern is None:
            return self
        return self._replace(cases=[case for case in self.cases if _matches(case.name, pattern)])


def find_suite(folder: str) -> Suite:
    """The cases of each folder that holds input/ or ref/, at any depth."""
    if not os.path.isdir(folder):
        raise file_error(folder, "expected a folder that holds input/ and ref/")
    suite = Suite([], [], [], [], [])
    roots: list[str] = []
    excluded: list[tuple[str, str]] = []
    for listing in walk(folder, once=True):
        here = os.path.join(folder, listing.relative)
        settings = settings_in(here)
        excluded += [(listing.relative, posixpath.normpath(glob)) for glob in settings.exclude]
        parts = [name for name in settings.folders if name in (*listing.folders, *listing.broken_links)]
        is_nested = listing.relative.startswith(tuple(roots))
        is_suite = bool(parts)
        if is_nested and len(parts) == 1 and settings.document is None:
            is_suite = _stands_alone(os.path.normpath(os.path.join(here, parts[0])), suite.notes)
        for name in listing.broken_links:
            link = os.path.normpath(os.path.join(here, name))
            if is_suite and name in settings.folders:
                raise file_error(link, "this link leads nowhere; mend it or delete it")
            if not _is_excluded(listing.relative + name, excluded):
                suite.notes.append(_note(link, "this link leads nowhere, and is left out"))
        if is_suite or settings.checks or settings.late:
            # Such settings may also stand above several suites.
            suite.settings.append(settings)
        if is_suite:
            roots.append(listing.relative)
            _pair(here, listing.relative, settings, suite)
        elif not is_nested:
            suite.loose.extend(listing.relative + name for name in listing.json_files)
        others = sorted(set(listing.folders) - set(settings.folders) - _SKIPPED_FOLDERS)
        listing.folders[:] = [name for name in others if not _is_excluded(listing.relative + name, excluded)]
    return suite


def own_suite(folder: str) -> Suite:
    """The cases of this folder's input/ alone, with no search for other suites."""
    settings = settings_in(folder)
    suite = Suite([], [], [], [], [settings])
    _pair(folder, "", settings, suite)
    return suite


def _is_excluded(relative: str, excluded: list[tuple[str, str]]) -> bool:
    """Each glob comes with the folder of the settings that give it."""
    return any(
        relative.startswith(home) and fnmatchcase(relative.removeprefix(home), glob)
        for home, glob in excluded
    )


def _stands_alone(half: str, notes: list[Diagnostic]) -> bool:
    """Whether an input/ or ref/ that lacks the other, below a suite, is a suite. If not, it gets a note."""
    if not os.path.isdir(half):
        return False
    try:
        files = [os.path.join(half, relative) for relative in json_files(half)]
    except ScenarioError as error:
        notes.append(error.diagnostics[0]._replace(severity="note"))
        return False
    is_input = os.path.basename(half) != "ref"
    if is_input and any(map(_needs_no_reference, files)):
        return True
    if files:
        lacking = "ref/" if is_input else "input/"
        cause = f"left out, since it has no {lacking} beside it; add one if it is a suite"
        notes.append(_note(half, f'{cause}, or else list its folder under "exclude" in {SETTINGS_FILE}'))
    return False


def _needs_no_reference(path: str) -> bool:
    """The text is searched, so that a scenario with a syntax error still counts, and fails."""
    try:
        content = to_utf8(path, read_bytes(path))
    except ScenarioError:
        return False
    return b'"games"' in content and bool(_NO_REFERENCE.search(content))


def _note(path: str, message: str) -> Diagnostic:
    return Diagnostic(path, message, severity="note")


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


def result_names(input_path: str, name: str) -> list[str]:
    """The paths that a case's output may have in a folder of results. The first is the one to write."""
    settings = settings_for(input_path)
    folder, stem = posixpath.split(name)
    if settings.document:
        stem = settings.case_name(os.path.basename(input_path)) or stem
    return _file_names(posixpath.join(folder, stem), settings.results)


def _file_names(name: str, patterns: tuple[str, ...]) -> list[str]:
    folder, stem = posixpath.split(name)
    return [posixpath.join(folder, pattern.replace(NAME, stem)) for pattern in patterns]


def by_name(folder: str) -> dict[str, str]:
    """The paths of a folder's JSON files by their relative path, with the extension in lower case."""
    found: dict[str, str] = {}
    for relative in json_files(folder) if os.path.isdir(folder) else []:
        path = os.path.normpath(os.path.join(folder, relative))
        twin = found.setdefault(relative[: -len(".json")] + ".json", path)
        if twin != path:
            raise file_error(path, "another file has this name but for its extension; rename one")
    return found


def _inputs(root: str, settings: Settings, notes: list[Diagnostic]) -> dict[str, str]:
    """The path of each input, by the name of its case."""
    home = os.path.join(root, settings.input_folder)
    misplaced = os.path.normpath(os.path.join(home, SETTINGS_FILE))
    if os.path.lexists(misplaced):
        raise file_error(misplaced, "this file belongs beside input/, not in it")
    inputs = {}
    for listing in walk(home) if os.path.isdir(home) else ():
        paths = (os.path.normpath(os.path.join(home, listing.relative, name)) for name in listing.other_files)
        notes += [_note(path, "left out, since its name does not end in .json") for path in paths]
    for relative, path in by_name(home).items():
        folder, file_name = posixpath.split(relative)
        if stem := settings.case_name(file_name):
            inputs[posixpath.join(folder, stem)] = path
        else:
            notes.append(_note(path, f"left out, since its name does not fit {show(settings.input)}"))
    return inputs


def _pair(root: str, prefix: str, settings: Settings, suite: Suite) -> None:
    inputs = _inputs(root, settings, suite.notes)
    unclaimed = by_name(os.path.join(root, "ref"))
    # Every case has its first choice before any takes its second, which may be another's first.
    references: dict[str, str] = {}
    for pattern in settings.references:
        for name in inputs:
            [wanted] = _file_names(name, (pattern,))
            if name not in references and wanted in unclaimed:
                references[name] = unclaimed.pop(wanted)
    taken = {case.name for case in suite.cases if case.name.startswith(prefix)}
    for name, path in inputs.items():
        new = os.path.normpath(os.path.join(root, "ref", _file_names(name, settings.references)[0]))
        reference = references.get(name, new)
        # Both input/sub/a.json and sub/input/a.json would be "sub/a".
        full_name = f"{prefix}input/{name}" if prefix + name in taken else prefix + name
        suite.cases.append(Case(full_name, path, reference))
    suite.orphans.extend(unclaimed.values())


def _matches(name: str, pattern: str) -> bool:
    name, pattern = f"{name}.json".casefold(), pattern.casefold()
    return pattern in name or fnmatchcase(name, f"*{pattern}*")
