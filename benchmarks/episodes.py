"""Prints the steps a second of random episodes, and a digest of what they showed. It runs in any release.

Usage: episodes.py EPISODES [PACK...]
"""

import random
import sys
import time
from collections.abc import Callable
from zlib import crc32

from gamebatch.env import env
from gamebatch.env._encoder import Observation
from gamebatch.env._environment import Environment


def play(game: Environment, episodes: int, look: Callable[[Observation], object]) -> int:
    rng, steps = random.Random(1), 0
    for seed in range(episodes):
        game.reset(seed=seed)
        for _ in game.agent_iter():
            look(seen := game.last()[0])
            legal = seen["action_mask"].nonzero()[0].tolist()
            game.step(rng.choice(legal) if legal else None)
            steps += bool(legal)
    return steps


def main(episodes: int, packs: list[str]) -> None:
    game = env(packs=packs)
    digests: list[int] = []
    play(game, episodes // 10, lambda seen: digests.extend(crc32(part.tobytes()) for part in seen.values()))
    started = time.process_time()
    steps = play(game, episodes, len)
    print(steps / (time.process_time() - started), crc32(repr(digests).encode()))


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2:])
