"""Random episodes for the tests of learning."""

import random

import numpy as np

from gamebatch.env import env
from tests.packs import pack, random_scenario
from tests.random_cards import random_cards
from tests.support import write

RULES = {
    "lite": {},
    "classic": {"edition": "classic"},
    "expansion": {"packs": ["expansion"]},
    "arcana": {"packs": ["expansion", "arcana"]},
}


def legal(game):
    return np.flatnonzero(game.observe(game.agent_selection)["action_mask"]).tolist()


def has_ended(game):
    return any(game.terminations.values()) or any(game.truncations.values())


def decisions(game, seed):
    """Play an episode at random, and stop before each move to give the player who makes it."""
    rng = random.Random(seed)
    game.reset(seed=seed)
    while not has_ended(game):
        yield int(game.agent_selection[-1])
        game.step(rng.choice(legal(game)))


def play_out(game, seed=0):
    return len(list(decisions(game, seed)))


def with_random_cards(seed, **settings):
    """An environment of made-up spells, secrets and minions. It writes their pack to the current folder."""
    cards = random_cards(random.Random(seed))
    write("made.json", pack(*cards))
    decks = random_scenario(seed, [card["name"] for card in cards], ["Lord Royce"])
    return env(decks=decks, packs=["made.json"], **settings)


def are_equal(one, other):
    return one.keys() == other.keys() and all(np.array_equal(one[key], other[key]) for key in one)
