import os
from collections.abc import Callable, Iterator
from contextlib import closing
from typing import Any

import click

from gamebatch.cli.arena_options import check_games, code_references, match_options, print_table, watch_games
from gamebatch.cli.console import emit, say, warn
from gamebatch.cli.options import game_options
from gamebatch.cli.running import load_and_warn
from gamebatch.cli.stale_reports import Reporting
from gamebatch.documents.document import indented
from gamebatch.documents.errors import file_error
from gamebatch.documents.text import Json, printable
from gamebatch.kit import Options
from gamebatch.kit.contest import Contest, first_state
from gamebatch.replay.rules import find_game, reference_to
from gamebatch.system.files import check_target, make_folder, write_file
from gamebatch.tools.arena import scheduling
from gamebatch.tools.arena.entrants import caveats, entrants
from gamebatch.tools.arena.external import Limits
from gamebatch.tools.arena.matches import Fixture, Played, players_in_a_game
from gamebatch.tools.arena.scheduling import Workers
from gamebatch.tools.balance.report import Balance
from gamebatch.tools.balance.tables import balance_tables, page_values
from gamebatch.tools.balance.tally import unit_of
from gamebatch.tools.balance.what_if import (
    WhatIf,
    difference_table,
    what_if_table,
    whose_win_rate,
)
from gamebatch.tools.viewer.html import render

# Each change plays this many games before the next takes its turn, so that memory stays bounded.
_GAMES_AT_A_TIME = 2000


def _report_paths(folder: str | None) -> list[str]:
    return [os.path.join(folder, f"balance.{kind}") for kind in ("json", "html")] if folder else []


def _set_aside(folder: str | None, scenario: object) -> None:
    """An earlier report must not pass for this run's, if this one fails."""
    for path in filter(os.path.isfile, _report_paths(folder)):
        if not isinstance(scenario, str) or os.path.realpath(scenario) != os.path.realpath(path):
            stem, suffix = os.path.splitext(path)
            os.replace(path, f"{stem}.previous{suffix}")


@click.command(
    cls=Reporting, on_usage_error=lambda given, _: _set_aside(given.get("folder"), given.get("file"))
)
@click.argument("file", required=False)
@click.option(
    "--bot", metavar="BOT", help="Who plays every seat. Default: greedy in GwentStone, or else random."
)
@click.option(
    "--players", type=click.IntRange(2), metavar="N", help="Only this number of players. Default: each."
)
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of tables.")
@click.option("--out", "folder", metavar="DIR", help="Also write balance.json and balance.html, with plots.")
@click.option(
    "--vary", multiple=True, metavar="CARD.STAT=RANGE", help='Try other values, as in "Goliath.mana=1..6".'
)
@click.option(
    "--swap", multiple=True, metavar="CARD=OTHER", help="Try another card in its place. Repeatable."
)
@match_options(1000, "How many games to play, for each number of players or each change.", in_pairs=False)
@game_options
def command(
    file: str | None,
    bot: str | None,
    players: int | None,
    as_json: bool,
    folder: str | None,
    vary: tuple[str, ...],
    swap: tuple[str, ...],
    games: int,
    seed: int,
    rounds: int,
    workers: Workers,
    limits: Limits,
    options: Options,
) -> None:
    """Measure how fair a game is, and how strong its cards are.

    A FILE gives the decks or the set-ups to deal from.
    With --vary or --swap, measure what a change to a card would do.
    """
    _set_aside(folder, file)
    game = find_game(options.rules)
    contest = game.contest()
    contest = (
        contest.with_decks(lambda: load_and_warn(file, options)) if file else contest.with_options(options)
    )
    decks = None
    if measuring := contest.measuring_decks():
        contest, decks = measuring
        check_games(games, 2)
    changes = contest.with_changes(vary, swap) if vary or swap else []
    fewest = players_in_a_game(contest, players)
    counts = [fewest] if players else [count for count in contest.player_counts() if count >= fewest]
    for count in counts:
        first_state(contest, count)
    paths = _report_paths(folder)
    for path in paths:
        check_target(path)
    bot = bot or contest.balance_bot
    fixture = Fixture(
        entrants([bot] * max(counts), contest),
        reference_to(game),
        contest.settings(),
        seed,
        rounds,
        limits,
        code=code_references(options),
    )
    for caveat in caveats(fixture.entrants[:1], contest):
        warn(printable(f"note: {caveat}"))
    if folder:
        make_folder(folder)
    if changes:
        report = _what_if(fixture, changes, games, workers)
    else:
        report = _balance(
            fixture, Balance(counts, contest.measured_cards, decks), counts, bool(decks), games, workers
        )
    if not report[f"{unit_of(report)}s"]:
        games_of_a_deal = "pair of games" if decks else "game"
        raise file_error(bot, f"the bot forfeited in every {games_of_a_deal}, so there is nothing to report")
    if as_json:
        emit(indented(report))
    elif changes:
        say(whose_win_rate(report))
        print_table(what_if_table(report))
    else:
        for table in balance_tables(report):
            print_table(table)
            say()
    if bot == "random":
        warn("note: random moves show the luck in a game. For play that tries to win, give a slower --bot")
    # Last, so that they are still on the screen after long tables.
    for warning in report["warnings"]:
        warn(printable(f"warning: {warning['message']} {warning['advice']}"))
    if paths:
        write_file(paths[0], indented(report))
        write_file(paths[1], _page(report, game=game.name, scenario=file, seed=seed, rounds=rounds))
        warn(f"wrote {printable(paths[1])}")


