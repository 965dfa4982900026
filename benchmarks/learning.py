"""The learning environment's speed, and the strength of the example's policy."""

import random
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import orjson

import gamebatch
from benchmarks.measure import GAMEBATCH, Figure, scaled
from gamebatch.env import env

_EXAMPLES = Path(__file__).resolve().parent.parent / "examples"
_ROUNDS = 41


def steps(folder: Path) -> Iterator[Figure]:
    """An episode of random actions, against a playout of the same deal that takes a view before each move."""
    for packs in ([], ["expansion", "arcana"]):
        game, rng = env(packs=packs), random.Random(1)
        samples = []
        for seed in range(_ROUNDS):
            made, started = 0, time.perf_counter()
            game.reset(seed=seed)
            state = game.game_state()
            for _ in game.agent_iter():
                legal = game.last()[0]["action_mask"].nonzero()[0]
                game.step(rng.choice(legal.tolist()) if len(legal) else None)
                made += 1
            samples.append((made / (time.perf_counter() - started), _viewed_moves_a_second(state, rng)))
        ours, theirs = sorted(samples, key=lambda sample: sample[0] / sample[1])[_ROUNDS // 2]
        what = f"steps with {' and '.join(packs) or 'no packs'}, against moves with a view"
        yield Figure(what, ours, theirs, "a second", 0.25, higher_is_better=True)


def _viewed_moves_a_second(state: gamebatch.GameState, rng: random.Random) -> float:
    made, started = 0, time.perf_counter()
    while not state.is_over and state.round <= 100:
        gamebatch.player_view(state, state.current_player)
        state.step(rng.choice(gamebatch.legal_actions(state)))
        made += 1
    return made / (time.perf_counter() - started)


def policy(folder: Path) -> Iterator[Figure]:
    """The example, trained afresh, in a tournament."""
    for name in ("train.py", "policy.py"):
        shutil.copy(_EXAMPLES / name, folder)
    subprocess.run([sys.executable, folder / "train.py"], check=True, capture_output=True)
    games, out = scaled(1000), folder / "policy-cup"
    flags = ["--games", str(games), "--no-save", "--out", str(out)]
    command = [*GAMEBATCH, "tournament", str(folder / "policy.py"), "random", *flags]
    subprocess.run(command, check=True, capture_output=True)
    records = map(orjson.loads, (out / "results.jsonl").read_bytes().splitlines())
    wins = sum(record["winner"] == "policy" for record in records)
    yield Figure("the example's wins against random", wins, games, "games", 0.8, higher_is_better=True)
