"""The leaderboard and the balance report as tables, which both the terminal and the pages show."""

from typing import NamedTuple

from gamebatch.arena.balance import EARLY_DRAWS
from gamebatch.arena.standings import COUNTS
from gamebatch.arena.statistics import AVERAGE_RATING
from gamebatch.documents.text import Json, printable


class Table(NamedTuple):
    title: str
    columns: tuple[str, ...]
    rows: list[list[str]]
    # For the plot: each row's estimate, and the value that means no difference.
    estimates: list[Json]
    centre: float
    style: str


def interval_text(estimate: Json, style: str) -> str:
    if estimate["value"] is None:
        return "no data"
    return f"{estimate['value']:{style}} ({estimate['low']:{style}} to {estimate['high']:{style}})"


def leaderboard_table(leaderboard: dict[str, Json]) -> Table:
    rows = [
        [
            printable(bot["name"]),
            interval_text(bot["rating"], ".0f"),
            *(f"{bot[count]:,}" for count in COUNTS),
        ]
        for bot in leaderboard["bots"]
    ]
    return Table(
        "Ratings",
        ("bot", "rating (95%)", *COUNTS),
        rows,
        [bot["rating"] for bot in leaderboard["bots"]],
        AVERAGE_RATING,
        ".0f",
    )


def balance_tables(report: dict[str, Json]) -> list[Table]:
    def rate(value: float | None) -> str:
        return "no data" if value is None else f"{value:.1%}"

    tables = [
        Table(
            group.capitalize(),
            (noun, "win rate (95%)", "pairs"),
            [
                [printable(row["name"]), interval_text(row["winRate"], ".1%"), f"{row['pairs']:,}"]
                for row in report[group]
            ],
            [row["winRate"] for row in report[group]],
            0.5,
            ".0%",
        )
        for group, noun in (("decks", "deck"), ("heroes", "hero"), ("seats", "seat"))
    ]
    rows = [
        [printable(card["name"]), rate(card["drawn"]), rate(card["notDrawn"])]
        + [interval_text(card[key], "+.0%") for key in ("difference", "earlyDifference")]
        for card in report["cards"]
    ]
    columns = ("card", "drawn", "not drawn", "difference (95%)", f"if in the first {EARLY_DRAWS}")
    return [
        *tables,
        Table("Cards", columns, rows, [card["difference"] for card in report["cards"]], 0, "+.0%"),
    ]
