"""The shape of `expect`."""

from typing import Any

from gamebatch.documents.records import Field, Fields, Record
from gamebatch.documents.report import Report
from gamebatch.documents.shapes import ANYTHING, BOOLEAN, TEXT, Shape, expected, whole_number
from gamebatch.documents.text import Json, JsonPath, fold
from gamebatch.kit.reading import Reader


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
