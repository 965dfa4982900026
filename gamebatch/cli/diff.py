import math
from typing import Any

import click

from gamebatch.cli.console import say, warn
from gamebatch.cli.options import decimals_option, max_size_option, rules_option
from gamebatch.documents.leeway import Leeway, fault_in_path
from gamebatch.documents.long_lists import is_list
from gamebatch.documents.text import Json, plural, printable
from gamebatch.kit import Options
from gamebatch.replay.loading import with_settings
from gamebatch.replay.rules import find_game, has_no_game
from gamebatch.replay.settings import settings_for
from gamebatch.system.collector import paused_gc
from gamebatch.system.files import name_of
from gamebatch.system.large_files import open_content
from gamebatch.tools.golden.compare import compare
from gamebatch.tools.golden.marking import unmatched
from gamebatch.tools.golden.outputs import read_any_output, read_output


def _paths(context: click.Context, flag: click.Parameter, paths: tuple[str, ...]) -> tuple[str, ...]:
    for path in paths:
        if fault := fault_in_path(path, is_ignored=flag.name == "ignore"):
            raise click.BadParameter(fault)
    return paths


@click.command()
@click.argument("expected")
@click.argument("actual")
@click.option(
    "--ignore", multiple=True, metavar="PATH", callback=_paths, help="Leave out this JSONPath. Repeatable."
)
@click.option(
    "--unordered",
    multiple=True,
    metavar="PATH",
    callback=_paths,
    help="Take this list in any order. Repeatable.",
)
@click.option("--tolerance", type=float, metavar="N", help="Let numbers differ by this much.")
@decimals_option
@rules_option
@max_size_option
def command(expected: str, actual: str, rules: str | None, max_size: int, **leeway: Any) -> int:
    """Compare two output files as JSON values. Either may be - for standard input."""
    options = Options(max_bytes=max_size, rules=rules, **leeway)
    if not 0 <= (options.tolerance or 0) < math.inf:
        raise click.UsageError("--tolerance takes a number from 0")
    if rules and not has_no_game(options):
        # All games' outputs are alike, but a misspelt name is still an error.
        find_game(rules)
    for path in (expected, actual):
        options = with_settings(options, settings_for(path))
    with paused_gc():
        output, other = _read(expected, options), _read(actual, options)
        mismatch = compare(output, other, options.leeway)
        # A suite's own paths may be meant for its other files.
        idle = unmatched(Leeway(**leeway), [output, other])
    for path in (*idle.ignore, *idle.unordered):
        warn(f"warning: {printable(path)} matches nothing in either file")
    if mismatch:
        say("\n".join(mismatch.describe()))
        return 1
    same = "same" if options.decimals is None else f"same to {plural(options.decimals, 'decimal')}"
    same += f": {plural(len(output), 'entry', 'entries')}" if is_list(output) else ""
    say("; ".join([same, *options.leeway._replace(decimals=None).lines()]))
    return 0


def _read(path: str, options: Options) -> Json:
    read = read_any_output if has_no_game(options) else read_output
    return read(name_of(path), open_content(path, options.max_bytes), options.max_bytes)
