"""A balance report as tables, and what its page shows."""

from gamebatch.documents.text import Json, printable
from gamebatch.figures import Table, interval_text
from gamebatch.games.gwentstone.bots.balance.card_effects import EARLY_DRAWS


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


def page_values(report: dict[str, Json]) -> dict[str, object]:
    """What the page's template is filled with."""
    cards = report["cards"]
    return {
        "report": report,
        "tables": {table.title: table for table in balance_tables(report)},
        "deck_tables": deck_tables(report),
        "strong": [card for card in cards if card["difference"]["low"] > 0],
        "weak": [card for card in reversed(cards) if card["difference"]["high"] < 0],
        "unmeasured": [card for card in cards if card["difference"]["value"] is None],
        "early_draws": EARLY_DRAWS,
    }
