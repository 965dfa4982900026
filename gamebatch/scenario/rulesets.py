"""Assembling a ruleset: an edition is its packs plus its commands."""

from functools import cache

from gamebatch.actions.base import COMMANDS
from gamebatch.cards.packs import shipped_pack
from gamebatch.engine.ruleset import Ruleset


@cache
def assemble(edition: str) -> Ruleset:
    cards = {card.name: card for name in ("core", edition) for card in shipped_pack(name).cards}
    commands = {name: cls for name, cls in COMMANDS.items() if edition in cls.editions}
    return Ruleset(edition, cards, commands)
