import os

import click

from gamebatch.cli.console import progress, say, warn
from gamebatch.cli.options import open_rules_option, pack_option
from gamebatch.documents.encoding import indented
from gamebatch.documents.errors import file_error
from gamebatch.documents.text import plural, printable
from gamebatch.games.gwentstone.core.commands.base import EDITIONS
from gamebatch.games.gwentstone.format.export import scenario_header
from gamebatch.games.gwentstone.format.pack_list import pack_list
from gamebatch.games.gwentstone.format.rulesets import requested_ruleset
from gamebatch.kit import Options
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
@click.option(
    "--edition", type=click.Choice(EDITIONS, case_sensitive=False), default="lite", show_default=True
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
    edition: str,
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
    ruleset = requested_ruleset(Options(packs=packs), edition)
    names = [f"{edition}_{seed}_{index:03}.json" for index in range(files)]
    inputs = os.path.join(folder, "input")
    paths = [(os.path.join(inputs, name), os.path.join(folder, "ref", f"ref_{name}")) for name in names]
    if not force and (
        taken := next((path for pair in paths for path in pair if os.path.lexists(path)), None)
    ):
        raise file_error(taken, "this file exists, so nothing was written; --force replaces it")
    make_folder(inputs)
    header = scenario_header(pack_list(ruleset.packs, inputs))
    generator = Generator(ruleset, seed, open_rules)
    with progress("generating", files) as advance:
        for (source, reference), scenario in zip(paths, generator.files(files, games), strict=True):
            content = indented(header | scenario)
            write_file(reference, reference_for(source, content, Options()))
            write_file(source, content)
            advance()
    missed = generator.missed()
    reached = f"{len(generator.goals) - len(missed)} of {len(generator.goals)} goals"
    say(f"wrote {plural(files, 'scenario')} to {printable(folder)}, reaching {reached}")
    if missed:
        warn("`gamebatch coverage` names the rest; more --files may reach them")
