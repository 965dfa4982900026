import os

import click

from gamebatch.cli.console import progress, say, warn
from gamebatch.cli.options import open_rules_option, pack_option, rules_option
from gamebatch.documents.document import indented
from gamebatch.documents.errors import file_error
from gamebatch.documents.text import plural, printable
from gamebatch.games.gwentstone.core.commands.base import EDITIONS
from gamebatch.kit import Options
from gamebatch.replay.loading import with_settings
from gamebatch.replay.rules import find_game
from gamebatch.replay.settings import NAME, Settings, settings_in
from gamebatch.system.files import make_folder, write_file
from gamebatch.tools.conformance.generator import (
    DEFAULT_FILES,
    DEFAULT_GAMES,
    MAX_FILES,
    MAX_GAMES,
    MAX_GAMES_IN_ALL,
    Generator,
)
from gamebatch.tools.golden.references import reference_for


@click.command()
@click.option("--out", "folder", required=True, metavar="DIR", help="Write input/ and ref/ here.")
@rules_option
@click.option(
    "--edition",
    type=click.Choice(EDITIONS, case_sensitive=False),
    help="GwentStone's edition. Default: lite.",
)
@click.option("--seed", type=int, default=0, show_default=True, help="The same seed gives the same bytes.")
@click.option(
    "--files", type=click.IntRange(1, MAX_FILES), default=DEFAULT_FILES, show_default=True, metavar="N"
)
@click.option(
    "--games",
    type=click.IntRange(1, MAX_GAMES),
    default=DEFAULT_GAMES,
    show_default=True,
    metavar="N",
    help=f"Games in each file. A suite has at most {MAX_GAMES_IN_ALL:,} in all.",
)
@open_rules_option
@pack_option
@click.option("--force", is_flag=True, help="Replace files of the same names.")
def command(
    folder: str,
    rules: str | None,
    edition: str | None,
    seed: int,
    files: int,
    games: int,
    open_rules: bool,
    packs: tuple[str, ...],
    force: bool,
) -> None:
    """Write a suite that reaches every rule, for testing another engine."""
    if files * games > MAX_GAMES_IN_ALL:
        raise click.UsageError(
            f"--files times --games is {files * games:,} games, over the limit of {MAX_GAMES_IN_ALL:,}"
        )
    settings = settings_in(folder)
    options = with_settings(Options(edition, packs=packs, rules=rules), settings)
    generator = Generator(find_game(options.rules).with_options(options), seed, open_rules)
    inputs = os.path.join(folder, "input")
    paths = [_paths(folder, f"{generator.prefix}_{seed}_{index:03}", settings) for index in range(files)]
    if not force and (
        taken := next((path for pair in paths for path in pair if os.path.lexists(path)), None)
    ):
        raise file_error(taken, "this file exists, so nothing was written; --force replaces it")
    # The files name their own edition and packs.
    reading = Options(rules=options.rules)
    with progress("generating", files) as advance:
        for (source, reference), scenario in zip(paths, generator.files(files, games, inputs), strict=True):
            content = indented(scenario)
            # Only now, so that a game that lacks a part leaves nothing behind.
            make_folder(inputs)
            write_file(reference, reference_for(source, content, reading))
            write_file(source, content)
            advance()
    missed = generator.missed()
    reached = f"{len(generator.goals) - len(missed)} of {len(generator.goals)} goals"
    say(f"wrote {plural(files, 'scenario')} to {printable(folder)}, reaching {reached}")
    if missed:
        warn("`gamebatch coverage` names the rest; more --files may reach them")


def _paths(folder: str, name: str, settings: Settings) -> tuple[str, str]:
    """A case's input and reference, named as the suite has it."""
    return (
        os.path.join(folder, "input", settings.input.replace(NAME, name)),
        os.path.join(folder, "ref", settings.references[0].replace(NAME, name)),
    )
