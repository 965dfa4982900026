"""The static pages of a tournament and of a balance report."""

from gamebatch.arena.balance import EARLY_DRAWS
from gamebatch.arena.tables import Table, balance_tables
from gamebatch.documents.text import Json, plural
from gamebatch.viewer.html import document, text

_PLOT_WIDTH = 240
_MARGIN = 22


def balance_page(report: dict[str, Json]) -> bytes:
    body = [
        f"<main><h1>Balance</h1><p>{_summary(report)}",
        f"Played by {text(report['bot'])}; a draw is half a win.</p>",
        *map(_table, balance_tables(report)),
        "<p>Long games draw more cards, which can bias the difference. Being among the first "
        f"{EARLY_DRAWS} cards of a deck is pure chance, so that column has no such bias.</p></main>",
    ]
    return document("Balance", "\n".join(body))


def _counts(counts: dict[str, int]) -> str:
    return ", ".join(f"{name}: {count:,}" for name, count in counts.items())


def _summary(report: dict[str, Json]) -> str:
    ends = _counts(report["ends"])
    return text(f"{plural(report['games'], 'game')} ({ends}). Intervals are 95%, over pairs of games.")


def _table(table: Table) -> str:
    """A table whose last column plots each row's interval on one scale."""
    known = [estimate for estimate in table.estimates if estimate["value"] is not None]
    reach = (
        max((abs(estimate[end] - table.centre) for estimate in known for end in ("low", "high")), default=0)
        or 1
    )

    def at(value: float) -> str:
        return f"{_PLOT_WIDTH / 2 + (value - table.centre) / reach * (_PLOT_WIDTH / 2 - _MARGIN):.1f}"

    def plot(estimate: Json) -> str:
        marks = f'<path class="centre" d="M{at(table.centre)} 0v30"/>'
        if estimate["value"] is not None:
            low, high = at(estimate["low"]), at(estimate["high"])
            marks += f'<path d="M{low} 10v10m0-5H{high}m0-5v10"/>'
            marks += f'<circle cx="{at(estimate["value"])}" cy="15" r="4"/>'
        return f'<svg width="{_PLOT_WIDTH}" height="30" aria-hidden="true">{marks}</svg>'

    ticks = (table.centre - reach, table.centre, table.centre + reach)
    axis = "".join(f'<text x="{at(tick)}" y="20">{tick:{table.style}}</text>' for tick in ticks)
    head = "".join(f"<th>{text(column)}</th>" for column in table.columns)
    rows = (
        f"<tr>{''.join(f'<td>{text(cell)}</td>' for cell in row)}<td>{plot(estimate)}</td></tr>"
        for row, estimate in zip(table.rows, table.estimates, strict=True)
    )
    head += f'<th><svg width="{_PLOT_WIDTH}" height="30" aria-hidden="true">{axis}</svg></th>'
    return f"<h2>{text(table.title)}</h2><section><table><tr>{head}</tr>{''.join(rows)}</table></section>"
