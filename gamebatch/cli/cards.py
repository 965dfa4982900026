import textwrap

import click

from gamebatch.cli.console import emit, say
from gamebatch.cli.options import game_options
from gamebatch.documents.document import indented
from gamebatch.documents.text import printable
from gamebatch.games.gwentstone.cards.rulesets import requested_ruleset
from gamebatch.games.gwentstone.rules import GwentStone
from gamebatch.games.gwentstone.view.rules_text import card_list
from gamebatch.kit import Options
from gamebatch.kit.parts import missing_part
from gamebatch.replay.loading import with_settings
from gamebatch.replay.rules import find_game
from gamebatch.replay.settings import settings_in


@click.command()
@game_options
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of text.")
def command(options: Options, as_json: bool) -> None:
    """List the cards, with rules text made from their effects.

    The edition is classic, which has every card, unless --edition says otherwise.
    """
    game = find_game(options.rules)
    if not isinstance(game, GwentStone):
        raise missing_part("card packs, as GwentStone has", f"{game.name} has none")
    options = with_settings(options, settings_in("."))
    ruleset = requested_ruleset(options, options.edition or "classic")
    cards = card_list(ruleset)
    if as_json:
        emit(indented({"formatVersion": 1, "edition": ruleset.edition, "cards": cards}))
        return
    for card in cards:
        stats = (
            f"{card['attackDamage']}/{card['health']}, {card['row']} row" if "row" in card else card["kind"]
        )
        say(printable(f"{card['name']} ({card['pack']}): {card['mana']} mana, {stats}"))
        for line in textwrap.wrap(printable(card["text"]), 96):
            say(f"    {line}")
