"""`GameState.key()`: equal for equal positions, and different whenever the future can differ."""

import json
import random

import pytest

import gamebatch
from gamebatch import GameState, apply, legal_actions
from tests.packs import EXPANSION, random_scenario
from tests.random_cards import random_game
from tests.support import ROOT, read

CLASSIC = [
    "Sentinel",
    "Goliath",
    "The Ripper",
    "Miraj",
    "The Cursed One",
    "Disciple",
    "Firestorm",
    "Heart Hound",
]
ARCANA = [card["name"] for card in read(ROOT / "cards/arcana.json")["cards"] if card["kind"] != "hero"]
POOLS = {
    "classic": CLASSIC,
    "expansion": [*EXPANSION, "Night Piper", "Toll Keeper", "Miraj"],
    "arcana": ARCANA,
}
GAMES = [(pool, seed) for pool in (*POOLS, "random") for seed in range(3)]


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def positions(pool, seed, most=60):
    if pool == "random":
        return [state for state, _ in random_game(seed)[1]]
    packs = [] if pool == "classic" else [pool]
    scenario = random_scenario(seed, POOLS[pool], ["Empress Thorina", "General Kocioraw"], packs=packs)
    found, rng = [gamebatch.create_game(scenario)], random.Random(seed)
    while len(found) < most and not found[-1].is_over:
        found.append(apply(found[-1], rng.choice(legal_actions(found[-1]))).state)
    return found


@pytest.mark.parametrize(("pool", "seed"), GAMES)
def test_a_copy_and_a_reloaded_twin_have_the_same_key(pool, seed):
    for state in positions(pool, seed):
        twin = GameState.from_json(json.loads(json.dumps(state.to_json())))
        assert twin.key() == state.key()
        assert hash(state.copy().key()) == hash(state.key())
