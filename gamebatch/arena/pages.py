"""The static pages of a tournament and of a balance report."""

from gamebatch.arena.balance import EARLY_DRAWS
from gamebatch.arena.matches import story
from gamebatch.arena.store import game_name
from gamebatch.arena.tables import Table, balance_tables, leaderboard_table
from gamebatch.documents.text import Json, plural
from gamebatch.viewer.html import document, text

_PLOT_WIDTH = 240
_MARGIN = 22


def leaderboard_page(leaderboard: dict[str, Json], sample: list[dict[str, Json]]) -> bytes:
    faults = [
        f"<li>{text(bot['name'])}: {text(_counts(bot['faults']))}</li>"
        for bot in leaderboard["bots"]
        if bot["faults"]
    ]
    replays = (
        f'<li><a href="replays/{game_name(game["game"])}.html">{text(story(game))}</a></li>'
        for game in sample
    )
    body = [
        f"<main><h1>Leaderboard</h1><p>{_summary(leaderboard)}",
        "Ratings are Bradley-Terry on the Elo scale.</p>",
        _table(leaderboard_table(leaderboard)),
        "<h2>Head to head</h2><p>Each row's score against each column, where a draw is half a win.</p>",
        _grid(leaderboard),
        f"<h2>Faults</h2><section><ul>{''.join(faults)}</ul></section>" if faults else "",
        f'<h2>Replays</h2><section><ol start="0">{"".join(replays)}</ol></section></main>',
    ]
    return document("Leaderboard", "\n".join(body))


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


def _grid(leaderboard: dict[str, Json]) -> str:
    names = [bot["name"] for bot in leaderboard["bots"]]
    scores = {(meeting["bot"], meeting["against"]): meeting["score"] for meeting in leaderboard["headToHead"]}

    def cell(score: Json) -> str:
        if score is None or score["value"] is None:
            return "<td></td>"
        colour = f"var(--{'good' if score['value'] > 0.5 else 'bad'}) {abs(score['value'] - 0.5) * 0.6:.0%}"
        figures = f"<b>{score['value']:.1%}</b><small>{score['low']:.1%} to {score['high']:.1%}</small>"
        return f'<td style="background: color-mix(in srgb, {colour}, transparent)">{figures}</td>'

    head = "".join(f"<th>{text(name)}</th>" for name in names)
    rows = (
        f"<tr><th>{text(name)}</th>{''.join(cell(scores.get((name, other))) for other in names)}</tr>"
        for name in names
    )
    return f'<section><table class="grid"><tr><td></td>{head}</tr>{"".join(rows)}</table></section>'
