import math
import os

import click
from click.core import ParameterSource

from gamebatch.cli.arena_options import (
    check_games,
    code_references,
    match_options,
    print_table,
    watch_games,
)
from gamebatch.cli.console import warn
from gamebatch.cli.options import game_options
from gamebatch.cli.running import load_and_warn
from gamebatch.cli.sandbox_options import sandbox_options
from gamebatch.documents.text import printable
from gamebatch.kit import Options
from gamebatch.replay.rules import find_game, reference_to
from gamebatch.system.sandbox import Sandbox, mechanism, require_sandbox
from gamebatch.tools.arena.bot_folders import expand_folders
from gamebatch.tools.arena.entrants import entrants, is_folder
from gamebatch.tools.arena.external import Limits
from gamebatch.tools.arena.matches import Fixture, players_in_a_game
from gamebatch.tools.arena.scheduling import Workers
from gamebatch.tools.arena.standings import leaderboard_table
from gamebatch.tools.arena.store import seed_for
from gamebatch.tools.arena.tournament import run_tournament


@click.command()
@click.argument("bots", nargs=-1, required=True, metavar="BOT BOT...")
@click.option(
    "--out", "folder", required=True, metavar="DIR", help="Where results go. The same command resumes there."
)
@click.option("--decks", metavar="FILE", help="A scenario whose decks and heroes are used.")
@click.option("--no-save", is_flag=True, help="Do not save each game as a scenario.")
@click.option(
    "--players",
    type=click.IntRange(2),
    metavar="N",
    help="Bots in each game. Default: 2, or the game's fewest.",
)
@match_options(100, "Games for each pair of bots, or each group of --players.", in_pairs=False, seed=None)
@sandbox_options
@game_options
def command(
    bots: tuple[str, ...],
    folder: str,
    decks: str | None,
    no_save: bool,
    players: int | None,
    games: int,
    seed: int | None,
    rounds: int,
    workers: Workers,
    limits: Limits,
    sandbox: Sandbox | None,
    options: Options,
) -> None:
    """Play bots all against all, and rate them.

    A BOT is random, greedy, search, planner, a Python file, or a command in quotes. NAME=BOT names it.
    A folder stands for all the bots in it.
    Every game has random and search, and greedy and planner are GwentStone's.
    """
    game = find_game(options.rules)
    if decks is None:
        contest = game.contest().with_options(options)
    else:
        contest = game.contest().with_decks(lambda: load_and_warn(decks, options))
    if sandbox and any(is_folder(spec, contest) for spec in bots):
        require_sandbox("tournament")
    bots = tuple(expand_folders(bots, contest, warn))
    if len(bots) < 2:
        raise click.UsageError("give at least two bots")
    players = players_in_a_game(contest, players)
    if len(bots) < players:
        raise click.UsageError(f"games of {players} players need at least {players} bots, not {len(bots)}")
    if click.get_current_context().get_parameter_source("games") is ParameterSource.DEFAULT:
        games = math.ceil(games / players) * players
    check_games(games, players)
    entered = entrants(bots, contest)
    # Where there is no sandbox, bots that are named one by one are the user's own.
    if all(entrant.kind == "built-in" for entrant in entered) or not mechanism():
        sandbox = None
    fixture = Fixture(
        entered,
        reference_to(game),
        contest.settings(),
        seed_for(folder) if seed is None else seed,
        rounds,
        limits,
        players=players,
        code=code_references(options),
        sandbox=sandbox and sandbox.closing([folder]),
    )
    leaderboard = run_tournament(fixture, contest, games, folder, not no_save, workers, watch_games)
    print_table(leaderboard_table(leaderboard))
    warn(f"wrote {printable(os.path.join(folder, 'index.html'))}")
