import os

import click

from gamebatch.cli.console import emit
from gamebatch.documents.files import indented, write_file
from gamebatch.scenario.rulesets import assemble
from gamebatch.scenario.schema import command_schemas, scenario_schema


@click.command()
@click.option("-o", "output", metavar="PATH", help="Write the schema to this file.")
@click.option("--out", "folder", metavar="DIR", help="Write one schema for each command here instead.")
def command(output: str | None, folder: str | None) -> None:
    """Print the JSON Schema of a scenario."""
    if folder is not None and output is not None:
        raise click.UsageError("give either -o, for one file, or --out, for a folder")
    ruleset = assemble("classic")
    if folder is None:
        emit(indented(scenario_schema(ruleset)), output)
        return
    for name, schema in command_schemas(ruleset).items():
        write_file(os.path.join(folder, f"{name}.json"), indented(schema))
