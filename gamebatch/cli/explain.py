from contextlib import suppress

import click

from gamebatch.cli.console import say
from gamebatch.cli.options import reading_options
from gamebatch.cli.running import load_and_warn
from gamebatch.documents.errors import ScenarioError
from gamebatch.kit import Options
from gamebatch.kit.scenarios import AnyScenario
from gamebatch.replay.deserializer import UnsoundError
from gamebatch.tools.terminal.explain import explain


@click.command()
@click.argument("file")
@click.option("--game", type=click.IntRange(0), metavar="N", help="Tell only this game, counted from 0.")
@click.option("--step", type=click.IntRange(0), metavar="N", help="Tell only this command, counted from 0.")
@reading_options
def command(file: str, game: int | None, step: int | None, options: Options) -> None:
    """Tell each game step by step, with the table drawn."""
    try:
        scenario = load_and_warn(file, options)
    except UnsoundError as error:
        with suppress(ScenarioError):
            _tell(error.scenario, game, step)
        raise
    _tell(scenario, game, step)


def _tell(scenario: AnyScenario, game: int | None, step: int | None) -> None:
    for line in explain(scenario, game, step):
        say(line)
