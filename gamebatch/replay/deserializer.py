"""Reading a scenario: what all games' files share, around a game's own parts. Nothing is played."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Any

import orjson

from gamebatch.documents.document import Document, too_deep
from gamebatch.documents.errors import ScenarioError
from gamebatch.documents.long_lists import LongList, map_items
from gamebatch.documents.records import Field, Fields, Record
from gamebatch.documents.remembering import RememberedList
from gamebatch.documents.report import Report
from gamebatch.documents.shapes import BOOLEAN, SCHEMA_DIALECT, TEXT, ListOf, Shape, T, Version
from gamebatch.documents.text import Json, JsonPath
from gamebatch.kit.game import AnyGame, Reader
from gamebatch.kit.options import Options
from gamebatch.kit.scenarios import AnyScenario, Scenario, Script
from gamebatch.replay.commands import CommandShape
from gamebatch.replay.rules import game_for, rules_shape


class UnsoundError(ScenarioError):
    """A file has errors. `scenario` has each of its games as far as it could be read, or played."""

    def __init__(self, report: Report, scenario: AnyScenario) -> None:
        super().__init__(report.in_file_order(scenario.failures))
        self.report = report
        self.scenario = scenario

    def __reduce__(self) -> tuple[Any, ...]:
        return ScenarioError(self.diagnostics).__reduce__()


class _Games(ListOf[Fields]):
    def read(self, value: Json, path: JsonPath, report: Report) -> Any:
        """The games of a large file are read for their problems now, and again when they are needed."""
        if not isinstance(value, LongList):
            return super().read(value, path, report)
        for index, game in enumerate(value):
            self.item.read(game, (*path, index), report)

        def read_again(first: int, games: list[Json]) -> list[Fields | None]:
            discarded = Report(Document(report.document.name, report.document.value))
            return [
                self.item.read(game, (*path, index), discarded) for index, game in enumerate(games, first)
            ]

        return value.map_blocks(read_again)


class ScenarioShape(Record):
    def __init__(self, reader: Reader[Any, Any]) -> None:
        self.command = CommandShape(reader)
        actions = Field(RememberedList(self.command), "The moves and queries, in order.", required=True)
        game = Record({**reader.game_fields, "actions": actions})
        super().__init__(
            {
                "$schema": Field(TEXT, "Where editors find this schema."),
                "formatVersion": Field(
                    Version(reader.format_version), "The version of this format. Default: the newest."
                ),
                "rules": Field(rules_shape(), "The built-in game that this file is for."),
                "reference": Field(BOOLEAN, "false lets the expectations stand in for a reference file."),
                **reader.file_fields,
                "games": Field(_Games(game), "The games, played in order.", required=True),
            }
        )


class ScenarioReader:
    """Reads one file. Each method raises ScenarioError with every problem that it finds."""

    def __init__(self, document: Document, options: Options, game: AnyGame | None = None) -> None:
        _refuse_an_output(document)
        self._reader = (game or game_for(document, options)).reader(document, options)
        if type(document.value) is not dict:
            raise document.error((), _NO_SCENARIO)
        self._document = document
        self._is_strict = options.strict
        self._shape = ScenarioShape(self._reader)
        self._fields: Fields = {}

    def read(self) -> AnyScenario:
        report = Report(self._document, self._is_strict)
        self._fields = self._read(self._shape, self._document.value, (), report) or {}
        self._reader.check(self._fields, report)
        if not (self._fields.get("reference", True) or self._shape.command.saw_expectation or report.errors):
            report.error(
                ("reference",),
                'with no reference and no "expect" that names a value, nothing would be checked',
            )
        return self._scenario(self._fields, report)

    def read_other_games(self, games: list[Json]) -> AnyScenario:
        """After `read`: the scenario with these games in place of its own. Its problems have no places."""
        document = Document(self._document.name, self._document.value | {"games": games})
        report = Report(document, self._is_strict)
        shape = self._shape.fields["games"].shape
        fields = self._fields | {"games": self._read(shape, games, ("games",), report)}
        self._reader.check(fields, report)
        return self._scenario(fields, report)

    def _read(self, shape: Shape[T], value: Json, path: JsonPath, report: Report) -> T | None:
        try:
            return shape.read(value, path, report)
        except orjson.JSONEncodeError:
            raise too_deep(report.document) from None

    def _scenario(self, fields: Fields, report: Report) -> AnyScenario:
        written = _sound_games(fields, report)
        games: Sequence[Script[Any, Any]]
        if isinstance(written, LongList):
            rules = self._finish(fields, [])[0]
            games = written.map_blocks(lambda first, block: self._finish(fields, block)[1])
        else:
            rules, games = self._finish(fields, list(written))
        is_settled = not self._shape.command.saw_scripted
        scenario = Scenario(
            report.document, rules, games, report.warnings, fields.get("reference", True), is_settled
        )
        if report.errors:
            # What follows a command that cannot be read would only fail because of it.
            games = map_items(games, lambda game: game._replace(actions=list(takewhile(bool, game.actions))))
            raise UnsoundError(report, scenario._replace(games=games))
        return scenario

    def _finish(self, fields: Fields, games: list[Fields]) -> tuple[AnyGame, list[Script[Any, Any]]]:
        rules, setups = self._reader.finish(fields, games)
        return rules, [Script(setup, game["actions"]) for setup, game in zip(setups, games, strict=True)]


def read_scenario(document: Document, options: Options, game: AnyGame | None = None) -> AnyScenario:
    return ScenarioReader(document, options, game).read()


_NO_SCENARIO = 'expected a scenario: an object with "games"'


def _refuse_an_output(document: Document) -> None:
    value = document.value
    if type(value) is list and all(
        type(item) is dict and {"command", "gameEnded"} & set(item) for item in value
    ):
        raise document.error(
            (), f"this looks like an output or reference file (a list of entries); {_NO_SCENARIO}"
        )


def _sound_games(fields: Fields, report: Report) -> Sequence[Fields]:
    """The games before the first that cannot be started."""
    games: Sequence[Fields] = fields.get("games", [])
    count = len(games)
    for path in (error.path or () for error in report.errors):
        if path[:1] != ("games",) or len(path) == 1 or isinstance(path[1], str):
            return []
        if path[2:3] != ("actions",) or len(path) == 3:
            count = min(count, path[1])
    return games.first(count) if isinstance(games, LongList) else games[:count]


def scenario_schema(game: AnyGame, options: Options) -> dict[str, Json]:
    shape = ScenarioShape(game.reader(None, options))
    return {"$schema": SCHEMA_DIALECT, "title": f"{game.name} scenario", **shape.schema()}


def command_schemas(game: AnyGame, options: Options) -> dict[str, Json]:
    shape = CommandShape(game.reader(None, options))
    return {name: {"$schema": SCHEMA_DIALECT, **shape.command_schema(name)} for name in shape.commands}
