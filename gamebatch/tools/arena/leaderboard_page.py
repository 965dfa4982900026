"""A tournament's index.html: the ratings, what went wrong and where, and links to the replays."""

from itertools import combinations
from typing import NamedTuple

from gamebatch.documents.text import Json
from gamebatch.tools.arena.highlights import FIRST_GAMES, Highlights
from gamebatch.tools.arena.records import CAUSES, PENALTIES, ending, has_place
from gamebatch.tools.arena.replays import Replays
from gamebatch.tools.arena.seats import MOST_LATE_IN_A_ROW
from gamebatch.tools.arena.settings import Settings
from gamebatch.tools.arena.standings import leaderboard_table
from gamebatch.tools.viewer.html import render


class _Fault(NamedTuple):
    game: int
    against: str
    # The fault as its game's record has it, if that says where it happened.
    place: dict[str, Json] | None
    link: str | None
    last_words: str


class _Error(NamedTuple):
    detail: str
    total: int
    faults: list[_Fault]


class _Problem(NamedTuple):
    bot: str
    cause: str
    total: int
    errors: list[_Error]


class _Game(NamedTuple):
    number: int
    bots: list[str]
    ending: str
    faults: int
    link: str


def leaderboard_page(
    leaderboard: dict[str, Json],
    settings: Settings,
    highlights: Highlights,
    replays: Replays,
    notes: list[str],
    schedule: str,
    strikes: int | None,
) -> bytes:
    games = [
        _Game(number, record["bots"], ending(record), len(record["faults"]), link)
        for number, record in highlights.games.items()
        if (link := replays.link(number))
    ]
    first_replays: dict[tuple[str, str], str] = {}
    for game in games:
        for pair in combinations(game.bots, 2):
            first_replays.setdefault(pair, game.link)
    return render(
        "leaderboard.html",
        "Leaderboard",
        leaderboard=leaderboard,
        settings=settings,
        notes=notes,
        schedule=schedule,
        ratings=leaderboard_table(leaderboard),
        scores={(row["bot"], row["against"]): row["score"] for row in leaderboard["headToHead"]},
        problems=_problems(highlights, replays),
        games=games,
        lost_replays=len(highlights.games) - len(games),
        first_replays=first_replays,
        causes=CAUSES,
        penalties=PENALTIES,
        strikes=strikes,
        most_late=MOST_LATE_IN_A_ROW,
        first_games=FIRST_GAMES,
    )


def _problems(highlights: Highlights, replays: Replays) -> list[_Problem]:
    """Each bot's faults by cause, with the gravest causes first."""

    def listed(game: int, index: int) -> _Fault:
        record = highlights.games[game]
        fault = record["faults"][index]
        against = ", ".join(name for name in record["bots"] if name != fault["bot"])
        place = fault if has_place(fault) else None
        link = replays.link(game)
        if link and place:
            link += f"#game=0&step={place['step']}"
        return _Fault(game, against, place, link, replays.last_words(game, index))

    problems = []
    for (bot, cause), group in highlights.faults.items():
        errors = [
            _Error(detail, error.count, [listed(game, index) for game, index in error.listed])
            for detail, error in group.errors.items()
        ]
        problems.append(_Problem(bot, cause, group.count, errors))
    return sorted(problems, key=lambda problem: (list(CAUSES).index(problem.cause), problem.bot))
