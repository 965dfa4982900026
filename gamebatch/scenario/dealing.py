"""A game's state before its first command (section 2 of the rules)."""

from gamebatch.documents.text import Json
from gamebatch.engine import turns
from gamebatch.engine.ruleset import Ruleset
from gamebatch.engine.shuffle import shuffled
from gamebatch.engine.state import State
from gamebatch.scenario.model import Game


def deal(ruleset: Ruleset, game: Game, events: list[dict[str, Json]] | None = None) -> State:
    state = State(
        ruleset, game.heroes, [shuffled(deck, game.seed) for deck in game.decks], game.starting_player
    )
    state.listen(events)
    turns.start_round(state)
    turns.announce_turn(state, "turnStart")
    return state
