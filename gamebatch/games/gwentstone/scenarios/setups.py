"""The shape of a "setup": a position that a scenario writes out."""

from typing import Any

from gamebatch.documents.records import Field, Record
from gamebatch.documents.report import Report
from gamebatch.documents.shapes import BOOLEAN, COUNT, PLAYER, Integer, ListOf, MapOf, Name, Shape
from gamebatch.documents.text import Json, JsonPath, show
from gamebatch.games.gwentstone.cards.kinds import HELD_KINDS
from gamebatch.games.gwentstone.engine.opening import PlacedMinion, WrittenPosition
from gamebatch.games.gwentstone.engine.rules import ROWS
from gamebatch.games.gwentstone.engine.ruleset import Ruleset
from gamebatch.games.gwentstone.engine.state import ROW_OWNERS
from gamebatch.games.gwentstone.scenarios import rich_setup
from gamebatch.games.gwentstone.scenarios.card_shapes import (
    REPEATED,
    CardList,
    CardShape,
    EditionEvidence,
    WrittenCard,
    numbered,
)

SETUP_KEYS = ("table", "hands", "mana", "heroHealth", "heroSpent", "round", "turn")
RICH_SETUP_KEYS = ("graveyards", "secrets", "playerEffects", "rowEffects")


def _each_player(shape: Shape[Any], what: str) -> Field:
    return Field(ListOf(shape, 2, 2), f"{what}: player one's, then player two's.")


class SetupShape(Shape[WrittenPosition]):
    def __init__(self, ruleset: Ruleset, evidence: EditionEvidence) -> None:
        settings = ruleset.settings
        self.hero_health = settings.hero_health
        mana = COUNT if settings.max_mana is None else Integer(0, settings.max_mana)
        status = {
            "frozen": Field(BOOLEAN, "The minion cannot act until its owner's turn has ended."),
            "spent": Field(BOOLEAN, "The minion has already acted this turn."),
            "counters": Field(
                MapOf(Name("counter", ruleset.counters), COUNT),
                "Its counters, in place of those it starts with.",
            ),
        }
        self.ruleset = ruleset
        rich_fields = {}
        if ruleset.is_rich:
            status |= rich_setup.minion_fields(ruleset)
            rich_fields = rich_setup.position_fields(ruleset, evidence)
        minion = CardShape(ruleset, evidence, ("minion",), "on the table", REPEATED | status)
        held = CardShape(ruleset, evidence, HELD_KINDS, "in a hand")
        rows = "Four rows: player two's back and front, then player one's front and back."
        self.record = Record(
            {
                "table": Field(ListOf(CardList(minion, most=ruleset.settings.row_size), ROWS, ROWS), rows),
                "hands": _each_player(CardList(held, most=settings.hand_limit), "The hands"),
                "mana": _each_player(mana, "The mana"),
                "heroHealth": _each_player(Integer(1), "The heroes' health"),
                "heroSpent": _each_player(BOOLEAN, "Whether the heroes have acted this turn"),
                "round": Field(Integer(1), "The round under way."),
                "turn": Field(PLAYER, "Whose turn it is. Default: the starting player's."),
                **rich_fields,
            },
            misplaced=dict.fromkeys(RICH_SETUP_KEYS, 'in a game with a pack that uses it, such as "arcana"'),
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
        position = WrittenPosition(
            minions=[_placed(written, x, y) for x, row in enumerate(table) for y, written in enumerate(row)],
            hands=[numbered(hand, f"p{n}.hand") for n, hand in enumerate(fields.get("hands", [[], []]), 1)],
            mana=fields.get("mana", [0, 0]),
            hero_health=fields.get("heroHealth", [self.hero_health] * 2),
            hero_spent=fields.get("heroSpent", [False, False]),
            round=fields.get("round", 1),
            turn=fields.get("turn"),
        )
        if not self.ruleset.is_rich:
            return position
        return rich_setup.completed(position, fields, self.ruleset, path, report)


def _placed(written: WrittenCard, x: int, y: int) -> PlacedMinion:
    card, fields = written
    identified = card.with_id(f"p{ROW_OWNERS[x]}.table{x}.{y}")
    counters = {kind: count for kind, count in fields.get("counters", card.type.counters).items() if count}
    return PlacedMinion(identified, x, fields.get("frozen", False), fields.get("spent", False), counters)
