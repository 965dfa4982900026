import click

from gamebatch.cli.console import emit
from gamebatch.cli.options import game_options
from gamebatch.kit import Options
from gamebatch.replay.loading import with_settings
from gamebatch.replay.rules import find_game
from gamebatch.replay.settings import settings_in
from gamebatch.system.files import check_target


@click.command()
@game_options
@click.option("-o", "output", metavar="PATH", help="Write the page to this file.")
def command(
    options: Options,
    output: str | None,
) -> None:
    """Print the game's numbered rules and cards as Markdown.

    The edition is classic, which has every card, unless --edition says otherwise.
    """
    options = with_settings(options, settings_in("."))
    game = find_game(options.rules).with_options(options)
    check_target(output)
    emit(game.presenter().rules_page().encode(), output)
