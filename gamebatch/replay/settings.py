"""A suite's gamebatch.toml: finding it, and what it holds. It is data, and never loads code."""

import os
import re
from contextlib import suppress
from typing import NamedTuple

from gamebatch.documents.document import Document
from gamebatch.system.files import read_bytes

SETTINGS_FILE = "gamebatch.toml"
SUITE_FOLDERS = ("input", "ref")
NAME = "{name}"
MAX_DECIMALS = 15
DEFAULT_POINTS = 1.0


class Settings(NamedTuple):
    # The file that they were read from, if there is one.
    document: Document | None = None
    rules: str | None = None
    edition: str | None = None
    # Names, or paths from the working folder.
    packs: tuple[str, ...] = ()
    decimals: int | None = None
    scenario_version: int | None = None
    # How a case's files are named. Of several patterns, the first is written and each is looked for.
    input: str = "{name}.json"
    references: tuple[str, ...] = ("ref_{name}.json", "{name}.json")
    results: tuple[str, ...] = ("out_{name}.json",)
    # Globs for the folders below this one in which no suite is looked for.
    exclude: tuple[str, ...] = ()
    # Name patterns with their points, in the file's order. None if there is no [points] table.
    points: tuple[tuple[str, float], ...] | None = None
    # Name patterns of the cases whose contents students never see.
    hidden: tuple[str, ...] = ()

    def points_of(self, name: str) -> float:
        """What the case of this name is worth: the first pattern that matches counts."""
        matching = (points for pattern, points in self.points or () if name_fits(name, pattern))
        return next(matching, DEFAULT_POINTS)

    def is_hidden(self, name: str) -> bool:
        return any(name_fits(name, pattern) for pattern in self.hidden)

    def case_name(self, file_name: str) -> str | None:
        """What stands for {name} in an input's file name, or None if that does not fit the pattern."""
        before, after = self.input.removesuffix(".json").split(NAME)
        stem = os.path.splitext(file_name)[0]
        if len(stem) > len(before + after) and stem.startswith(before) and stem.endswith(after):
            return stem.removeprefix(before).removesuffix(after)
        return None


def name_fits(name: str, pattern: str) -> bool:
    """Plain text may be anywhere in a case's name. A glob must fit all of it, or all after a slash."""
    from fnmatch import fnmatchcase

    name, pattern = name.casefold(), pattern.casefold()
    if pattern in f"{name}.json":
        return True
    globs = (pattern, f"*/{pattern}")
    return any(fnmatchcase(spelling, glob) for spelling in (name, f"{name}.json") for glob in globs)


def settings_in(folder: str) -> Settings:
    """The settings of the suite in this folder. Raises ScenarioError if its file is unsound."""
    return _first_of([os.path.normpath(os.path.join(folder, SETTINGS_FILE))])


def settings_for(path: str) -> Settings:
    """The settings of the suite that a file belongs to."""
    return _first_of(settings_places(path))


def settings_places(path: str) -> list[str]:
    """Where a file's settings may be: beside an input/ or ref/ that holds it, or else beside the file."""
    if path == "-":
        return []
    own_folder = folder = os.path.dirname(os.path.abspath(path))
    homes = []
    while (parent := os.path.dirname(folder)) != folder:
        if os.path.basename(folder) in SUITE_FOLDERS:
            homes.append(parent)
        folder = parent
    places = [os.path.join(home, SETTINGS_FILE) for home in (*homes, own_folder)]
    return places if os.path.isabs(path) else [os.path.relpath(place) for place in places]


def _first_of(places: list[str]) -> Settings:
    settings = Settings()
    for place in filter(os.path.lexists, places):
        # Importing tomllib would slow every run, and most have no settings.
        from gamebatch.replay.settings_format import read_settings

        settings = read_settings(place, read_bytes(place), os.getcwd())
        break
    if any(_is_tournament_of_version_1(os.path.dirname(place)) for place in places):
        return settings._replace(scenario_version=1)
    return settings


def _is_tournament_of_version_1(folder: str) -> bool:
    """Its saved games state no version."""
    with suppress(OSError), open(os.path.join(folder, "tournament.json"), "rb") as file:
        return bool(re.match(rb'\s*\{\s*"formatVersion":\s*1\s*,', file.read(64)))
    return False
