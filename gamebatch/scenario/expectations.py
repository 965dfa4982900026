"""The shape of `expect`."""

from typing import Any

from gamebatch.documents.report import Report
from gamebatch.documents.shapes import ANYTHING, BOOLEAN, PLAYER, TEXT, Field, Name, Record, Shape, expected
from gamebatch.documents.text import Json, JsonPath, fold
from gamebatch.engine.rules import REFUSALS


class _Winner(Shape):
    def read(self, value: Json, path: JsonPath, report: Report) -> Any:
        if type(value) is str and fold(value) == "draw":
            return "draw"
        if type(value) is str and not value.strip().isdigit():
            return expected('1, 2, "draw" or null', value, path, report)
        return PLAYER.read(value, path, report)

    def schema(self) -> dict[str, Json]:
        return {"enum": [1, 2, "draw", None]}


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


EXPECT = _Expect(
    {
        "ok": Field(BOOLEAN, "Whether the command is carried out, and not refused."),
        "error": Field(TEXT, "The message that the move is refused with."),
        "rule": Field(Name("refusal rule", REFUSALS), "The number of the rule that refuses the move."),
        "winner": Field(_Winner(), "Who has won after the command; null while the game goes on."),
        "output": Field(ANYTHING, "The query's output. An object matches on the keys that it gives."),
    },
    closed=True,
)
