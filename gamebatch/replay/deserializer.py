"""The deserializer maps a scenario's commands and cards onto classes, through a game's registries.

    {"command": "placeCard", "handIdx": 0}  ->  game.commands["placeCard"]  ->  PlaceCard(0)

`CommandShape` does that for the commands of every game. Cards stand in a game's own keys, such as its decks,
so the game's `Reader` gives the shapes that look them up in its card registry. GwentStone's is `CardShape`,
in games/gwentstone/scenarios/card_shapes.py. `ScenarioReader` joins the two. Nothing is played here.
"""

import inspect
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, lru_cache
from itertools import takewhile
from random import Random
from typing import Any, NamedTuple

from gamebatch.documents.caching import CachedList, CachedShape
from gamebatch.documents.document import Document
from gamebatch.documents.errors import Diagnostic, ScenarioError
from gamebatch.documents.long_lists import LongList
from gamebatch.documents.records import Field, Fields, Record, tagged_schema
from gamebatch.documents.report import ErrorLimitError, Problems, Report
from gamebatch.documents.shapes import (
    ANYTHING,
    BOOLEAN,
    SCHEMA_DIALECT,
    TEXT,
    ListOf,
    Name,
    Pattern,
    Version,
    read_tag,
)
from gamebatch.documents.splitting import PartDocument
from gamebatch.documents.text import Json, JsonPath, fold, show
from gamebatch.kit.actions import Action, Argument
from gamebatch.kit.game import AnyGame, Naming, Reader
from gamebatch.kit.options import Options
from gamebatch.kit.rules import KNOWN_FAILURE
from gamebatch.kit.scenarios import AnyScenario, Scenario, Script
from gamebatch.kit.state import State
from gamebatch.replay.rules import game_for, rules_shape
from gamebatch.replay.scripted import DEFINITIONS, Scripted, build_action, expect_shape

_NO_SCENARIO = 'expected a scenario: an object with "games"'
_REASON = Pattern(r"\s*\S[\s\S]*", "the reason, as text")


class CommandShape(CachedShape[Action[Any]]):
    """Reads a command as an object of the class that the game's registry has under its name."""

    def __init__(self, reader: Reader[Any, Any]) -> None:
        super().__init__()
        self.reader = reader
        self.commands = reader.game.commands
        self.saw_scripted = self.saw_expectation = False
        self.expect = expect_shape(reader)
        self.names = Name("command", [*self.commands, *reader.commands_off])
        self._every_key = {given.key for cls in self.commands.values() for given in cls.arguments.values()}
        # Most files use only some of the commands.
        self._record = cache(self._make_record)
        self._namings = cache(self._find_namings)

    def _make_record(self, name: str) -> Record:
        fields = {"command": Field(ANYTHING, required=True)}
        for argument in self.commands[name].arguments.values():
            naming = self._namings(name).get(argument.key)
            required = argument.is_required and naming is None
            fields[argument.key] = Field(argument.shape, argument.description, required)
            if naming:
                fields[naming.key] = naming.field
        fields["expect"] = Field(self.expect, "What must come of the command.")
        return Record(fields, self._every_key, misplaced=dict.fromkeys(self.expect.fields, 'inside "expect"'))

    def _find_namings(self, name: str) -> dict[str, Naming]:
        arguments = self.commands[name].arguments.values()
        found = {argument.key: self.reader.naming(argument) for argument in arguments}
        return {key: naming for key, naming in found.items() if naming}

    def build(self, value: Json, path: JsonPath, report: Report) -> Action[Any] | None:
        name = read_tag("command", self.names, value, path, report)
        if name is None:
            return None
        if name in self.reader.commands_off:
            report.error(
                (*path, "command"), f"{show(name)} is turned off by {self.reader.commands_off[name]}"
            )
            return None
        cls = self.commands[name]
        self.reader.note_command(cls, path, report)
        namings = self._namings(name)
        alternatives = {key: naming for key, naming in namings.items() if naming.key != key}
        for key, naming in alternatives.items():
            if _is_name(value.get(key), naming):
                report.error((*path, key), f'expected a number; a name goes under "{naming.key}"')
                return None

        errors = len(report.errors)
        fields = self._record(name).read(value, path, report) or {}
        for key, naming in alternatives.items():
            if value.get(key) is None and value.get(naming.key) is None:
                report.error(path, f'"{key}" is missing; give it, or "{naming.key}"')
            elif value.get(key) is not None and value.get(naming.key) is not None:
                report.error(path, f'give "{key}" or "{naming.key}", not both')
        if len(report.errors) > errors:
            return None

        named = {key: naming for key, naming in namings.items() if type(fields.get(naming.key)) is str}
        if not named and "expect" not in fields:
            return build_action(cls, fields)
        self.saw_scripted = True
        # An empty object matches every object.
        self.saw_expectation |= fields.get("expect") not in (None, {"output": {}})
        return Scripted(cls, fields, named)

    def command_schema(self, name: str) -> dict[str, Json]:
        cls = self.commands[name]
        schema = self._record(name).schema()
        description = inspect.cleandoc(cls.__doc__ or "")
        schema["properties"]["command"] = {"const": name, "description": description}
        for key, naming in self._namings(name).items():
            if naming.key != key:
                schema["oneOf"] = [{"required": [key]}, {"required": [naming.key]}]
        example = {"command": name} | {given.key: _example(given) for given in cls.arguments.values()}
        return {"title": name, "description": description, **schema, "examples": [example]}

    def schema(self) -> dict[str, Json]:
        return tagged_schema("command", {name: self.command_schema(name) for name in self.commands})


