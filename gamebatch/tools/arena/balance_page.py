"""The static page of a balance report."""

from gamebatch.documents.text import Json
from gamebatch.tools.arena.card_effects import EARLY_DRAWS
from gamebatch.tools.arena.tables import balance_tables, deck_tables
from gamebatch.tools.viewer.html import render


def balance_page(report: dict[str, Json], scenario: str, seed: int, rounds: int) -> bytes:
    cards = report["cards"]
    return render(
        "balance.html",
        "Balance",
        report=report,
        scenario=scenario,
        seed=seed,
        rounds=rounds,
        tables={table.title: table for table in balance_tables(report)},
        deck_tables=deck_tables(report),
        strong=[card for card in cards if card["difference"]["low"] > 0],
        weak=[card for card in reversed(cards) if card["difference"]["high"] < 0],
        unmeasured=[card for card in cards if card["difference"]["value"] is None],
        early_draws=EARLY_DRAWS,
    )
