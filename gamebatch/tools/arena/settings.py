"""tournament.json: the settings that a folder's games are played with. Its version is the folder's."""

import os
from collections.abc import Callable

import orjson

from gamebatch.documents.document import Document
from gamebatch.documents.records import Field, Record
from gamebatch.documents.report import Report
from gamebatch.documents.shapes import BOOLEAN, Version
from gamebatch.documents.text import Json, show
from gamebatch.kit.contest import CODE_KEY
from gamebatch.replay.rules import DEFAULT_RULES, find_game, source_files
from gamebatch.tools.arena.belongings import code_checksums
from gamebatch.tools.arena.matches import Fixture

FOLDER_VERSION = 3

Settings = dict[str, Json]
# No flag sets these, so a folder goes on as it began.
_BY_VERSION = ("mixesSeed", "hidesSeed")


def new_settings(fixture: Fixture, games: int, save: bool) -> Settings:
    return {
        "formatVersion": FOLDER_VERSION,
        **game_identity(fixture.rules),
        **({CODE_KEY: _code_identities(fixture.code)} if fixture.code else {}),
        "bots": [entrant.identity() for entrant in fixture.entrants],
        **({"players": fixture.players} if fixture.players > 2 else {}),
        "games": games,
        "seed": fixture.seed,
        "mixesSeed": True,
        "hidesSeed": True,
        "rounds": fixture.rounds,
        "moveTime": fixture.limits.move_milliseconds,
        "startTime": fixture.limits.start_seconds,
        "memory": fixture.limits.megabytes,
        "save": save,
        **fixture.settings,
    }


def game_identity(rules: str) -> Settings:
    """What must stay the same about the game. A folder that does not say is of the default game."""
    if rules == DEFAULT_RULES:
        return {}
    game = find_game(rules)
    files = [rules] if os.path.isabs(rules) else source_files(game)
    return {"rules": {"name": game.name, "files": code_checksums(files)}}


def _code_identities(code: tuple[str, ...]) -> list[Json]:
    return [code_checksums([each]) if os.path.isabs(each) else each for each in code]


def resumed_settings(stored: Document, asked: Settings) -> Settings:
    """The stored settings in today's format. Raises an error if the command asks for others."""
    settings = migrated(stored)
    asked = orjson.loads(orjson.dumps(asked | {key: settings[key] for key in _BY_VERSION}))
    for key in ("rules", "players", CODE_KEY, *asked, *settings):
        if settings.get(key) != asked.get(key):
            change = _change(key, settings.get(key), asked.get(key))
            cause = f"this folder's tournament has other settings{change}; use another --out"
            raise stored.error((key,) if key in settings else (), cause)
    return settings


def _change(key: str, before: Json, now: Json) -> str:
    if key == "rules":
        is_edited = type(before) is dict and now and before.get("name") == now["name"]
        return f" (the game {show(now['name'])} is edited)" if is_edited else " (it is of another game)"
    if key == CODE_KEY:
        return " (a plug-in is new, edited or left out)"
    if key == "players":
        return f" ({show(before or 2)} players in a game, not {now or 2})"
    if key == "bots" and type(before) is list:
        changed = [bot["name"] for bot in now if bot not in before]
        return f" ({show(changed[0])} is new or edited)" if changed else ""
    return "" if isinstance(now, dict | list) else f" ({show(before)}, not {show(now)})"


def _from_version_1(settings: Settings) -> Settings:
    return settings | {"formatVersion": 2, "mixesSeed": False}


def _from_version_2(settings: Settings) -> Settings:
    return settings | {"formatVersion": 3, "hidesSeed": False}


# Each turns the settings of one version into those of the next. The file itself is left as it is.
_MIGRATIONS: dict[int, Callable[[Settings], Settings]] = {1: _from_version_1, 2: _from_version_2}


def migrated(stored: Document) -> Settings:
    """The stored settings in today's format."""
    report = Report(stored)
    versioned = Record({"formatVersion": Field(Version(FOLDER_VERSION), required=True)})
    header = versioned.read_or_raise(stored.value, (), report)
    settings: Settings = stored.value
    for version in range(header["formatVersion"], FOLDER_VERSION):
        settings = _MIGRATIONS[version](settings)
    Record({key: Field(BOOLEAN, required=True) for key in _BY_VERSION}).read(settings, (), report)
    report.raise_errors()
    return settings
