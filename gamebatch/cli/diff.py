import click

from gamebatch.cli.console import say
from gamebatch.cli.options import max_size_option
from gamebatch.documents.collector import paused_gc
from gamebatch.documents.document import load
from gamebatch.documents.text import plural
from gamebatch.golden.compare import compare, output_entries


@click.command()
@click.argument("expected")
@click.argument("actual")
@max_size_option
def command(expected: str, actual: str, max_size: int) -> int:
    """Compare two output files as JSON values. Either may be - for standard input."""
    with paused_gc():
        entries = output_entries(load(expected, max_size))
        mismatch = compare(entries, output_entries(load(actual, max_size)))
    say("\n".join(mismatch.describe()) if mismatch else f"same: {plural(len(entries), 'entry', 'entries')}")
    return int(mismatch is not None)
