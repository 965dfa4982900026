"""Live games for the board's tests. Some write a pack to the current folder."""

import random

from gamebatch.documents.document import from_value
from gamebatch.games.gwentstone.game import GAME
from gamebatch.kit import Options
from gamebatch.replay.loading import read_settled
from tests.packs import pack, random_scenario
from tests.random_cards import random_cards
from tests.support import position, write

KINDS = ("classic", "expansion", "arcana", "random")
PLUGIN = """
from typing import Annotated
from gamebatch import plugin

@plugin.command("castSpell")
class Cheer(plugin.Move):
    size: Annotated[int, plugin.Number("size", 1, 2)]

    def checks(self, game):
        if self.size > 1:
            yield plugin.Refusal("my.1", "Too loud.")

    def effect(self, game):
        game.mana(self.size)

@plugin.command("throw")
class Throw(plugin.Move):
    held: plugin.HandIndex
    target: plugin.Attacked

    def checks(self, game):
        if self.target[0] > 1:
            yield plugin.Refusal("my.2", "That is yours.")

    def effect(self, game):
        game.mana(1)

@plugin.check("placeCard")
class Never(plugin.Check):
    def checks(self, game):
        yield plugin.Refusal("my.3", "Not today.")
"""


def rules_and_setup(scenario, plugins=()):
    read = read_settled(from_value("test.json", scenario), Options(plugins=plugins))
    return read.rules, read.games[0].setup


def follow(rules, setup):
    return rules.web_app().follow(setup)


def staged(*cards, packs=("expansion", "arcana"), heroes=("Lord Royce", "King Mudface"), **setup):
    """A scenario that starts from a setup, with these cards and packs."""
    if cards:
        write("pack.json", pack(*cards))
        packs = (*packs, "pack.json")
    return position(heroes=heroes, **{"mana": [9, 9]} | setup) | {"edition": "classic", "packs": list(packs)}


def dealt(kind, seed):
    """The rules and the setup of a game with cheap cards: classic ones, a pack's, or random ones."""
    packs = [] if kind == "classic" else [kind]
    if kind == "random":
        packs = [f"random{seed}.json"]
        write(packs[0], pack(*random_cards(random.Random(seed))))
    cards = GAME.with_options(Options(packs=tuple(packs))).ruleset.cards
    new = [name for name in cards if name not in GAME.ruleset.cards]
    names = [name for name in [*cards, *new * 3] if cards[name].kind != "hero" and not cards[name].is_token]
    heroes = [name for name in cards if cards[name].kind == "hero"]
    return rules_and_setup(random_scenario(seed, names, heroes, edition="classic", packs=packs))


def gestures(frame, key="aims"):
    """Each gesture that a frame offers, or with "legal", each that it lights."""
    return [(offer["action"], offer["from"], aim) for offer in frame["offers"] for aim in offer[key]]


def make(game, *gesture):
    assert game.play(game.move_for(*gesture)) is None
