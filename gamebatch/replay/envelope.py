"""Reading a scenario: what all games' files share, around a game's own parts. Nothing is played."""

from itertools import takewhile
from typing import Any

import orjson

from gamebatch.documents.document import Document, too_deep
from gamebatch.documents.errors import ScenarioError
from gamebatch.documents.records import Field, Fields, Record
from gamebatch.documents.remembering import RememberedList
from gamebatch.documents.report import Report
from gamebatch.documents.shapes import BOOLEAN, SCHEMA_DIALECT, TEXT, ListOf, Version
from gamebatch.documents.text import Json
from gamebatch.kit.game import AnyGame, Reader
from gamebatch.kit.scenarios import AnyScenario, Options, Scenario, Script
from gamebatch.replay.commands import CommandShape
from gamebatch.replay.rules import game_for, rules_shape


class UnsoundError(ScenarioError):
    """A file has errors. `scenario` has each of its games as far as it could be read, or played."""

    def __init__(self, report: Report, scenario: AnyScenario) -> None:
        super().__init__(report.in_file_order(scenario.failures))
        self.report = report
        self.scenario = scenario

    def __reduce__(self) -> tuple[type, tuple[object]]:
        return ScenarioError, (self.diagnostics,)


class ScenarioShape(Record):
    def __init__(self, reader: Reader[Any, Any]) -> None:
        self.command = CommandShape(reader)
        actions = Field(RememberedList(self.command), "The moves and queries, in order.", required=True)
        game = Record({**reader.game_fields, "actions": actions})
        super().__init__(
            {
                "$schema": Field(TEXT, "Where editors find this schema."),
                "formatVersion": Field(
                    Version(reader.format_version), "The version of this format. Default: 1."
                ),
                "rules": Field(rules_shape(), "The built-in game that this file is for."),
                "reference": Field(BOOLEAN, "false lets the expectations stand in for a reference file."),
                **reader.file_fields,
                "games": Field(ListOf(game), "The games, played in order.", required=True),
            }
        )


def read_scenario(
    document: Document, options: Options, thorough: bool = False, game: AnyGame | None = None
) -> AnyScenario:
    """Raises ScenarioError with every problem found. `thorough` finds duplicate keys at any size."""
    _refuse_an_output(document)
    reader = (game or game_for(document, options)).reader(document, options)
    if type(document.value) is not dict:
        raise document.error((), _NO_SCENARIO)
    report = Report(document, options.strict, thorough)
    shape = ScenarioShape(reader)
    try:
        fields = shape.read(document.value, (), report) or {}
    except orjson.JSONEncodeError:
        raise too_deep(document) from None
    reader.check(fields, report)
    needs_reference = fields.get("reference", True)
    if not (needs_reference or shape.command.saw_expectation or report.errors):
        report.error(("reference",), 'with no reference and no "expect", nothing would be checked')

    written = _sound_games(fields, report)
    rules, setups = reader.finish(fields, written)
    games = [Script(setup, game["actions"]) for setup, game in zip(setups, written, strict=True)]
    scenario = Scenario(
        document, rules, games, report.warnings, needs_reference, not shape.command.saw_scripted
    )
    if report.errors:
        # What follows a command that cannot be read would only fail because of it.
        games = [game._replace(actions=list(takewhile(bool, game.actions))) for game in games]
        raise UnsoundError(report, scenario._replace(games=games))
    return scenario


_NO_SCENARIO = 'expected a scenario: an object with "games"'


def _refuse_an_output(document: Document) -> None:
    value = document.value
    if type(value) is list and all(
        type(item) is dict and {"command", "gameEnded"} & set(item) for item in value
    ):
        raise document.error(
            (), f"this looks like an output or reference file (a list of entries); {_NO_SCENARIO}"
        )


def _sound_games(fields: Fields, report: Report) -> list[Fields]:
    """The games before the first that cannot be started."""
    games: list[Fields] = fields.get("games", [])
    for path in (error.path or () for error in report.errors):
        if path[:1] != ("games",) or len(path) == 1 or isinstance(path[1], str):
            return []
        if path[2:3] != ("actions",) or len(path) == 3:
            games = games[: path[1]]
    return games


def scenario_schema(game: AnyGame, options: Options) -> dict[str, Json]:
    shape = ScenarioShape(game.reader(None, options))
    return {"$schema": SCHEMA_DIALECT, "title": f"{game.name} scenario", **shape.schema()}


def command_schemas(game: AnyGame, options: Options) -> dict[str, Json]:
    shape = CommandShape(game.reader(None, options))
    return {name: {"$schema": SCHEMA_DIALECT, **shape.command_schema(name)} for name in shape.commands}
