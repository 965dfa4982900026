"""A suite's gamebatch.toml: finding it, and what it holds. It is data, and never loads code."""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import NamedTuple

from gamebatch.documents.document import Document
from gamebatch.documents.errors import ScenarioError
from gamebatch.documents.leeway import EXACT, Leeway, OutputPath
from gamebatch.documents.records import Field, Record
from gamebatch.documents.report import Report
from gamebatch.documents.shapes import Integer, ListOf, Name, Pattern, Shape, Version, expected
from gamebatch.documents.text import Json, JsonPath
from gamebatch.documents.toml import decode_toml
from gamebatch.replay.course_settings import Amount, Check, Checks, Late, Lateness
from gamebatch.replay.rules import NO_RULES, built_in_names
from gamebatch.replay.variant_settings import VARIANT_FIELDS, read_variant
from gamebatch.system.files import read_bytes

SETTINGS_FILE = "gamebatch.toml"
SUITE_FOLDERS = ("input", "ref")
NAME = "{name}"
MAX_DECIMALS = 15
DEFAULT_POINTS = 1.0
_DEFAULT_TIMEOUT = 10.0
_PLAIN = r'[^/\\{}*?:<>|"\x00-\x1f]*'
_FILE_NAME = Pattern(
    rf"(?!\.){_PLAIN}{re.escape(NAME)}{_PLAIN}\.json",
    f'a file name with {NAME} in it and no folder, such as "{NAME}_output.json"',
)
_FOLDER = Pattern(r"(?![/\\]|\.\.)[^\x00]+", 'a folder below this one, such as "target" or "docs/*"')
_NAMES = Pattern(r"[^\x00]+", 'part of a name, or a glob such as "*_big_game"')


class Settings(NamedTuple):
    # The file that they were read from, if there is one.
    document: Document | None = None
    rules: str | None = None
    # As `Options.with_variant` takes it.
    variant: Mapping[str, Json] = {}
    leeway: Leeway = EXACT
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
    # The most points that one explained fault may cost. None for no limit.
    max_fault_cost: float | None = None
    input_folder: str = "input"
    # How long another engine may take over one file, in seconds.
    timeout: float | None = None
    checks: tuple[Check, ...] = ()
    late: Late | None = None

    @property
    def folders(self) -> tuple[str, str]:
        return self.input_folder, "ref"

    def seconds(self, flag: float | None) -> float:
        """The time limit of another engine."""
        return flag or self.timeout or _DEFAULT_TIMEOUT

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
        if os.path.basename(folder) in SUITE_FOLDERS or _is_named_for_inputs(folder):
            homes.append(parent)
        folder = parent
    places = [os.path.join(home, SETTINGS_FILE) for home in (*homes, own_folder)]
    return places if os.path.isabs(path) else [os.path.relpath(place) for place in places]


def _is_named_for_inputs(folder: str) -> bool:
    """Settings far above a file may be another's, so a fault in them is none of this file's."""
    with suppress(ScenarioError):
        return settings_in(os.path.dirname(folder)).input_folder == os.path.basename(folder)
    return False


def _first_of(places: list[str]) -> Settings:
    settings = Settings()
    for place in filter(os.path.lexists, places):
        settings = _read_settings(place, read_bytes(place), os.getcwd())
        break
    if any(_is_tournament_of_version_1(os.path.dirname(place)) for place in places):
        return settings._replace(scenario_version=1)
    return settings


def _is_tournament_of_version_1(folder: str) -> bool:
    """Its saved games state no version."""
    with suppress(OSError), open(os.path.join(folder, "tournament.json"), "rb") as file:
        return bool(re.match(rb'\s*\{\s*"formatVersion":\s*1\s*,', file.read(64)))
    return False


class _Points(Shape[tuple[tuple[str, float], ...]]):
    """The [points] table, in the file's order."""

    def read(self, value: Json, path: JsonPath, report: Report) -> tuple[tuple[str, float], ...] | None:
        if type(value) is not dict:
            expected('a [points] table, with lines such as "big_game" = 10', value, path, report)
            return None
        table = []
        for pattern, points in value.items():
            place = (*path, pattern)
            if not pattern:
                report.error(place, 'a pattern cannot be empty; "*" matches every name', at_key=True)
            elif type(points) is dict:
                report.error(place, "a pattern with a dot in it needs double quotes", at_key=True)
            elif pattern in ("maxFaultCost", "tolerance") or (
                pattern in _shape().fields and type(points) not in (int, float)
            ):
                report.error(place, f'"{pattern}" belongs above [points]', at_key=True)
            elif (worth := Amount().read(points, place, report)) is not None:
                table.append((pattern, worth))
        return tuple(table)


def _shape() -> Record:
    rules = Name("built-in game", [*built_in_names(), NO_RULES], "a game of your own is given with --rules")
    return Record(
        {
            "formatVersion": Field(Version()),
            "rules": Field(rules),
            **VARIANT_FIELDS,
            "decimals": Field(Integer(0, MAX_DECIMALS)),
            "ignore": Field(ListOf(OutputPath(is_ignored=True))),
            "unordered": Field(ListOf(OutputPath(is_ignored=False))),
            "tolerance": Field(Amount()),
            "scenarioVersion": Field(Integer(1, 2)),
            "input": Field(_FILE_NAME),
            "ref": Field(_FILE_NAME),
            "result": Field(_FILE_NAME),
            "exclude": Field(ListOf(_FOLDER)),
            "points": Field(_Points()),
            "hidden": Field(ListOf(_NAMES)),
            "maxFaultCost": Field(Amount()),
            "inputFolder": Field(Pattern(r"(?!ref$|result$)[\w-]+", 'a folder\'s name, such as "in"')),
            "timeout": Field(Amount()),
            "checks": Field(Checks()),
            "late": Field(Lateness()),
        },
        closed=True,
        misplaced=dict.fromkeys(("plugin", "plugins", "engine"), "on the command line, since it runs code"),
    )


@lru_cache(maxsize=64)
def _read_settings(path: str, content: bytes, working_folder: str) -> Settings:
    """`working_folder` only tells apart the cached files that have the same relative path."""
    document = decode_toml(path, content)
    report = Report(document, find_duplicates=False)
    fields = _shape().read_or_raise(document.value, (), report)
    variant = read_variant(fields, os.path.dirname(path), report)
    if fields.get("timeout") == 0:
        report.error(("timeout",), "no engine could finish in 0 seconds")
    report.raise_errors()

    settings = Settings(
        document,
        fields.get("rules"),
        variant,
        Leeway(
            fields.get("decimals"),
            tuple(fields.get("ignore", ())),
            tuple(fields.get("unordered", ())),
            fields.get("tolerance"),
        ),
        fields.get("scenarioVersion"),
        exclude=tuple(folder.replace("\\", "/") for folder in fields.get("exclude", ())),
        points=fields.get("points"),
        hidden=tuple(fields.get("hidden", ())),
        max_fault_cost=fields.get("maxFaultCost"),
        input_folder=fields.get("inputFolder", "input"),
        timeout=fields.get("timeout"),
        checks=fields.get("checks", ()),
        late=fields.get("late"),
    )
    if "input" in fields:
        settings = settings._replace(
            input=fields["input"], results=(*settings.results, f"out_{fields['input']}")
        )
    if "ref" in fields:
        settings = settings._replace(references=(fields["ref"],), results=(*settings.results, fields["ref"]))
    if "result" in fields:
        settings = settings._replace(results=(fields["result"],))
    return settings