def _page(report: dict[str, Json], **run: object) -> bytes:
    run |= {"report": report, "unit": unit_of(report)}
    if "whatIf" not in report:
        template = "balance/decks.html" if "decks" in report else "balance/game.html"
        return render(template, "Balance", **run, **page_values(report))
    tables = {"rates": what_if_table(report), "differences": difference_table(report)}
    return render("balance/what_if.html", "Balance", **run, **tables, whose=whose_win_rate(report))


def _balance(
    fixture: Fixture, balance: Balance, counts: list[int], in_pairs: bool, games: int, workers: Workers
) -> dict[str, Json]:
    with watch_games(games * len(counts)) as tell:
        for players in counts:
            seated = fixture._replace(
                entrants=fixture.entrants[:players], players=players, counts_choices=True
            )
            # A deal has a game for each seat. With one bot in all of them, only decks make those differ.
            numbers = range(games) if in_pairs else range(0, games * players, players)
            records = _records(seated, numbers, workers, tell)
            for record in records:
                balance.add([record, next(records)] if in_pairs else [record])
    return balance.report(fixture.entrants[0].name)


def _what_if(
    fixture: Fixture, changes: list[tuple[Any, Contest[Any, Any]]], games: int, workers: Workers
) -> dict[str, Json]:
    fixtures = [fixture._replace(settings=contest.settings()) for _, contest in changes]
    what_if = WhatIf([change for change, _ in changes])
    with watch_games(games * len(changes)) as tell:
        for start in range(0, games, _GAMES_AT_A_TIME):
            numbers = range(start, min(games, start + _GAMES_AT_A_TIME))
            runs = [list(_records(each, numbers, workers, tell)) for each in fixtures]
            for first in range(0, len(numbers), 2):
                what_if.add([records[first : first + 2] for records in runs])
    return what_if.report(fixture.entrants[0].name)


def _records(
    fixture: Fixture, numbers: range, workers: Workers, tell: Callable[[Played], None]
) -> Iterator[dict[str, Json]]:
    with closing(scheduling.play(fixture, numbers, workers)) as results:
        for played in results:
            tell(played)
            if played.record["end"] == "void":
                raise file_error(fixture.entrants[0].name, "the bot did not start")
            yield played.record
