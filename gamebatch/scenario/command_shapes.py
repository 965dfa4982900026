"""Command JSON onto action classes, through the ruleset's registry."""

import inspect
from typing import Any

from gamebatch.actions.base import Action
from gamebatch.documents.report import Report
from gamebatch.documents.shapes import ANYTHING, Field, Name, Record, read_tag, tagged_schema
from gamebatch.documents.text import Json, JsonPath
from gamebatch.engine.ruleset import Ruleset
from gamebatch.scenario.edition import EditionEvidence
from gamebatch.scenario.remembering import Remembering


class CommandShape(Remembering):
    def __init__(self, ruleset: Ruleset, evidence: EditionEvidence) -> None:
        super().__init__()
        self.commands: dict[str, type[Action]] = dict(ruleset.commands)
        self.evidence = evidence
        self.names = Name("command", self.commands)
        every_key = {argument.key for cls in self.commands.values() for argument in cls.arguments.values()}
        self.records = {name: _record(cls, every_key) for name, cls in self.commands.items()}

    def build(self, value: Json, path: JsonPath, report: Report) -> Any:
        name = read_tag("command", self.names, value, path, report)
        if name is None:
            return None
        cls = self.commands[name]
        if "lite" not in cls.editions:
            self.evidence.note_classic(name, (*path, "command"), report)
        fields = self.records[name].read(value, path, report)
        values = [fields.get(argument.key) for argument in cls.arguments.values()]
        return None if None in values else cls(*values)

    def command_schema(self, name: str) -> dict[str, Json]:
        cls = self.commands[name]
        schema = self.records[name].schema()
        description = inspect.cleandoc(cls.__doc__ or "")
        schema["properties"]["command"] = {"const": name, "description": description}
        example = cls(*(argument.example for argument in cls.arguments.values())).to_json()
        return {"title": name, "description": description, **schema, "examples": [example]}

    def schema(self) -> dict[str, Json]:
        return tagged_schema("command", {name: self.command_schema(name) for name in self.commands})


def _record(cls: type[Action], every_key: set[str]) -> Record:
    fields = {
        key: Field(shape, description, required=True)
        for key, shape, description, *_ in cls.arguments.values()
    }
    return Record({"command": Field(ANYTHING, required=True), **fields}, ignored=every_key)
