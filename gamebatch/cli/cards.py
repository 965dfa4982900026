import textwrap

import click

from gamebatch.cli.console import emit, say
from gamebatch.cli.options import game_options
from gamebatch.documents.document import indented
from gamebatch.documents.text import printable
from gamebatch.kit import Options
from gamebatch.kit.parts import missing_part
from gamebatch.replay.loading import with_settings
from gamebatch.replay.rules import find_game
from gamebatch.replay.settings import settings_in


@click.command()
@game_options
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of text.")
def command(options: Options, as_json: bool) -> None:
    """List a game's cards, with their text.

    GwentStone's edition is classic, which has every card, unless --edition says otherwise.
    """
    options = with_settings(options, settings_in("."))
    game = find_game(options.rules).with_options(options)
    presenter = game.presenter()
    cards = presenter.cards()
    if not cards:
        raise missing_part("cards", f"{game.name} has no class that inherits from kit.Card")
    if as_json:
        emit(indented({"formatVersion": 1, "edition": presenter.edition(), "cards": cards}))
        return
    for card in cards:
        say(printable(presenter.card_heading(card)))
        for line in textwrap.wrap(printable(card["text"]), 96):
            say(f"    {line}")
