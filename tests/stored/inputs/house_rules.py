"""A plug-in. The .dist-info folder beside it makes it an entry point, so that its pickles hold no path."""

from typing import Annotated

from gamebatch import plugin


@plugin.command("tithe")
class Tithe(plugin.Move):
    """Damage one of your minions, and gain that much mana."""

    minion: plugin.Attacker
    size: Annotated[int, plugin.Number("size", 1, 2)]

    def checks(self, game):
        piece = game.at(self.minion)
        if piece is None or piece.owner != game.player:
            yield plugin.Refusal("house.1", "You have no minion there.")

    def effect(self, game):
        game.damage(game.at(self.minion), self.size)
        game.mana(self.size)


@plugin.card("Poet")
class Poet(plugin.Minion):
    """When it dies, or its turn ends, it deals the enemy hero some damage."""

    mana, attack, health = 2, 1, 1
    counters = {"verse": 2}

    def on_died(self, game):
        game.damage(game.select("enemyHero"), 1 + game.random(3))

    def on_turn_end(self, game):
        game.counter(game.this, "verse", 1)
        game.damage(game.select("enemyHero"), game.this.counters["verse"])
