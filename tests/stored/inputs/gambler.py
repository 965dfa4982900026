"""A bot whose moves depend on the seed that the referee gives `random`."""

import random


def choose(view, moves):
    return random.choice(moves)
