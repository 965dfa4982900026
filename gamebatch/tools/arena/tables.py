"""The leaderboard and the balance report as tables, which both the terminal and the pages show."""

import math
from typing import NamedTuple

from gamebatch.documents.text import Json, printable
from gamebatch.tools.arena.card_effects import EARLY_DRAWS
from gamebatch.tools.arena.standings import COUNTS
from gamebatch.tools.arena.statistics import AVERAGE_RATING

# The gaps between an axis's ticks, within each power of ten.
_ROUND_STEPS = (1, 2, 5, 10)
_MOST_STEPS = 5


class Axis(NamedTuple):
    """A plot's scale, as evenly spaced ticks from its left end to its right."""

    ticks: list[float]

    def at(self, value: float) -> str:
        """How far along the axis a value lies, as a CSS percentage."""
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return f"{min(1, max(0, share)):.1%}"


class Table(NamedTuple):
    title: str
    columns: tuple[str, ...]
    rows: list[list[str]]
    # For the plot: each row's estimate, and the value that means no difference.
    # An end of an interval is None where it is open.
    estimates: list[Json]
    centre: float
    style: str
    # What the plot's axis measures.
    label: str = ""
    # Values that the axis must reach, so that related plots share a scale.
    span: tuple[float, ...] = ()

    def axis(self) -> Axis:
        """Round ticks that span the centre and every estimate."""
        known = [estimate for estimate in self.estimates if estimate["value"] is not None]
        values = [estimate[key] for estimate in known for key in ("low", "value", "high")]
        values = [self.centre, *self.span, *(value for value in values if value is not None)]
        low, high = min(values), max(values)
        # A tick's label has no decimals, so ticks are at least 1, or 1%, apart.
        least = max((high - low) / _MOST_STEPS, 0.01 if self.style.endswith("%") else 1)
        power = 10 ** math.floor(math.log10(least))
        step = next(size * power for size in _ROUND_STEPS if size * power >= least)
        first = math.floor(round(low / step, 6))
        last = max(math.ceil(round(high / step, 6)), first + 1)
        return Axis([index * step for index in range(first, last + 1)])


def interval_text(estimate: Json, style: str) -> str:
    value, low, high = estimate["value"], estimate["low"], estimate["high"]
    if value is None:
        return "no data"
    if low is None and high is None:
        return f"{value:{style}} (no bounds)"
    if low is None:
        return f"{value:{style}} (at most {high:{style}})"
    if high is None:
        return f"{value:{style}} (at least {low:{style}})"
    return f"{value:{style}} ({low:{style}} to {high:{style}})"


def leaderboard_table(leaderboard: dict[str, Json]) -> Table:
    bots = leaderboard["bots"]
    estimates = [bot["rating"] | {bot["openEnd"]: None} if bot["openEnd"] else bot["rating"] for bot in bots]
    rows = [
        [printable(bot["name"]), interval_text(estimate, ".0f"), *(f"{bot[count]:,}" for count in COUNTS)]
        for bot, estimate in zip(bots, estimates, strict=True)
    ]
    return Table(
        "Ratings",
        ("bot", "rating (95%)", *COUNTS),
        rows,
        estimates,
        AVERAGE_RATING,
        ".0f",
        "Rating, with its 95% interval",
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
            "Win rate, with its 95% interval",
            (0, 1),
        )
        for group, noun in (("decks", "deck"), ("heroes", "hero"), ("seats", "seat"))
    ]
    cards = [
        ([printable(card["name"]), rate(card["drawn"]), rate(card["notDrawn"])], card)
        for card in report["cards"]
    ]
    return [*tables, _card_table("Cards", ("card", "drawn", "not drawn"), cards)]


def deck_tables(report: dict[str, Json]) -> list[Table]:
    """For each deck, its cards' effects in that deck alone."""
    cards: dict[str, list[tuple[list[str], Json]]] = {deck["name"]: [] for deck in report["decks"]}
    for card in report["cards"]:
        for effects in card["byDeck"]:
            cards[effects["deck"]].append(([printable(card["name"]), f"{effects['copies']:,}"], effects))
    for rows in cards.values():
        rows.sort(key=lambda row: -row[1]["difference"]["low"])
    return [_card_table(printable(deck), ("card", "copies"), rows) for deck, rows in cards.items()]


def _card_table(title: str, columns: tuple[str, ...], cards: list[tuple[list[str], Json]]) -> Table:
    """Each card comes as its first cells and its effects, which fill the last two columns."""
    rows = [
        [*cells, *(interval_text(effects[key], "+.0%") for key in ("difference", "earlyDifference"))]
        for cells, effects in cards
    ]
    return Table(
        title,
        (*columns, "difference (95%)", f"if in the first {EARLY_DRAWS}"),
        rows,
        [effects["difference"] for _, effects in cards],
        0,
        "+.0%",
        "Change in win rate, per draw",
    )
