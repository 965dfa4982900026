from collections.abc import Sequence

import click

from gamebatch.cli.console import emit, warn
from gamebatch.cli.options import reading_options
from gamebatch.cli.running import load_and_warn
from gamebatch.documents.text import Json, printable
from gamebatch.kit import Options
from gamebatch.replay.settings import settings_for
from gamebatch.system.collector import paused_gc
from gamebatch.system.files import read_bytes
from gamebatch.tools.golden.outputs import read_output
from gamebatch.tools.viewer.opening import keep_page, open_in_browser, windows_path
from gamebatch.tools.viewer.replay_page import Outputs, replay_page
from gamebatch.tools.viewer.skin import Skin


@click.command()
@click.argument("file")
@click.option("-o", "output", metavar="PATH", help="Write the page here, instead of opening it.")
@click.option(
    "--game", "games", type=click.IntRange(0), multiple=True, metavar="N", help="Show this game. Repeatable."
)
@click.option("--ref", "reference", metavar="FILE", help="Mark where this expected output differs.")
@click.option("--actual", metavar="FILE", help="Mark where this output of another engine differs.")
@click.option("--skin", metavar="FILE", help="Extend the default look.")
@click.option(
    "--player", type=click.IntRange(0), metavar="N", help="Leave out all that this player may not know."
)
@reading_options
def command(
    file: str,
    output: str | None,
    games: tuple[int, ...],
    reference: str | None,
    actual: str | None,
    skin: str | None,
    player: int | None,
    options: Options,
) -> None:
    """Watch a scenario in the browser, as one self-contained page."""
    if player is not None and (reference or actual):
        raise click.UsageError(
            "--player cannot go with --ref or --actual, since an output shows hidden cards"
        )
    with paused_gc():
        scenario = load_and_warn(file, options)
        outputs = Outputs(_read(reference, options), _read(actual, options), settings_for(file).leeway)
        page = replay_page(scenario, Skin(skin), games, outputs, player=player)
    for remark in (*page.warnings, *page.notes):
        warn(remark)
    if output is not None:
        emit(page.content, output)
        return
    path = keep_page(page.content, scenario.document.name)
    on_windows = windows_path(path)
    warn(f"wrote {printable(path)}")
    if on_windows:
        warn(f"for a Windows browser, that is {printable(on_windows)}")
    if not open_in_browser(path, on_windows):
        warn("no browser was found; open that file in one")


def _read(path: str | None, options: Options) -> Sequence[Json] | None:
    if path is None:
        return None
    return read_output("<stdin>" if path == "-" else path, read_bytes(path, options.max_bytes))