def _is_name(value: Json, naming: Naming) -> bool:
    names = naming.field.shape
    return type(value) is str and isinstance(names, Name) and fold(value) in names.spellings


def _example(argument: Argument) -> Json:
    if argument.example is None:
        return argument.shape.sample(Random(0))
    return argument.shape.write(argument.example)


class ScenarioShape(Record):
    def __init__(self, reader: Reader[Any, Any]) -> None:
        self.command = CommandShape(reader)
        actions = Field(CachedList(self.command), "The moves and queries, in order.", required=True)
        self.games = ListOf(Record({**reader.game_fields, "actions": actions}))
        super().__init__(
            {
                "$schema": Field(TEXT, "Where editors find this schema."),
                "formatVersion": Field(
                    Version(reader.format_version), "The version of this format. Default: the newest."
                ),
                "rules": Field(rules_shape(), "The built-in game that this file is for."),
                "reference": Field(BOOLEAN, "false lets the expectations stand in for a reference file."),
                KNOWN_FAILURE: Field(_REASON, "Why this test fails for now. `check` fails once it passes."),
                **reader.file_fields,
                "games": Field(self.games, "The games, played in order.", required=True),
            }
        )


class Part(NamedTuple):
    """Some games of a file, in a row. A small file is one part."""

    # It has the games as far as they could be read.
    scenario: AnyScenario
    # The number, in the file, of its first game.
    first_game: int
    problems: Problems
    # False if one of its games cannot be started.
    is_complete: bool
    has_expectation: bool


class UnsoundError(ScenarioError):
    """A file has errors. `scenario` has each of its games as far as it could be read, or played."""

    def __init__(self, report: Report, scenario: AnyScenario) -> None:
        super().__init__(report.in_file_order(scenario.failures))
        self.report = report
        self.scenario = scenario

    def __reduce__(self) -> tuple[Any, ...]:
        return ScenarioError(self.diagnostics).__reduce__()


