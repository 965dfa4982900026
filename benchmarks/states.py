"""Copying and keying a state, beside one move of a random playout."""

import random
import time
from collections.abc import Iterator
from pathlib import Path

import gamebatch
from benchmarks.measure import Figure
from benchmarks.playouts import play_out
from benchmarks.workload import unplayed_scenario

_GAMES = 40
_ROUNDS = 41


def _our_moves_a_second(openings: list[gamebatch.GameState], rng: random.Random) -> float:
    started = time.perf_counter()
    return play_out(openings, rng) / (time.perf_counter() - started)


def _copy_seconds(states: list[gamebatch.GameState]) -> float:
    started = time.perf_counter()
    for state in states:
        state.copy()
    return (time.perf_counter() - started) / len(states)


def _key_seconds(states: list[gamebatch.GameState]) -> float:
    started = time.perf_counter()
    for state in states:
        hash(state.key())
    return (time.perf_counter() - started) / len(states)


def states(folder: Path) -> Iterator[Figure]:
    rng = random.Random(1)
    scenario = unplayed_scenario(rng, _GAMES, "lite", deck_size=20)
    openings = [gamebatch.create_game(scenario, game) for game in range(_GAMES)]
    positions = []
    for state in openings:
        while not state.is_over and state.round < 50:
            positions.append(state)
            state = gamebatch.apply(state, rng.choice(gamebatch.legal_actions(state))).state
    for what, seconds in (("state.copy()", _copy_seconds), ("hash(state.key())", _key_seconds)):
        pairs = [(seconds(positions), 1 / _our_moves_a_second(openings, rng)) for _ in range(_ROUNDS)]
        # A round is short, so a busy moment hits both sides of its ratio alike. The middle round is reported.
        ours, moving = sorted(pairs, key=lambda pair: pair[0] / pair[1])[_ROUNDS // 2]
        yield Figure(f"{what} against one random move", ours * 1e6, moving * 1e6, "microseconds", 2.0)
