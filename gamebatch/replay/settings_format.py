"""The keys of gamebatch.toml, and their errors."""

import os
import re
from functools import lru_cache

from gamebatch.documents.errors import ScenarioError
from gamebatch.documents.records import Field, Fields, Record
from gamebatch.documents.report import Report
from gamebatch.documents.shapes import TEXT, Integer, ListOf, Name, Pattern, Shape, Version, expected
from gamebatch.documents.text import Json, JsonPath
from gamebatch.documents.toml import decode_toml
from gamebatch.kit.game import AnyGame
from gamebatch.kit.options import Options
from gamebatch.replay.rules import NO_RULES, built_in_names, find_game
from gamebatch.replay.settings import MAX_DECIMALS, NAME, Settings

_PLAIN = r'[^/\\{}*?:<>|"\x00-\x1f]*'
_FILE_NAME = Pattern(
    rf"(?!\.){_PLAIN}{re.escape(NAME)}{_PLAIN}\.json",
    f'a file name with {NAME} in it and no folder, such as "{NAME}_output.json"',
)
_FOLDER = Pattern(r"(?![/\\]|\.\.)[^\x00]+", 'a folder below this one, such as "target" or "docs/*"')
_NAMES = Pattern(r"[^\x00]+", 'part of a name, or a glob such as "*_big_game"')
_MAX_POINTS = 1_000_000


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
            elif type(points) in (int, float) and 0 <= points <= _MAX_POINTS:
                table.append((pattern, float(points)))
            elif type(points) is dict:
                report.error(place, "a pattern with a dot in it needs double quotes", at_key=True)
            elif pattern in _shape().fields and type(points) not in (int, float):
                report.error(place, f'"{pattern}" belongs above [points]', at_key=True)
            elif type(points) is float:
                # JSON, in which values are shown, has no nan or inf.
                report.error(place, f"expected a number from 0 to {_MAX_POINTS}, found {points:g}")
            else:
                expected(f"a number from 0 to {_MAX_POINTS}", points, place, report)
        return tuple(table)


def _shape() -> Record:
    rules = Name("built-in game", [*built_in_names(), NO_RULES], "a game of your own is given with --rules")
    return Record(
        {
            "formatVersion": Field(Version()),
            "rules": Field(rules),
            "edition": Field(TEXT),
            "packs": Field(ListOf(Pattern(r"[^\x00]+", "a pack's name or path"))),
            "decimals": Field(Integer(0, MAX_DECIMALS)),
            "scenarioVersion": Field(Integer(1, 2)),
            "input": Field(_FILE_NAME),
            "ref": Field(_FILE_NAME),
            "result": Field(_FILE_NAME),
            "exclude": Field(ListOf(_FOLDER)),
            "points": Field(_Points()),
            "hidden": Field(ListOf(_NAMES)),
        },
        closed=True,
        misplaced=dict.fromkeys(("plugin", "plugins", "engine"), "on the command line, since it runs code"),
    )


@lru_cache(maxsize=64)
def read_settings(path: str, content: bytes, working_folder: str) -> Settings:
    """`working_folder` only tells apart the cached files that have the same relative path."""
    document = decode_toml(path, content)
    report = Report(document, find_duplicates=False)
    fields = _shape().read_or_raise(document.value, (), report)
    packs = tuple(_pack_reference(pack, os.path.dirname(path)) for pack in fields.get("packs", ()))
    if fields.get("rules") == NO_RULES:
        for key in filter(fields.__contains__, ("edition", "packs")):
            report.error((key,), f'"{key}" needs a game, and rules is "none"', at_key=True)
    elif packs or "edition" in fields:
        game = find_game(fields.get("rules"))
        _read_edition(game, fields, report)
        _check_packs(game, packs, report)
    report.raise_errors()

    settings = Settings(
        document,
        fields.get("rules"),
        fields.get("edition"),
        packs,
        fields.get("decimals"),
        fields.get("scenarioVersion"),
        exclude=tuple(folder.replace("\\", "/") for folder in fields.get("exclude", ())),
        points=fields.get("points"),
        hidden=tuple(fields.get("hidden", ())),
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


def _pack_reference(written: str, folder: str) -> str:
    """A path is relative to the settings file. A bare word that is no file there is a pack's name."""
    path = os.path.join(folder, written.replace("\\", "/"))
    return written if written.isidentifier() and not os.path.isfile(path) else path


def _read_edition(game: AnyGame, fields: Fields, report: Report) -> None:
    if "edition" not in fields:
        return
    editions = set(game.other_editions())
    # The game's own edition is another one to each of the others.
    for edition in game.other_editions():
        editions.update(game.with_options(Options(edition)).other_editions())
    if editions:
        fields["edition"] = Name("edition", sorted(editions)).read(fields["edition"], ("edition",), report)
    else:
        report.error(("edition",), f"{game.name} has no editions")


def _check_packs(game: AnyGame, packs: tuple[str, ...], report: Report) -> None:
    for index, pack in enumerate(packs):
        try:
            game.with_options(Options(packs=(pack,)))
        except ScenarioError as error:
            # What is wrong inside a pack is reported when it is used, with all that it may depend on.
            if error.diagnostics[0].file == "--pack":
                report.error(("packs", index), error.diagnostics[0].message)
