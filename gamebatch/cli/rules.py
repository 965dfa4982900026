import click

from gamebatch.cli.console import emit
from gamebatch.cli.options import edition_option, pack_option, plugin_option, rules_option
from gamebatch.kit import Options
from gamebatch.replay.loading import with_settings
from gamebatch.replay.rules import find_game
from gamebatch.replay.settings import settings_in
from gamebatch.system.files import check_target


@click.command()
@rules_option
@pack_option
@plugin_option
@edition_option
@click.option("-o", "output", metavar="PATH", help="Write the page to this file.")
def command(
    rules: str | None,
    packs: tuple[str, ...],
    plugins: tuple[str, ...],
    edition: str | None,
    output: str | None,
) -> None:
    """Print the game's numbered rules and cards as Markdown.

    The edition is classic, which has every card, unless --edition says otherwise.
    """
    options = with_settings(Options(edition, packs=packs, plugins=plugins, rules=rules), settings_in("."))
    game = find_game(options.rules).with_options(options)
    check_target(output)
    emit(game.presenter().rules_page().encode(), output)
