"""Random playouts. As a script it prints their moves a second, for a file and its number of games.

It uses only the public API, so an earlier release can run it too.
"""

import random
import sys
import time

import gamebatch

_MOST_MOVES = 400


def play_out(openings: list[gamebatch.GameState], rng: random.Random) -> int:
    """Play a copy of each game at random, and return the number of moves."""
    made = 0
    for opening in openings:
        state = opening.copy()
        for _ in range(_MOST_MOVES):
            moves = gamebatch.legal_actions(state)
            if not moves:
                break
            state.step(rng.choice(moves))
            made += 1
    return made


if __name__ == "__main__":
    games = [gamebatch.create_game(sys.argv[1], game) for game in range(int(sys.argv[2]))]
    started = time.process_time()
    print(play_out(games * 8, random.Random(1)) / (time.process_time() - started))
