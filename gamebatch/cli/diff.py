import click

from gamebatch.cli.console import say
from gamebatch.cli.options import decimals_option, max_size_option, rules_option
from gamebatch.documents.long_lists import is_list
from gamebatch.documents.text import Json, plural
from gamebatch.kit import Options
from gamebatch.replay.loading import with_settings
from gamebatch.replay.rules import find_game, has_no_game
from gamebatch.replay.settings import settings_for
from gamebatch.system.collector import paused_gc
from gamebatch.system.files import name_of
from gamebatch.system.large_files import open_content
from gamebatch.tools.golden.compare import compare
from gamebatch.tools.golden.outputs import read_any_output, read_output


@click.command()
@click.argument("expected")
@click.argument("actual")
@decimals_option
@rules_option
@max_size_option
def command(expected: str, actual: str, decimals: int | None, rules: str | None, max_size: int) -> int:
    """Compare two output files as JSON values. Either may be - for standard input."""
    options = Options(max_bytes=max_size, rules=rules, decimals=decimals)
    if rules and not has_no_game(options):
        # All games' outputs are alike, but a misspelt name is still an error.
        find_game(rules)
    for path in (expected, actual):
        options = with_settings(options, settings_for(path))
    with paused_gc():
        output = _read(expected, options)
        mismatch = compare(output, _read(actual, options), options.decimals)
    if mismatch:
        say("\n".join(mismatch.describe()))
        return 1
    same = "same" if options.decimals is None else f"same to {plural(options.decimals, 'decimal')}"
    say(f"{same}: {plural(len(output), 'entry', 'entries')}" if is_list(output) else same)
    return 0


def _read(path: str, options: Options) -> Json:
    read = read_any_output if has_no_game(options) else read_output
    return read(name_of(path), open_content(path, options.max_bytes), options.max_bytes)
