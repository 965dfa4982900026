import os
from collections.abc import Callable, Iterator
from contextlib import closing

import click

from gamebatch.cli.arena_options import code_references, match_options, print_table, watch_games
from gamebatch.cli.console import emit, say, warn
from gamebatch.cli.options import game_options
from gamebatch.cli.running import load_and_warn
from gamebatch.cli.stale_reports import Reporting
from gamebatch.documents.document import indented
from gamebatch.documents.errors import file_error
from gamebatch.documents.text import Json, printable
from gamebatch.games.gwentstone.bots.balance.report import Balance
from gamebatch.games.gwentstone.bots.balance.tables import balance_tables, page_values
from gamebatch.games.gwentstone.bots.balance.what_if import (
    WhatIf,
    difference_table,
    what_if_table,
    whose_win_rate,
)
from gamebatch.games.gwentstone.bots.changes import Change, read_changes
from gamebatch.games.gwentstone.bots.contest import GwentStoneContest, dealing_from
from gamebatch.games.gwentstone.bots.deals import Pool, pool_of
from gamebatch.games.gwentstone.rules import GwentStone
from gamebatch.kit import Options
from gamebatch.kit.parts import missing_part
from gamebatch.replay.rules import find_game, reference_to
from gamebatch.system.files import check_target, make_folder, write_file
from gamebatch.tools.arena import scheduling
from gamebatch.tools.arena.entrants import entrants
from gamebatch.tools.arena.external import Limits
from gamebatch.tools.arena.matches import Fixture, Played
from gamebatch.tools.arena.scheduling import Workers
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
@click.argument("file")
@click.option("--bot", default="greedy", show_default=True, metavar="BOT", help="Who plays both sides.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of tables.")
@click.option("--out", "folder", metavar="DIR", help="Also write balance.json and balance.html, with plots.")
@click.option(
    "--vary", multiple=True, metavar="CARD.STAT=RANGE", help='Try other values, as in "Goliath.mana=1..6".'
)
@click.option(
    "--swap", multiple=True, metavar="CARD=OTHER", help="Try another card in its place. Repeatable."
)
@match_options(1000, "How many games to play, for each change that is tried.")
@game_options
def command(
    file: str,
    bot: str,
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
    """Measure how strong a scenario's decks, heroes and cards are.

    With --vary or --swap, measure what a change to a card would do.
    """
    _set_aside(folder, file)
    game = find_game(options.rules)
    if not isinstance(game, GwentStone):
        raise missing_part("decks and heroes, as GwentStone has", f"{game.name} has none")
    pool = pool_of(load_and_warn(file, options))
    changes = read_changes(vary, swap, pool) if vary or swap else []
    contest = dealing_from(game, pool)
    contest.measures_decks = True
    paths = _report_paths(folder)
    for path in paths:
        check_target(path)
    fixture = Fixture(
        entrants([bot, bot], contest),
        reference_to(game),
        contest.settings(),
        seed,
        rounds,
        limits,
        code=code_references(options),
    )
    if folder:
        make_folder(folder)
    if changes:
        report = _what_if(fixture, contest, changes, games, workers)
    else:
        report = _balance(fixture, pool, games, workers)
    if not report["pairs"]:
        raise file_error(bot, "the bot forfeited in every pair of games, so there is nothing to report")
    if as_json:
        emit(indented(report))
    elif changes:
        say(whose_win_rate(report))
        print_table(what_if_table(report))
    else:
        for table in balance_tables(report):
            print_table(table)
            say()
    # Last, so that they are still on the screen after long tables.
    for warning in report["warnings"]:
        warn(printable(f"warning: {warning['message']} {warning['advice']}"))
    if paths:
        write_file(paths[0], indented(report))
        write_file(paths[1], _page(report, scenario=file, seed=seed, rounds=rounds))
        warn(f"wrote {printable(paths[1])}")


def _page(report: dict[str, Json], **run: object) -> bytes:
    if "whatIf" not in report:
        return render("balance.html", "Balance", **run, **page_values(report))
    tables = {"rates": what_if_table(report), "differences": difference_table(report)}
    return render("what_if.html", "Balance", **run, **tables, report=report, whose=whose_win_rate(report))


def _balance(fixture: Fixture, pool: Pool, games: int, workers: Workers) -> dict[str, Json]:
    decks = {name: [card.type.name for card in deck] for name, deck in pool.decks.items()}
    balance = Balance(decks, pool.heroes)
    with watch_games(games) as tell:
        for record in _records(fixture, range(games), workers, tell):
            balance.add(record)
    return balance.report(fixture.entrants[0].name)


def _what_if(
    fixture: Fixture, contest: GwentStoneContest, changes: list[Change], games: int, workers: Workers
) -> dict[str, Json]:
    fixtures = [fixture._replace(settings=contest.with_change(change).settings()) for change in changes]
    what_if = WhatIf(changes)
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
