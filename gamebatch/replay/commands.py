"""Command JSON onto action classes, through a game's registry."""

import inspect
from functools import cache, lru_cache
from typing import Any

from gamebatch.documents.document import Document
from gamebatch.documents.errors import Diagnostic
from gamebatch.documents.records import Field, Fields, Record, tagged_schema
from gamebatch.documents.remembering import Remembering
from gamebatch.documents.report import Report
from gamebatch.documents.shapes import ANYTHING, BOOLEAN, TEXT, Name, Shape, expected, read_tag, whole_number
from gamebatch.documents.text import Json, JsonPath, fold, show
from gamebatch.kit.actions import Action, Argument
from gamebatch.kit.game import AnyGame, Naming, NoMatchError, Reader
from gamebatch.kit.options import Options
from gamebatch.kit.state import State


class _Winner(Shape[int | str]):
    def __init__(self, most_players: int) -> None:
        self.players = range(1, most_players + 1)

    def read(self, value: Json, path: JsonPath, report: Report) -> int | str | None:
        if type(value) is str and fold(value) == "draw":
            return "draw"
        if (player := whole_number(value)) in self.players:
            return player
        expected(f'{", ".join(map(str, self.players))}, "draw" or null', value, path, report)
        return None

    def schema(self) -> dict[str, Json]:
        return {"enum": [*self.players, "draw", None]}


class _Expect(Record):
    def read(self, value: Json, path: JsonPath, report: Report) -> Fields | None:
        problems = report.count
        fields = super().read(value, path, report)
        if fields is None:
            return None
        # Here null is a value to expect, not a field left out.
        fields |= {key: None for key in ("winner", "output") if key in value and value[key] is None}
        if not fields and report.count == problems:
            report.error(path, f"this expects nothing; give one of {', '.join(self.fields)}")
        return fields

    def schema(self) -> dict[str, Json]:
        return super().schema() | {"anyOf": [{"required": [key]} for key in self.fields]}


def expect_shape(reader: Reader[Any, Any]) -> Record:
    rule, winner = reader.rule_shape(), _Winner(max(reader.game.player_counts))
    fields = {
        "ok": Field(BOOLEAN, "Whether the command is carried out, and not refused."),
        "error": Field(TEXT, "The message that the move is refused with."),
        "rule": Field(rule, "The rule that refuses the move, or the open rule that decides the command."),
        "winner": Field(winner, "Who has won after the command; null while the game goes on."),
        "output": Field(ANYTHING, "The query's output. An object matches on the keys that it gives."),
    }
    return _Expect(fields, closed=True)


class Scripted(Action[Any]):
    """A command that gives an argument by a name, or has an expectation. Only playing can settle those."""

    action_class: type[Action[Any]]
    # By key, with "expect" and any names.
    fields: Fields
    # How to look up the arguments that are given by name, by their own keys.
    namings: dict[str, Naming]

    def __init__(self, action_class: type[Action[Any]], fields: Fields, namings: dict[str, Naming]) -> None:
        vars(self).update(action_class=action_class, fields=fields, namings=namings)

    def resolve(self, state: State, path: JsonPath, report: Report) -> Action[Any] | None:
        """The plain command that this stands for now, or None after an error."""
        fields, errors = dict(self.fields), len(report.errors)
        for key, naming in self.namings.items():
            try:
                fields[key] = naming.find(fields[naming.key], state)
            except NoMatchError as error:
                report.error((*path, naming.key), str(error))
        return None if len(report.errors) > errors else _built(self.action_class, fields)


def _built(cls: type[Action[Any]], fields: Fields) -> Action[Any]:
    return cls(*(fields.get(argument.key, argument.default) for argument in cls.arguments.values()))


class CommandShape(Remembering[Action[Any]]):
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
            return _built(cls, fields)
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
        from random import Random

        return argument.shape.sample(Random(0))
    return argument.shape.write(argument.example)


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
