import os

import click

from gamebatch.cli.console import emit
from gamebatch.cli.options import pack_option, plugin_option, rules_option
from gamebatch.documents.document import indented
from gamebatch.games.gwentstone.cards.packs import pack_schema
from gamebatch.games.gwentstone.rules import GwentStone
from gamebatch.kit import Options
from gamebatch.replay.deserializer import command_schemas, scenario_schema
from gamebatch.replay.loading import with_settings
from gamebatch.replay.rules import find_game
from gamebatch.replay.settings import settings_in
from gamebatch.system.files import write_file


@click.command()
@click.argument("kind", type=click.Choice(["scenario", "pack"]), default="scenario")
@click.option("-o", "output", metavar="PATH", help="Write the schema to this file.")
@click.option("--out", "folder", metavar="DIR", help="Write one schema for each command here instead.")
@rules_option
@pack_option
@plugin_option
def command(
    kind: str,
    output: str | None,
    folder: str | None,
    rules: str | None,
    packs: tuple[str, ...],
    plugins: tuple[str, ...],
) -> None:
    """Print the JSON Schema of a scenario, or of a card pack."""
    if folder is not None and (output is not None or kind != "scenario"):
        raise click.UsageError("--out writes the commands' schemas, and takes neither -o nor a kind")
    options = with_settings(Options(packs=packs, plugins=plugins, rules=rules), settings_in("."))
    game = find_game(options.rules).with_options(options._replace(edition=None))
    if kind == "pack" and not isinstance(game, GwentStone):
        raise click.UsageError(f"{game.name} has no card packs")
    if folder is None:
        emit(indented(pack_schema() if kind == "pack" else scenario_schema(game, Options())), output)
        return
    for name, schema in command_schemas(game, Options()).items():
        write_file(os.path.join(folder, f"{name}.json"), indented(schema))
