"""Options that several commands share."""

import functools
import math
import re
from collections.abc import Callable
from typing import Any

import click

from gamebatch.games.gwentstone.actions.base import EDITIONS
from gamebatch.kit import Options
from gamebatch.replay.settings import MAX_DECIMALS

Command = Callable[..., Any]


class _Seconds(click.FloatRange):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        seconds = super().convert(value, param, ctx)
        return self.fail("this is not a number", param, ctx) if math.isnan(seconds) else seconds


SECONDS = _Seconds(0.001, 86400)


def size_in_bytes(ctx: click.Context, param: click.Parameter, text: str | None) -> int | None:
    if text is None:
        return None
    match = re.fullmatch(r"([0-9]{1,15}) ?(?:([KMG])I?)?B?", text.upper())
    if not match:
        raise click.BadParameter("write a number of bytes, or a size such as 500M or 4G")
    return int(match[1]) << {None: 0, "K": 10, "M": 20, "G": 30}[match[2]]


max_size_option = click.option(
    "--max-size",
    metavar="SIZE",
    callback=size_in_bytes,
    help="The largest file to read, such as 4G. Default: 64G where it is read in parts, or else 1G.",
)
rules_option = click.option(
    "--rules",
    metavar="NAME_OR_FILE",
    help="The game: a built-in or installed one, a Python file, or none. Default: gwentstone.",
)
edition_option = click.option(
    "--edition",
    type=click.Choice(EDITIONS, case_sensitive=False),
    help="The rules to play by. Default: as the file states or implies.",
)
decimals_option = click.option(
    "--decimals",
    type=click.IntRange(0, MAX_DECIMALS),
    metavar="N",
    help="Round fractions, and amounts such as 1.5 EUR, half up to N places before comparing.",
)
jobs_option = click.option(
    "--jobs", "-j", type=click.IntRange(1, 61), metavar="N", help="How many cores to use at the most."
)


pack_option = click.option(
    "--pack",
    "packs",
    multiple=True,
    metavar="PACK",
    help="Add a card pack: expansion, arcana or a file. Repeatable.",
)
plugin_option = click.option(
    "--plugin",
    "plugins",
    multiple=True,
    metavar="PLUGIN",
    help="Load a Python file or an entry point. Repeatable.",
)


open_rules_option = click.option(
    "--open-rules", is_flag=True, help="Include the rules that the course leaves open."
)
timeout_option = click.option(
    "--timeout",
    type=SECONDS,
    metavar="SECONDS",
    help="How long the engine may take over one file. Default: the suite's timeout, or 10.",
)
max_timeouts_option = click.option(
    "--max-timeouts",
    type=click.IntRange(1),
    metavar="N",
    help="Skip a submission's remaining tests after N time-outs in a row.",
)
java_option = click.option(
    "--java", metavar="PROJECT", help="Build this Java project, and use its Main.action as the engine."
)
java_args_option = click.option(
    "--java-args", metavar="ARGS", help="With --java: call main with these, such as '{input} {output}'."
)
show_hidden_option = click.option(
    "--show-hidden",
    type=click.Choice(["never", "after_due_date", "after_published"]),
    default="never",
    show_default=True,
    help="When Gradescope shows students the points of hidden tests, and so their total.",
)
check_option = click.option(
    "--check",
    "check_commands",
    multiple=True,
    metavar="NAME=CMD",
    help="The program of one of the suite's checks. Repeatable.",
)
classpath_option = click.option(
    "--classpath", metavar="JARS", help="Libraries for --java: jars or folders of jars, as Java lists them."
)


def game_options(command: Command) -> Command:
    """The flags that pick a game and its variant. The command gets them as `options`."""

    @rules_option
    @edition_option
    @pack_option
    @plugin_option
    @functools.wraps(command)
    def with_game(
        rules: str | None,
        edition: str | None,
        packs: tuple[str, ...],
        plugins: tuple[str, ...],
        **others: Any,
    ) -> Any:
        return command(options=Options(edition, packs=packs, plugins=plugins, rules=rules), **others)

    return with_game


def reading_options(command: Command) -> Command:
    """The flags that say how scenarios are read. The command gets them as `options`."""

    @game_options
    @click.option("--strict", is_flag=True, help="Treat warnings as errors.")
    @max_size_option
    @functools.wraps(command)
    def with_options(options: Options, strict: bool, max_size: int | None, **others: Any) -> Any:
        return command(options=options._replace(strict=strict, max_bytes=max_size), **others)

    return with_options
