"""A state that fits what a player knows. Bots ask for one at every move, so most skip the JSON of a view."""

from collections import deque
from random import Random

from gamebatch.games.gwentstone.engine.pieces import Card, Stats
from gamebatch.games.gwentstone.engine.state import State
from gamebatch.games.gwentstone.saves.places import in_listed_order, unseen_cards
from gamebatch.games.gwentstone.saves.reading import sample
from gamebatch.games.gwentstone.saves.writing import view


def guess(state: State, viewer: int, rng: Random) -> State:
    """Return just what sampling the player's view would, with the same draws from `rng`."""
    if state.ruleset.is_rich or state.choice:
        return sample(view(state, viewer), rng, [plugin.reference for plugin in state.ruleset.plugins])
    twin = state.copy()
    twin.generator = rng.getrandbits(48)
    twin.earlier_wins, twin.steps = (0, 0), 0
    for unit in twin.units():
        # Such a view shows only a unit's present stats.
        stats, printed = unit.card.stats, unit.card.json
        if stats.attack != unit.attack or stats.health != unit.health:
            stats = Stats(stats.mana, unit.attack, unit.health, stats.description, stats.colors)
            printed = unit.type.output(stats)
        unit.card = Card(f"unit{unit.entered}", unit.type, stats, printed)
    for player in twin.players:
        unseen = in_listed_order(unseen_cards(twin, player, viewer))
        rng.shuffle(unseen)
        known = player.hand if player.number == viewer else []
        prefix = f"p{player.number}.sample"
        cards = [card.with_id(f"{prefix}{index}") for index, card in enumerate(known + unseen)]
        held = len(player.hand)
        player.hand, player.deck, player.graveyard = cards[:held], deque(cards[held:]), ()
    return twin
