"""Command JSON onto action classes, through the ruleset's registry."""

import inspect
from typing import Any, NamedTuple

from gamebatch.documents.remembering import Remembering
from gamebatch.documents.report import Report
from gamebatch.documents.shapes import (
    ANYTHING,
    COUNT,
    Field,
    Name,
    Record,
    Shape,
    expected,
    read_tag,
    tagged_schema,
    text_or,
    whole_number,
)
from gamebatch.documents.text import Json, JsonPath, fold
from gamebatch.games.gwentstone.core.commands.arguments import COORDINATES, Argument
from gamebatch.games.gwentstone.core.commands.base import Action
from gamebatch.games.gwentstone.core.ruleset import Ruleset
from gamebatch.games.gwentstone.format.edition import EditionEvidence
from gamebatch.replay.expectations import expect_shape


class ScriptedCommand(NamedTuple):
    """A command that names a card or has an expectation. Only playing the game can settle those."""

    action_class: type[Action]
    # By key. A card's name stands in for its index under "card", and for its position under that key.
    fields: dict[str, Any]


class _PositionOrName(Shape):
    def __init__(self, names: Name) -> None:
        self.names = names

    def read(self, value: Json, path: JsonPath, report: Report) -> Any:
        if type(value) not in (str, dict):
            return expected('a minion\'s name, or {"x": ROW, "y": PLACE}', value, path, report)
        return (self.names if type(value) is str else COORDINATES).read(value, path, report)

    def schema(self) -> dict[str, Json]:
        return text_or(self.names.schema(), COORDINATES.schema())


class _IndexOrName(Shape):
    def read(self, value: Json, path: JsonPath, report: Report) -> Any:
        is_name = type(value) is str and whole_number(value) is None
        return value if is_name else COUNT.read(value, path, report)

    def schema(self) -> dict[str, Json]:
        return {"anyOf": [COUNT.schema(), {"type": "string"}]}


class CommandShape(Remembering):
    def __init__(self, ruleset: Ruleset, evidence: EditionEvidence) -> None:
        super().__init__()
        self.commands: dict[str, type[Action]] = dict(ruleset.commands)
        self.evidence = evidence
        self.saw_scripted = False
        self.expect = expect_shape(ruleset)
        self.names = Name("command", self.commands)
        self.cards = Name(
            "minion or environment card",
            (name for name, card in ruleset.cards.items() if card.kind != "hero"),
        )
        self.minions = Name("minion", (name for name, card in ruleset.cards.items() if card.is_minion))
        every_key = {argument.key for cls in self.commands.values() for argument in cls.arguments.values()}
        self.records = {name: self._record(cls, every_key) for name, cls in self.commands.items()}

    def _record(self, cls: type[Action], every_key: set[str]) -> Record:
        fields = {"command": Field(ANYTHING, required=True)}
        for argument in cls.arguments.values():
            fields |= self._fields(argument)
        fields["expect"] = Field(self.expect, "What must come of the command.")
        return Record(fields, every_key, misplaced=dict.fromkeys(self.expect.fields, 'inside "expect"'))

    def _fields(self, argument: Argument) -> dict[str, Field]:
        if argument.key == "handIdx":
            by_name = Field(self.cards, "The first card of this name in the hand, in place of handIdx.")
            return {"handIdx": Field(argument.shape, argument.description), "card": by_name}
        if argument.key == "option" and argument.shape is COUNT:
            return {"option": Field(_IndexOrName(), f"{argument.description} Or its name.", required=True)}
        shape = _PositionOrName(self.minions) if argument.shape is COORDINATES else argument.shape
        return {argument.key: Field(shape, argument.description, required=True)}

    def build(self, value: Json, path: JsonPath, report: Report) -> Any:
        name = read_tag("command", self.names, value, path, report)
        if name is None:
            return None
        cls, record = self.commands[name], self.records[name]
        if "lite" not in cls.editions:
            self.evidence.note_classic(name, (*path, "command"), report)
        if type(value.get("handIdx")) is str and fold(value["handIdx"]) in self.cards.spellings:
            report.error((*path, "handIdx"), 'expected a number; a name goes under "card"')
            return None
        errors = len(report.errors)
        fields = record.read(value, path, report)
        if "card" in record.fields and (value.get("card") is None) == (value.get("handIdx") is None):
            both = value.get("card") is not None
            cause = (
                'give "handIdx" or "card", not both' if both else '"handIdx" is missing; give it, or "card"'
            )
            report.error(path, cause)
        if len(report.errors) > errors:
            return None
        if (
            "expect" in fields
            or "card" in fields
            or type(fields.get("option")) is str
            or named_positions(cls, fields)
        ):
            self.saw_scripted = True
            return ScriptedCommand(cls, fields)
        return cls(*(fields[argument.key] for argument in cls.arguments.values()))

    def command_schema(self, name: str) -> dict[str, Json]:
        cls = self.commands[name]
        schema = self.records[name].schema()
        description = inspect.cleandoc(cls.__doc__ or "")
        schema["properties"]["command"] = {"const": name, "description": description}
        if "card" in schema["properties"]:
            schema["oneOf"] = [{"required": ["handIdx"]}, {"required": ["card"]}]
        example = cls(*(argument.example for argument in cls.arguments.values())).to_json()
        return {"title": name, "description": description, **schema, "examples": [example]}

    def schema(self) -> dict[str, Json]:
        return tagged_schema("command", {name: self.command_schema(name) for name in self.commands})


def named_positions(cls: type[Action], fields: dict[str, Any]) -> list[str]:
    """The keys under which a minion's name stands for its position."""
    keys = (argument.key for argument in cls.arguments.values() if argument.shape is COORDINATES)
    return [key for key in keys if type(fields[key]) is str]
