"""What the commands that play many games share."""

import functools
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import click

from gamebatch.cli.console import progress, say, warn
from gamebatch.cli.options import SECONDS, Command, jobs_option
from gamebatch.documents.text import printable
from gamebatch.figures import Table
from gamebatch.kit import Options
from gamebatch.system.cores import usable_cores
from gamebatch.system.user_code import is_file_reference
from gamebatch.tools.arena.external import Limits
from gamebatch.tools.arena.matches import Played
from gamebatch.tools.arena.scheduling import Workers

_DEFAULTS = Limits()


def limit_options(command: Command) -> Command:
    """The flags that bound a user's bot. The command gets them as `limits`."""

    @click.option(
        "--move-time",
        type=click.IntRange(1, 10**8),
        default=_DEFAULTS.move_milliseconds,
        show_default=True,
        metavar="MS",
        help="A bot's time for a move, in milliseconds.",
    )
    @click.option(
        "--start-time",
        type=SECONDS,
        default=_DEFAULTS.start_seconds,
        show_default=True,
        metavar="SECONDS",
        help="A bot's time to start each game.",
    )
    @click.option(
        "--memory",
        type=click.IntRange(1, 10**8),
        default=_DEFAULTS.megabytes,
        show_default=True,
        metavar="MB",
        help="A bot's memory.",
    )
    @click.option("--bot-output", is_flag=True, help="Show what bots print, for debugging them.")
    @functools.wraps(command)
    def with_limits(move_time: int, start_time: float, memory: int, bot_output: bool, **others: Any) -> Any:
        return command(limits=Limits(move_time, start_time, memory, bot_output), **others)

    return with_limits


def code_references(options: Options) -> tuple[str, ...]:
    """The variant's code, as a worker in any folder can find it."""
    return tuple(os.path.abspath(each) if is_file_reference(each) else each for each in options.code)


def check_games(games: int, players: int) -> int:
    """Each deal is played once for each seat."""
    if games % players == 0:
        return games
    if players == 2:
        cause = "games come in pairs with the seats swapped, so give an even number"
    else:
        cause = f"each deal is played {players} times with the seats rotated, so give a multiple of {players}"
    raise click.BadParameter(cause, param_hint="'--games'")


def _even(ctx: click.Context, param: click.Parameter, games: int) -> int:
    return check_games(games, 2)


def match_options(
    games: int, games_help: str, *, in_pairs: bool = True, seed: int | None = 0
) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        @click.option(
            "--games",
            type=click.IntRange(2, 10**9),
            default=games,
            show_default=True,
            callback=_even if in_pairs else None,
            metavar="N",
            help=games_help,
        )
        @click.option(
            "--seed",
            type=click.IntRange(-(2**63), 2**63 - 1),
            default=seed,
            metavar="S",
            help=f"Decides every deal. Default: {'a secret one, kept in --out' if seed is None else seed}.",
        )
        @click.option(
            "--rounds",
            type=click.IntRange(1, 10**6),
            default=100,
            show_default=True,
            metavar="N",
            help="A game that goes past this round is a draw.",
        )
        @jobs_option
        @click.option("--scheduler", metavar="ADDRESS", help="Play on this dask.distributed cluster.")
        @limit_options
        @functools.wraps(command)
        def with_workers(jobs: int | None, scheduler: str | None, **others: Any) -> Any:
            return command(workers=Workers(jobs or usable_cores(), scheduler, warn), **others)

        return with_workers

    return decorate


@contextmanager
def watch_games(total: int, done: int = 0) -> Iterator[Callable[[Played], None]]:
    """Shows progress, and the first fault of each kind by each bot."""
    if done:
        warn(f"{done:,} of {total:,} games were already played")
    told = set()
    with progress("playing", total, done) as advance:

        def tell(played: Played) -> None:
            for fault, last_words in zip(played.record["faults"], played.last_words, strict=True):
                if (kind := (fault["bot"], fault["cause"])) not in told:
                    told.add(kind)
                    warn(printable("game {game}: {bot}: {cause}: {detail}".format_map(played.record | fault)))
                    for line in last_words:
                        warn(f"    {line}")
            advance()

        yield tell


def print_table(table: Table) -> None:
    lines = [list(table.columns), *table.rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for first, *others in lines:
        say("  ".join([first.ljust(widths[0]), *map(str.rjust, others, widths[1:])]))
