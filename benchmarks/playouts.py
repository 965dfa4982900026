"""Random playouts through the public API, beside python-chess doing the same."""

import random
import time
from collections.abc import Iterator
from pathlib import Path

import chess

import gamebatch
from benchmarks.measure import Figure
from benchmarks.workload import unplayed_scenario
from gamebatch.system.compiled import IS_COMPILED

_GAMES = 40
_CHESS_GAMES = 8
_MOST_MOVES = 400
_ROUNDS = 41


def _our_moves_a_second(openings: list[gamebatch.GameState], rng: random.Random) -> float:
    made, started = 0, time.perf_counter()
    for opening in openings:
        state = opening.copy()
        for _ in range(_MOST_MOVES):
            moves = gamebatch.legal_actions(state)
            if not moves:
                break
            state.step(rng.choice(moves))
            made += 1
    return made / (time.perf_counter() - started)


def _chess_moves_a_second(rng: random.Random) -> float:
    made, started = 0, time.perf_counter()
    for _ in range(_CHESS_GAMES):
        board = chess.Board()
        for _ in range(_MOST_MOVES):
            moves = list(board.legal_moves)
            if not moves:
                break
            board.push(rng.choice(moves))
            made += 1
    return made / (time.perf_counter() - started)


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


def playouts(folder: Path) -> Iterator[Figure]:
    rng = random.Random(1)
    scenario = unplayed_scenario(rng, _GAMES, "lite", deck_size=20)
    openings = [gamebatch.create_game(scenario, game) for game in range(_GAMES)]
    positions = []
    for state in openings:
        while not state.is_over and state.round < 50:
            positions.append(state)
            state = gamebatch.apply(state, rng.choice(gamebatch.legal_actions(state))).state
    samples = [
        (_our_moves_a_second(openings, rng), _chess_moves_a_second(rng), _copy_seconds(positions))
        for _ in range(_ROUNDS)
    ]
    # A round is short, so a busy moment hits both sides of its ratio alike. The middle round is reported.
    ours, theirs, _ = sorted(samples, key=lambda sample: sample[0] / sample[1])[_ROUNDS // 2]
    yield Figure(
        "random playouts against python-chess",
        ours,
        theirs,
        "moves/s",
        5 if IS_COMPILED else 2.5,
        higher_is_better=True,
    )
    ours, _, copying = sorted(samples, key=lambda sample: sample[0] * sample[2])[_ROUNDS // 2]
    yield Figure("state.copy() against one such move", copying * 1e6, 1e6 / ours, "microseconds", 2.0)
    pairs = [(_key_seconds(positions), 1 / _our_moves_a_second(openings, rng)) for _ in range(_ROUNDS)]
    keying, moving = sorted(pairs, key=lambda pair: pair[0] / pair[1])[_ROUNDS // 2]
    yield Figure("hash(state.key()) against one such move", keying * 1e6, moving * 1e6, "microseconds", 2.0)
