"""Reading `setup`, the position that a game starts from."""

from typing import Any

from gamebatch.documents.records import Field, Record
from gamebatch.documents.report import Report
from gamebatch.documents.shapes import BOOLEAN, COUNT, PLAYER, Integer, ListOf, MapOf, Name, Shape
from gamebatch.documents.text import Json, JsonPath, show
from gamebatch.games.gwentstone.core.opening import PlacedMinion, WrittenPosition
from gamebatch.games.gwentstone.core.rules import HERO_HEALTH, ROW_SIZE, ROWS
from gamebatch.games.gwentstone.core.ruleset import Ruleset
from gamebatch.games.gwentstone.core.state import ROW_OWNERS
from gamebatch.games.gwentstone.format.card_shapes import (
    REPEATED,
    CardList,
    CardShape,
    EditionEvidence,
    WrittenCard,
    numbered,
)


def _each_player(shape: Shape[Any], what: str) -> Field:
    return Field(ListOf(shape, 2, 2), f"{what}: player one's, then player two's.")


class SetupShape(Shape[WrittenPosition]):
    def __init__(self, ruleset: Ruleset, evidence: EditionEvidence) -> None:
        status = {
            "frozen": Field(BOOLEAN, "The minion cannot act until its owner's turn has ended."),
            "spent": Field(BOOLEAN, "The minion has already acted this turn."),
            "counters": Field(
                MapOf(Name("counter", ruleset.counters), COUNT),
                "Its counters, in place of those it starts with.",
            ),
        }
        minion = CardShape(ruleset, evidence, ("minion",), "on the table", REPEATED | status)
        held = CardShape(ruleset, evidence, ("minion", "environment"), "in a hand")
        rows = "Four rows: player two's back and front, then player one's front and back."
        self.record = Record(
            {
                "table": Field(ListOf(CardList(minion, most=ROW_SIZE), ROWS, ROWS), rows),
                "hands": _each_player(CardList(held), "The hands"),
                "mana": _each_player(COUNT, "The mana"),
                "heroHealth": _each_player(Integer(1), "The heroes' health"),
                "heroSpent": _each_player(BOOLEAN, "Whether the heroes have acted this turn"),
                "round": Field(Integer(1), "The round under way."),
                "turn": Field(PLAYER, "Whose turn it is. Default: the starting player's."),
            }
        )

    def schema(self) -> dict[str, Json]:
        return self.record.schema()

    def read(self, value: Json, path: JsonPath, report: Report) -> WrittenPosition | None:
        errors = len(report.errors)
        fields = self.record.read(value, path, report)
        if fields is None or len(report.errors) > errors:
            return None
        table = fields.get("table", [])
        for x, row in enumerate(table):
            for card in dict.fromkeys(written.card.type for written in row):
                if x != (home := card.home_rows[ROW_OWNERS[x]]):
                    cause = (
                        f"{show(card.name)} is never placed in row {x}; its owner would put it in row {home}"
                    )
                    report.warn((*path, "table", x), cause)
        return WrittenPosition(
            minions=[_placed(written, x, y) for x, row in enumerate(table) for y, written in enumerate(row)],
            hands=[numbered(hand, f"p{n}.hand") for n, hand in enumerate(fields.get("hands", [[], []]), 1)],
            mana=fields.get("mana", [0, 0]),
            hero_health=fields.get("heroHealth", [HERO_HEALTH] * 2),
            hero_spent=fields.get("heroSpent", [False, False]),
            round=fields.get("round", 1),
            turn=fields.get("turn"),
        )


def _placed(written: WrittenCard, x: int, y: int) -> PlacedMinion:
    card, fields = written
    identified = card.with_id(f"p{ROW_OWNERS[x]}.table{x}.{y}")
    counters = {kind: count for kind, count in fields.get("counters", card.type.counters).items() if count}
    return PlacedMinion(identified, x, fields.get("frozen", False), fields.get("spent", False), counters)
