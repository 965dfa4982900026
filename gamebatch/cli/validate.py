import os

import click

from gamebatch.cli.console import say, warn
from gamebatch.cli.options import jobs_option, reading_options
from gamebatch.cli.running import find_files
from gamebatch.documents.errors import Diagnostic, ScenarioError
from gamebatch.documents.text import plural
from gamebatch.kit import Options
from gamebatch.replay.loading import open_input
from gamebatch.replay.settings import SETTINGS_FILE, settings_in
from gamebatch.replay.validation import validate
from gamebatch.system.collector import paused_gc


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@jobs_option
@reading_options
def command(files: tuple[str, ...], jobs: int | None, options: Options) -> int:
    """Report every problem in scenario files, or in folders of them."""
    paths = [path for given in files for path in find_files(given)]
    severities = []
    for path in paths:
        for diagnostic in _diagnostics(path, options, jobs):
            warn(diagnostic)
            severities.append(diagnostic.severity)
    counts = (plural(severities.count(severity), severity) for severity in ("error", "warning"))
    say(f"{plural(len(paths), 'file')}: {', '.join(counts)}")
    return 2 if "error" in severities else 0


def _diagnostics(path: str, options: Options, jobs: int | None) -> list[Diagnostic]:
    try:
        if os.path.basename(path) == SETTINGS_FILE and os.path.lexists(path):
            settings_in(os.path.dirname(path))
            return []
        with paused_gc():
            return validate(*open_input(path, options), jobs)
    except ScenarioError as error:
        return error.diagnostics
