import os

import click

from gamebatch.cli.arena_options import match_options, print_table, watch_games
from gamebatch.cli.console import warn
from gamebatch.cli.options import edition_option, pack_option
from gamebatch.cli.running import load_and_warn
from gamebatch.documents.text import printable
from gamebatch.games.gwentstone.bots.deals import default_pool, pool_of
from gamebatch.kit import Options
from gamebatch.tools.arena.entrants import entrants
from gamebatch.tools.arena.external import Limits
from gamebatch.tools.arena.matches import Fixture
from gamebatch.tools.arena.scheduling import Workers
from gamebatch.tools.arena.tables import leaderboard_table
from gamebatch.tools.arena.tournament import run_tournament


@click.command()
@click.argument("bots", nargs=-1, required=True, metavar="BOT BOT...")
@click.option(
    "--out", "folder", required=True, metavar="DIR", help="Where results go. The same command resumes there."
)
@click.option("--decks", metavar="FILE", help="A scenario whose decks and heroes are used.")
@click.option("--no-save", is_flag=True, help="Do not save each game as a scenario.")
@match_options(100, "Games for each pair of bots.")
@edition_option
@pack_option
def command(
    bots: tuple[str, ...],
    folder: str,
    decks: str | None,
    no_save: bool,
    games: int,
    seed: int,
    rounds: int,
    workers: Workers,
    limits: Limits,
    edition: str | None,
    packs: tuple[str, ...],
) -> None:
    """Play bots all against all, and rate them.

    A BOT is random, greedy, search, a Python file, or a command in quotes. NAME=BOT names it.
    """
    if len(bots) < 2:
        raise click.UsageError("give at least two bots")
    options = Options(edition, packs=packs)
    pool = default_pool(options) if decks is None else pool_of(load_and_warn(decks, options))
    fixture = Fixture(entrants(bots), pool.to_json(), seed, rounds, limits)
    print_table(
        leaderboard_table(run_tournament(fixture, pool, games, folder, not no_save, workers, watch_games))
    )
    warn(f"wrote {printable(os.path.join(folder, 'index.html'))}")
