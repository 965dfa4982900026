"""What a reader must know before trusting a balance report, and what to do about it."""

from collections.abc import Iterator

from gamebatch.documents.text import Json, plural
from gamebatch.tools.balance.tally import unit_of

# A win rate this many times an even share is lopsided, if its interval also leaves out that share.
_LOPSIDED_HIGH = 1.4
_LOPSIDED_LOW = 0.6
_MANY_UNFINISHED = 0.25
_FEW_DEALS = 50

_FAULT_ADVICE = {
    "late": "Raise --move-time, or make the bot faster.",
    "illegal": "Make the bot answer with one of the moves that it is given.",
    "crash": "Fix the crash: the terminal shows its stack trace, and --bot-output all that the bot prints.",
    "memory": "Raise --memory, or make the bot use less.",
    "no-start": "Raise --start-time, or run again with --bot-output to see why the bot did not start.",
}
_LOPSIDED = {
    "decks": ("the deck {}", "Even out the decks, or give both players the same deck to measure its cards."),
    "heroes": (
        "the hero {}",
        "Change that hero's mana, or leave it out: the heroes come from the scenario's games, "
        "and all of them play if it has none.",
    ),
    "seats": (
        "the {} seat",
        "Look for a quick way to win, or make up for the order of play, as with a bonus.",
    ),
}


def warnings_for(report: dict[str, Json]) -> list[dict[str, str]]:
    """Each warning has a `kind` for programs, and a `message` and `advice` for people."""
    found = (*_faults(report), *_lopsided(report), *_thin_evidence(report))
    return [{"kind": kind, "message": message, "advice": advice} for kind, message, advice in found]


def _counted(count: int, unit: str) -> str:
    return f"{plural(count, 'pair')} of games" if unit == "pair" else plural(count, "game")


def _faults(report: dict[str, Json]) -> Iterator[tuple[str, str, str]]:
    def advice(*causes: str) -> str:
        return " ".join(_FAULT_ADVICE[cause] for cause in causes if cause in report["faults"])

    unit = unit_of(report)
    if left_out := report[f"{unit}sLeftOut"]:
        forfeits = report["ends"].get("forfeit", 0) + report["ends"].get("void", 0)
        # With more than two players, a game that has a forfeit still gets another end.
        forfeits = max(forfeits, left_out)
        message = (
            f"The bot forfeited {plural(forfeits, 'game')}, so {left_out:,} of "
            f"{_counted(left_out + report[f'{unit}s'], unit)} {'is' if left_out == 1 else 'are'} "
            "left out. If certain cards make it fail, the figures are biased."
        )
        yield "pairs-left-out", message, advice(*_FAULT_ADVICE)
    if lost := report["lostTurns"]:
        causes = " or ".join(cause for cause in ("late", "illegal") if cause in report["faults"])
        message = (
            f"The bot lost {plural(lost, 'turn')} to {causes} answers in the games that are counted. "
            "The figures include that weaker play."
        )
        yield "lost-turns", message, advice("late", "illegal")


def _lopsided(report: dict[str, Json]) -> Iterator[tuple[str, str, str]]:
    for group, (subject, advice) in _LOPSIDED.items():
        rates = [
            (subject.format(row["name"]), row["winRate"], 1 / row.get("players", 2))
            for row in report.get(group, ())
            if row["winRate"]["value"] is not None
        ]
        strong = [
            (n, rate)
            for n, rate, even in rates
            if rate["value"] >= _LOPSIDED_HIGH * even and rate["low"] > even
        ]
        weak = [
            (n, rate)
            for n, rate, even in rates
            if rate["value"] <= _LOPSIDED_LOW * even and rate["high"] < even
        ]
        # Where one side dominates, the others' losses are the same news.
        if outliers := strong or weak:
            wins = " and ".join(f"{name} wins {rate['value']:.0%}" for name, rate in outliers)
            message = (
                f"The {'game' if group == 'seats' else 'pool'} is lopsided: {wins} of its games. "
                "Cards matter less in one-sided games, so their effects come out smaller."
            )
            yield "lopsided", message, advice


def _thin_evidence(report: dict[str, Json]) -> Iterator[tuple[str, str, str]]:
    unfinished = report["ends"].get("round-limit", 0) + report["ends"].get("move-limit", 0)
    if unfinished and unfinished >= _MANY_UNFINISHED * report["games"]:
        message = (
            f"{unfinished:,} of {plural(report['games'], 'game')} reached the round or move limit. "
            "They count as draws, which pulls every figure towards even."
        )
        yield "unfinished", message, "Raise --rounds, or use decks and a --bot that can finish a game."
    unit = unit_of(report)
    if (count := report[f"{unit}s"]) < _FEW_DEALS:
        message = f"The figures rest on only {_counted(count, unit)}, so they are rough."
        yield "few-games", message, "Raise --games: four times the games halves each interval."
