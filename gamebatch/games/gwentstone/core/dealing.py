"""A game's state before its first command (section 2 of the rules)."""

from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.core import table
from gamebatch.games.gwentstone.core.effects import phases
from gamebatch.games.gwentstone.core.opening import Game, Setup
from gamebatch.games.gwentstone.core.ruleset import Ruleset
from gamebatch.games.gwentstone.core.state import State


def deal(ruleset: Ruleset, game: Game, events: list[dict[str, Json]] | None = None) -> State:
    state = State(ruleset, game.heroes, game.dealt_decks(), game.starting_player, game.seed, game.mixes_seed)
    state.listen(events)
    if game.setup:
        _arrange(state, game.setup)
    else:
        phases.open_game(state)
    return state


def _arrange(state: State, setup: Setup) -> None:
    state.round = setup.round
    state.give_turn_to(setup.turn or state.starting_player)
    for index, player in enumerate(state.players):
        player.hand = list(setup.hands[index])
        player.mana = setup.mana[index]
        player.hero.health = setup.hero_health[index]
        player.hero.spent = setup.hero_spent[index]
    for placed in setup.minions:
        minion = table.add_minion(state, placed.card, placed.row)
        minion.frozen, minion.spent = placed.frozen, placed.spent
        minion.counters = placed.counters
