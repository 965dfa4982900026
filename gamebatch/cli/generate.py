import os

import click

from gamebatch.cli.console import progress, say, warn
from gamebatch.cli.options import open_rules_option, pack_option, plugin_option, rules_option
from gamebatch.documents.document import indented
from gamebatch.documents.errors import file_error
from gamebatch.documents.text import plural, printable
from gamebatch.games.gwentstone.core.commands.base import EDITIONS
from gamebatch.kit import Options
from gamebatch.replay.loading import with_settings
from gamebatch.replay.rules import find_game
from gamebatch.replay.settings import NAME, SETTINGS_FILE, Settings, settings_in
from gamebatch.system.files import make_folder, read_bytes, write_file
from gamebatch.tools.conformance.generator import (
    DEFAULT_FILES,
    DEFAULT_GAMES,
    MAX_FILES,
    MAX_GAMES,
    MAX_GAMES_IN_ALL,
    Generator,
)
from gamebatch.tools.conformance.suite_packs import flags, joined_packs, pack_copies, settings_text
from gamebatch.tools.golden.references import reference_for


@click.command()
@click.option("--out", "folder", required=True, metavar="DIR", help="Write the suite here.")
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
@plugin_option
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
    plugins: tuple[str, ...],
    force: bool,
) -> None:
    """Write a suite that reaches every rule, for testing another engine."""
    if files * games > MAX_GAMES_IN_ALL:
        raise click.UsageError(
            f"--files times --games is {files * games:,} games, over the limit of {MAX_GAMES_IN_ALL:,}"
        )
    settings = settings_in(folder)
    options = with_settings(Options(edition, packs=packs, plugins=plugins, rules=rules), settings)
    game = find_game(options.rules)
    if packs and settings.packs:
        # The settings hold for every file of the suite, so the packs that it has stay in play.
        options = options._replace(packs=joined_packs(settings, packs))
    generator = Generator(game.with_options(options), seed, open_rules)
    copies = pack_copies(generator.tester.packs(), folder)
    inputs = os.path.join(folder, "input")
    paths = [_paths(folder, f"{generator.prefix}_{seed}_{index:03}", settings) for index in range(files)]
    targets = [*(path for pair in paths for path in pair), *_changed(folder, copies)]
    if not force and (taken := next(filter(os.path.lexists, targets), None)):
        raise file_error(taken, "this file exists, so nothing was written; --force replaces it")
    if copies or plugins:
        _carry_packs(folder, copies, settings, plugins)
    # The files imply their edition, and the suite's settings name the packs.
    reading = Options(plugins=plugins, rules=options.rules)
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
    if plugins:
        say(f"the suite loads no code by itself, so check it with {flags((), plugins)}")
    if missed:
        warn("`gamebatch coverage` names the rest; more --files may reach them")


def _carry_packs(folder: str, copies: dict[str, bytes], settings: Settings, plugins: tuple[str, ...]) -> None:
    """Put the packs in the suite, and name them in its settings."""
    text = settings_text(settings, list(copies), plugins).encode()
    for path, content in _changed(folder, copies | {SETTINGS_FILE: text}).items():
        make_folder(os.path.dirname(path))
        write_file(path, content, replaces_input=True)


def _changed(folder: str, files: dict[str, bytes]) -> dict[str, bytes]:
    """Those of these files that the folder does not hold already, by their whole paths."""
    placed = {os.path.join(folder, *name.split("/")): content for name, content in files.items()}
    return {path: new for path, new in placed.items() if not os.path.isfile(path) or read_bytes(path) != new}


def _paths(folder: str, name: str, settings: Settings) -> tuple[str, str]:
    """A case's input and reference, named as the suite has it."""
    return (
        os.path.join(folder, "input", settings.input.replace(NAME, name)),
        os.path.join(folder, "ref", settings.references[0].replace(NAME, name)),
    )
