"""A large scenario in the course's format: varied games, each played to its end."""

import random
from typing import Any

from gamebatch.documents.document import from_value
from gamebatch.games.gwentstone.actions.base import Action, Move, Query
from gamebatch.games.gwentstone.actions.legal_moves import legal_moves
from gamebatch.games.gwentstone.cards.rulesets import assemble
from gamebatch.games.gwentstone.engine.state import State
from gamebatch.kit import Options
from gamebatch.replay.loading import read_settled

_DECKS = 8
_QUERY_SHARE = 0.28
_BLIND_MOVE_SHARE = 0.12
_MOST_COMMANDS = 1500


def random_card(rng: random.Random, edition: str, hero: bool = False) -> dict[str, Any]:
    card = rng.choice([card for card in assemble(edition).cards.values() if (card.kind == "hero") == hero])
    stats = card.defaults._replace(mana=rng.randint(1, 5), attack=rng.randint(1, 6), health=rng.randint(1, 9))
    # Long texts bring the output to twice the input's size.
    stats = stats._replace(description=stats.description * 4, colors=stats.colors * 4)
    return {key: value for key, value in card.output(stats).items() if not (hero and key == "health")}


def unplayed_scenario(rng: random.Random, games: int, edition: str, deck_size: int) -> dict[str, Any]:
    def decks() -> dict[str, Any]:
        lists = [[random_card(rng, edition) for _ in range(deck_size)] for _ in range(_DECKS)]
        return {"nrCardsInDeck": deck_size, "nrDecks": _DECKS, "decks": lists}

    def start() -> dict[str, Any]:
        return {
            "playerOneDeckIdx": rng.randrange(_DECKS),
            "playerTwoDeckIdx": rng.randrange(_DECKS),
            "shuffleSeed": rng.randrange(2**31),
            "playerOneHero": random_card(rng, edition, hero=True),
            "playerTwoHero": random_card(rng, edition, hero=True),
            "startingPlayer": rng.randint(1, 2),
        }

    unplayed = [{"startGame": start(), "actions": []} for _ in range(games)]
    return {"playerOneDecks": decks(), "playerTwoDecks": decks(), "games": unplayed}


def played_scenario(games: int, seed: int = 1, edition: str = "classic") -> dict[str, Any]:
    rng = random.Random(seed)
    source = unplayed_scenario(rng, games, edition, deck_size=25)
    scenario = read_settled(from_value("workload", source), Options())
    for written, game in zip(source["games"], scenario.games, strict=True):
        state = scenario.rules.new_state(game.setup)
        while not state.is_over and len(written["actions"]) < _MOST_COMMANDS:
            action = _next_action(state, rng)
            action.perform(state)
            written["actions"].append(action.to_json())
    return source


def _next_action(state: State, rng: random.Random) -> Action:
    commands = state.ruleset.commands.values()
    roll = rng.random()
    if roll < _QUERY_SHARE:
        query: type[Query] = rng.choice([cls for cls in commands if issubclass(cls, Query)])
        return query(
            *(rng.choice(argument.possible_values(state) or ()) for argument in query.arguments.values())
        )
    if roll < _QUERY_SHARE + _BLIND_MOVE_SHARE:
        move = rng.choice([cls for cls in commands if issubclass(cls, Move)])
        if blind := move.candidates(state):
            return rng.choice(blind)
    return rng.choice(legal_moves(state))
