"""The win rate of the side that has a changed card, for several changes that play the same deals."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

from gamebatch.documents.text import Json, printable
from gamebatch.figures import Estimate, Table, interval_text
from gamebatch.tools.balance.tally import GameRecord, Tally, seat_score
from gamebatch.tools.balance.warnings import warnings_for
from gamebatch.tools.balance.win_rates import WinRate


class WhatIf:
    """Takes the games in order, in constant memory. The changes are those of `Contest.with_changes`."""

    def __init__(self, changes: Sequence[Any]) -> None:
        self._changes = changes
        self._tally = Tally()
        self._rates = [WinRate() for _ in changes]
        # A difference runs from -1 to 1. It is kept as a score from 0 to 1, to share a win rate's interval.
        self._differences = [WinRate() for _ in changes]

    def add(self, pairs: Sequence[Sequence[GameRecord]]) -> None:
        """One deal's pair of games for each change. The changed side sits first, and then second."""
        if not self._tally.count([game for pair in pairs for game in pair]):
            return
        scores = [fmean([seat_score(first, 0), seat_score(second, 1)]) for first, second in pairs]
        for score, rate, difference in zip(scores, self._rates, self._differences, strict=True):
            rate.add(score)
            difference.add((score - scores[0] + 1) / 2)

    def report(self, bot: str) -> dict[str, Json]:
        rows = [
            {
                "label": change.label(),
                "stat": change.stat,
                "value": change.value,
                "swap": change.swap,
                "winRate": rate.estimate().to_json(),
                "difference": _signed(difference.estimate()).to_json() if index else None,
            }
            for index, (change, rate, difference) in enumerate(
                zip(self._changes, self._rates, self._differences, strict=True)
            )
        ]
        report = self._tally.heading(bot) | {"whatIf": {"card": self._changes[0].card, "changes": rows}}
        return report | {"warnings": warnings_for(report)}


def _signed(estimate: Estimate) -> Estimate:
    value, low, high = estimate
    return Estimate(None if value is None else 2 * value - 1, 2 * low - 1, 2 * high - 1)


def whose_win_rate(report: dict[str, Json]) -> str:
    card = printable(report["whatIf"]["card"])
    return f"Win rate of the side whose {card} is changed, against an unchanged opponent."


def what_if_table(report: dict[str, Json]) -> Table:
    """Each change's win rate, and its difference from the unchanged card."""
    rows = report["whatIf"]["changes"]
    cells = [
        [
            printable(row["label"]),
            interval_text(row["winRate"], ".1%"),
            interval_text(row["difference"], "+.1%") if row["difference"] else "-",
        ]
        for row in rows
    ]
    columns = (printable(report["whatIf"]["card"]), "win rate (95%)", "difference (95%)")
    rates = [row["winRate"] for row in rows]
    return Table("Win rate", columns, cells, rates, 0.5, ".0%", "Win rate, with its 95% interval")


def difference_table(report: dict[str, Json]) -> Table:
    table = what_if_table(report)
    return Table(
        "Difference",
        (table.columns[0], table.columns[2]),
        [[label, difference] for label, _, difference in table.rows[1:]],
        [row["difference"] for row in report["whatIf"]["changes"][1:]],
        0,
        "+.0%",
        "Change in win rate",
    )
