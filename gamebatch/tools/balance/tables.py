"""A balance report as tables, and what its page shows."""

from gamebatch.documents.text import Json, printable
from gamebatch.figures import Table, interval_text
from gamebatch.tools.balance.effects import EARLY_DRAWS

_WIN_RATE = "Win rate, with its 95% interval"


def balance_tables(report: dict[str, Json]) -> list[Table]:
    of_sides = _deck_study(report) if "decks" in report else [*_seat_tables(report), *_card_tables(report)]
    return [*of_sides, _move_table(report), _length_table(report)]


def _seat_tables(report: dict[str, Json]) -> list[Table]:
    tables = []
    for players in (row["players"] for row in report["lengths"]):
        seats = [row for row in report["seats"] if row["players"] == players]
        rows = [
            [f"player {row['seat']}", interval_text(row["winRate"], ".1%"), f"{row['deals']:,}"]
            for row in seats
        ]
        columns = (f"{players} players", "win rate (95%)", "games")
        rates = [row["winRate"] for row in seats]
        tables.append(Table(columns[0], columns, rows, rates, 1 / players, ".0%", _WIN_RATE, (0, 1)))
    return tables


def _card_tables(report: dict[str, Json]) -> list[Table]:
    cards = report["cards"]
    rows = [
        [
            printable(card["name"]),
            *(interval_text(card[key], "+.0%") for key in ("dealt", "chosen")),
            f"{card['times']:,}",
        ]
        for card in cards
    ]
    columns = ("card", "if dealt (95%)", "if played (95%)", "plays")
    dealt = [card["dealt"] for card in cards]
    return [Table("Cards", columns, rows, dealt, 0, "+.0%", "Change in win rate, if dealt")] if cards else []


def _move_table(report: dict[str, Json]) -> Table:
    moves = report["moves"]
    rows = [
        [printable(move["name"]), interval_text(move["chosen"], "+.0%"), f"{move['times']:,}"]
        for move in moves
    ]
    chosen = [move["chosen"] for move in moves]
    return Table("Moves", ("move", "if chosen (95%)", "times"), rows, chosen, 0, "+.0%", "Change in win rate")


def _length_table(report: dict[str, Json]) -> Table:
    counts = ("shortest", "median", "longest", "draws", "shared")
    lengths = [row for row in report["lengths"] if row["games"]]
    rows = [
        [
            f"{row['players']} players",
            interval_text(row["moves"], ",.1f"),
            *(f"{row[key]:,}" for key in counts),
        ]
        for row in lengths
    ]
    columns = ("games of", "moves (95%)", *counts[:-1], "shared wins")
    return Table("Length", columns, rows, [row["moves"] for row in lengths], 0, ",.0f", "Moves in a game")


def _deck_study(report: dict[str, Json]) -> list[Table]:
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
            _WIN_RATE,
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
    cards, key = report["cards"], "difference" if "decks" in report else "dealt"
    effects = [(card["name"], card[key]) for card in cards]
    values: dict[str, object] = {
        "tables": {table.title: table for table in balance_tables(report)},
        "strong": [(name, effect["value"]) for name, effect in effects if effect["low"] > 0],
        "weak": [(name, effect["value"]) for name, effect in reversed(effects) if effect["high"] < 0],
        "unmeasured": [name for name, effect in effects if effect["value"] is None],
    }
    if "decks" in report:
        return values | {"deck_tables": deck_tables(report), "early_draws": EARLY_DRAWS}
    played = sorted(cards, key=lambda card: -card["chosen"]["low"])
    rows = [[printable(card["name"]), interval_text(card["chosen"], "+.0%")] for card in played]
    columns, chosen = ("card", "if played (95%)"), [card["chosen"] for card in played]
    return values | {
        "played": Table("Played", columns, rows, chosen, 0, "+.0%", "Change in win rate, if played")
    }
