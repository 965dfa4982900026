"""The shape of `expect`."""

from typing import Any

from gamebatch.documents.report import Report
from gamebatch.documents.shapes import (
    ANYTHING,
    BOOLEAN,
    TEXT,
    Field,
    Name,
    Record,
    Shape,
    expected,
    whole_number,
)
from gamebatch.documents.text import Json, JsonPath, fold, show
from gamebatch.games.gwentstone.core.commands.open_rules import OPEN_CASES
from gamebatch.games.gwentstone.core.rules import REFUSALS
from gamebatch.games.gwentstone.core.ruleset import Ruleset


class _Winner(Shape):
    def read(self, value: Json, path: JsonPath, report: Report) -> Any:
        if type(value) is str and fold(value) == "draw":
            return "draw"
        player = whole_number(value)
        return player if player in (1, 2) else expected('1, 2, "draw" or null', value, path, report)

    def schema(self) -> dict[str, Json]:
        return {"enum": [1, 2, "draw", None]}


class _RefusalRule(Name):
    def read(self, value: Json, path: JsonPath, report: Report) -> Any:
        if type(value) is not str or fold(value) in self.spellings:
            return super().read(value, path, report)
        # The nearest spelling of a number is no help.
        below = ", ".join(rule for rule in REFUSALS if rule.startswith(f"{value}."))
        hint = f"give one of {below}" if below else 'refusals are 5.x.y, and success is "ok": true'
        report.error(path, f"unknown refusal rule {show(value)}; {hint}")
        return None


class _Expect(Record):
    def read(self, value: Json, path: JsonPath, report: Report) -> Any:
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


def expect_shape(ruleset: Ruleset) -> Record:
    # A plug-in's refusals bring numbers of their own.
    rule = TEXT if ruleset.plugins else _RefusalRule("refusal rule", [*REFUSALS, *OPEN_CASES])
    fields = {
        "ok": Field(BOOLEAN, "Whether the command is carried out, and not refused."),
        "error": Field(TEXT, "The message that the move is refused with."),
        "rule": Field(rule, "The rule that refuses the move, or the open rule that decides the command."),
        "winner": Field(_Winner(), "Who has won after the command; null while the game goes on."),
        "output": Field(ANYTHING, "The query's output. An object matches on the keys that it gives."),
    }
    return _Expect(fields, closed=True)
