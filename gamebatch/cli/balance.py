import os
from contextlib import closing

import click

from gamebatch.cli.arena_options import match_options, print_table, watch_games
from gamebatch.cli.console import emit, say, warn
from gamebatch.cli.options import edition_option, pack_option, rules_option
from gamebatch.cli.running import load_and_warn
from gamebatch.documents.document import indented
from gamebatch.documents.errors import file_error
from gamebatch.documents.text import printable
from gamebatch.games.gwentstone.bots.balance.report import Balance
from gamebatch.games.gwentstone.bots.balance.tables import balance_tables, page_values
from gamebatch.games.gwentstone.bots.contest import dealing_from
from gamebatch.games.gwentstone.bots.deals import pool_of
from gamebatch.games.gwentstone.game import GwentStone
from gamebatch.kit import Options
from gamebatch.kit.parts import missing_part
from gamebatch.replay.rules import find_game, reference_to
from gamebatch.system.files import check_target, make_folder, write_file
from gamebatch.tools.arena import scheduling
from gamebatch.tools.arena.entrants import entrants
from gamebatch.tools.arena.external import Limits
from gamebatch.tools.arena.matches import Fixture
from gamebatch.tools.arena.scheduling import Workers
from gamebatch.tools.viewer.html import render


@click.command()
@click.argument("file")
@click.option("--bot", default="greedy", show_default=True, metavar="BOT", help="Who plays both sides.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of tables.")
@click.option("--out", "folder", metavar="DIR", help="Also write balance.json and balance.html, with plots.")
@match_options(1000, "How many games to play.")
@rules_option
@edition_option
@pack_option
def command(
    file: str,
    bot: str,
    as_json: bool,
    folder: str | None,
    games: int,
    seed: int,
    rounds: int,
    workers: Workers,
    limits: Limits,
    rules: str | None,
    edition: str | None,
    packs: tuple[str, ...],
) -> None:
    """Measure how strong a scenario's decks, heroes and cards are."""
    game = find_game(rules)
    if not isinstance(game, GwentStone):
        raise missing_part("decks and heroes, as GwentStone has", f"{game.name} has none")
    pool = pool_of(load_and_warn(file, Options(edition, packs=packs, rules=rules)))
    contest = dealing_from(pool)
    contest.measures_decks = True
    paths = [os.path.join(folder, f"balance.{kind}") for kind in ("json", "html")] if folder else []
    for path in paths:
        check_target(path)
    fixture = Fixture(
        entrants([bot, bot], contest), reference_to(game), contest.settings(), seed, rounds, limits
    )
    if folder:
        make_folder(folder)
    decks = {name: [card.type.name for card in deck] for name, deck in pool.decks.items()}
    balance = Balance(decks, pool.heroes)
    with (
        watch_games(games) as tell,
        closing(scheduling.play(fixture, range(games), workers)) as results,
    ):
        for played in results:
            if played.record["end"] == "void":
                tell(played)
                raise file_error(bot, "the bot did not start")
            balance.add(played.record)
            tell(played)
    report = balance.report(fixture.entrants[0].name)
    if not report["pairs"]:
        raise file_error(bot, "the bot forfeited in every pair of games, so there is nothing to report")
    if as_json:
        emit(indented(report))
    for table in () if as_json else balance_tables(report):
        print_table(table)
        say()
    # Last, so that they are still on the screen after long tables.
    for warning in report["warnings"]:
        warn(printable(f"warning: {warning['message']} {warning['advice']}"))
    if paths:
        write_file(paths[0], indented(report))
        page = render(
            "balance.html", "Balance", scenario=file, seed=seed, rounds=rounds, **page_values(report)
        )
        write_file(paths[1], page)
        warn(f"wrote {printable(paths[1])}")