class ScenarioReader:
    """Reads one file: at once its header, which is all but the games, and then those a part at a time."""

    def __init__(self, document: Document, options: Options, game: AnyGame | None = None) -> None:
        _refuse_an_output(document)
        self._reader = (game or game_for(document, options)).reader(document, options)
        if type(document.value) is not dict:
            raise document.error((), _NO_SCENARIO)
        self._document = document
        self._options = options
        self._shape = ScenarioShape(self._reader)
        games: Json = document.value.get("games")
        has_games = isinstance(games, list | LongList)
        self._games = LongList.of(games if has_games else [])
        self.part_count = self._games.block_count
        report = Report(document, options.strict)
        header = document.value | {"games": []} if has_games else document.value
        self._fields = self._shape.read(header, (), report) or {}
        self._header_problems = report.problems

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return ScenarioReader, (self._document, self._options)

    def header_report(self) -> Report:
        """A new report, to which the problems of each part are to be added."""
        report = Report(self._document, find_duplicates=False)
        report.add(self._header_problems)
        return report

    def read_part(self, number: int) -> Part:
        first, written = self._games.block(number)
        document = PartDocument(self._document, "games", first, written)
        report = (_LaterPartReport if number else Report)(document, self._options.strict)
        fields: Fields = self._fields | {"games": []}
        with suppress(ErrorLimitError):
            fields["games"] = self._shape.games.read(written, ("games",), report)
            self._reader.check(fields, report)
        found = [*self._document.duplicate_keys, *report.problems.diagnostics]
        errors = [each for each in (*self._header_problems.diagnostics, *found) if each.severity == "error"]
        games = fields["games"][: _count_startable(len(written), first, errors)]
        rules, setups = self._reader.finish(fields, games)
        scripts = [Script(setup, game["actions"]) for setup, game in zip(setups, games, strict=True)]
        if errors:
            # What follows a command that cannot be read would only fail because of it.
            scripts = [script._replace(actions=list(takewhile(bool, script.actions))) for script in scripts]
        commands = self._shape.command
        needs_reference = fields.get("reference", True)
        scenario = Scenario(self._document, rules, scripts, [], needs_reference, not commands.saw_scripted)
        problems = report.problems._replace(diagnostics=found)
        return Part(scenario, first, problems, len(games) == len(written), commands.saw_expectation)

    def check_whole(self, report: Report, has_expectation: bool) -> None:
        """Report what shows only when every part has been read."""
        if not (self._fields.get("reference", True) or has_expectation or report.errors):
            cause = 'with no reference and no "expect" that names a value, nothing would be checked'
            report.error(("reference",), cause)

    def read(self) -> AnyScenario:
        """The whole scenario. The games of a large file are read again when they are needed."""
        report = self.header_report()
        sizes, is_complete = [], True
        for number in range(self.part_count):
            part = self.read_part(number)
            report.add(part.problems)
            if is_complete:
                sizes.append(len(part.scenario.games))
            is_complete &= part.is_complete
        self.check_whole(report, part.has_expectation)
        scenario = part.scenario._replace(warnings=report.warnings)
        if isinstance(self._document.value.get("games"), LongList):
            scenario = scenario._replace(games=LongList(sizes, lru_cache(maxsize=1)(self._scripts)))
        if report.errors:
            raise UnsoundError(report, scenario)
        return scenario

    def _scripts(self, number: int) -> list[Script[Any, Any]]:
        return list(self.read_part(number).scenario.games)


class _LaterPartReport(Report):
    """The first part has given the warnings about the header."""

    def warn(self, path: JsonPath, message: str, at_key: bool = False) -> None:
        if path[:1] == ("games",):
            super().warn(path, message, at_key)


def _count_startable(count: int, first: int, errors: Sequence[Diagnostic]) -> int:
    """How many of these games come before the first with an error outside its commands."""
    for path in (error.path or () for error in errors):
        if path[:1] != ("games",) or len(path) == 1 or isinstance(path[1], str):
            return 0
        if path[2:3] != ("actions",) or len(path) == 3:
            count = min(count, max(0, path[1] - first))
    return count


def _refuse_an_output(document: Document) -> None:
    value = document.value
    if type(value) is list and all(
        type(item) is dict and {"command", "gameEnded"} & set(item) for item in value
    ):
        raise document.error(
            (), f"this looks like an output or reference file (a list of entries); {_NO_SCENARIO}"
        )


def read_scenario(document: Document, options: Options, game: AnyGame | None = None) -> AnyScenario:
    """Raises ScenarioError with every problem that it finds."""
    return ScenarioReader(document, options, game).read()


def read_command(document: Document, game: AnyGame, state: State) -> tuple[Action[Any], list[Diagnostic]]:
    """One command, read against a game under way, and any warnings. Raises ScenarioError."""
    report = Report(document)
    action = _shape_for(game).read(document.value, (), report)
    if isinstance(action, Scripted):
        action = action.resolve(state, (), report)
    report.raise_errors()
    assert action
    return action, report.warnings


@lru_cache(maxsize=16)
def _shape_for(game: AnyGame) -> CommandShape:
    return CommandShape(game.reader(None, Options()))


def scenario_schema(game: AnyGame, options: Options) -> dict[str, Json]:
    shape = ScenarioShape(game.reader(None, options))
    return {
        "$schema": SCHEMA_DIALECT,
        "title": f"{game.name} scenario",
        **shape.schema(),
        "definitions": DEFINITIONS,
    }


def command_schemas(game: AnyGame, options: Options) -> dict[str, Json]:
    shape = CommandShape(game.reader(None, options))
    return {
        name: {"$schema": SCHEMA_DIALECT, **shape.command_schema(name), "definitions": DEFINITIONS}
        for name in shape.commands
    }
