"""Which bots meet in a tournament: every group of them, or a balanced sample when there are too many."""

import math
from collections import Counter
from itertools import combinations
from random import Random

from gamebatch.documents.text import plural

_ENOUGH_GROUPS = 50
_SHUFFLES = 50

Group = tuple[int, ...]


def groups(bots: int, players: int, seed: int) -> list[Group]:
    """The groups, as indexes of bots. Every bot is in equally many. Pairs are never sampled."""
    circles = math.ceil(_ENOUGH_GROUPS / bots)
    if players == 2 or math.comb(bots, players) <= circles * bots:
        return list(combinations(range(bots), players))
    rng = Random(f"{seed} groups")
    chosen: list[Group] = []
    for _ in range(circles):
        candidates = [chosen + _circle(bots, players, rng) for _ in range(_SHUFFLES)]
        chosen = min(candidates, key=_unevenness)
    return chosen


def _circle(bots: int, players: int, rng: Random) -> list[Group]:
    """Stand the bots in a circle at random, and take every run of neighbours. That links them all."""
    twice_round = rng.sample(range(bots), bots) * 2
    return [tuple(sorted(twice_round[start : start + players])) for start in range(bots)]


def _unevenness(chosen: list[Group]) -> tuple[int, int]:
    """It is least when no group is repeated, and every two bots meet equally often."""
    meetings = Counter(pair for group in chosen for pair in combinations(group, 2))
    return len(chosen) - len(set(chosen)), sum(times**2 for times in meetings.values())


def groups_text(bots: int, players: int, played: int) -> str:
    possible = math.comb(bots, players)
    if played == possible:
        return f"every group of {players} bots ({plural(played, 'group')})"
    return (
        f"a sample of {played:,} of the {possible:,} groups of {players} bots, "
        f"with each bot in {played * players // bots:,}"
    )
