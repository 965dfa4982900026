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
_EPISODES = 40


def steps(folder: Path) -> Iterator[Figure]:
    """Episodes of random actions, against playouts of the same deals that take a view before each move."""
    for packs in ([], ["expansion", "arcana"]):
        game, rng = env(packs=packs), random.Random(1)
        stepped, moved, stepping, moving = 0, 0, 0.0, 0.0
        for seed in range(_EPISODES):
            started = time.process_time()
            game.reset(seed=seed)
            state = game.game_state()
            for _ in game.agent_iter():
                legal = game.last()[0]["action_mask"].nonzero()[0].tolist()
                game.step(rng.choice(legal) if legal else None)
                stepped += bool(legal)
            halfway = time.process_time()
            moved += _play_with_views(state, rng)
            stepping += halfway - started
            moving += time.process_time() - halfway
        what = f"steps with {' and '.join(packs) or 'no packs'}, against moves with a view"
        yield Figure(what, stepped / stepping, moved / moving, "a second", 0.25, higher_is_better=True)


def _play_with_views(state: gamebatch.GameState, rng: random.Random) -> int:
    made = 0
    while not state.is_over and state.round <= 100:
        gamebatch.player_view(state, state.current_player)
        state.step(rng.choice(gamebatch.legal_actions(state)))
        made += 1
    return made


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
