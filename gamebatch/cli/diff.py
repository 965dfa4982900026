from collections.abc import Sequence

import click

from gamebatch.cli.console import say
from gamebatch.cli.options import max_size_option
from gamebatch.documents.text import Json, plural
from gamebatch.system.collector import paused_gc
from gamebatch.system.files import read_bytes
from gamebatch.tools.golden.compare import compare
from gamebatch.tools.golden.outputs import read_output


@click.command()
@click.argument("expected")
@click.argument("actual")
@max_size_option
def command(expected: str, actual: str, max_size: int) -> int:
    """Compare two output files as JSON values. Either may be - for standard input."""
    with paused_gc():
        entries = _read(expected, max_size)
        mismatch = compare(entries, _read(actual, max_size))
    say("\n".join(mismatch.describe()) if mismatch else f"same: {plural(len(entries), 'entry', 'entries')}")
    return int(mismatch is not None)


def _read(path: str, max_bytes: int) -> Sequence[Json]:
    return read_output("<stdin>" if path == "-" else path, read_bytes(path, max_bytes))
