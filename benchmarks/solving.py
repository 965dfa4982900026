"""`solve` with seven attackers against four defenders, on both sides of the line between yes and no."""

import random
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import orjson

import gamebatch
from benchmarks.measure import GAMEBATCH, Figure, costs, scaled
from gamebatch.tools.solving.search import solve

_POSITIONS = 100
_HEROES = ("Lord Royce", "Empress Thorina", "King Mudface", "General Kocioraw")
_FRONT = ("The Ripper", "Miraj", "Warden")
_BACK = ("The Cursed One", "Disciple", "Berserker", "Sentinel")


def battle(seed: int, hero_health: int, hand: tuple[str, ...] = ()) -> dict[str, Any]:
    """No two attackers are alike, two to four defenders are tanks, and the hero's ability is ready."""
    rng = random.Random(seed)
    attacks, healths = rng.sample(range(1, 10), 7), rng.sample(range(1, 10), 7)
    names = ["The Ripper", "Miraj", rng.choice(_FRONT), "The Cursed One", *rng.choices(_BACK, k=3)]
    own = [
        {"name": name, "attackDamage": attack, "health": health}
        for name, attack, health in zip(names, attacks, healths, strict=True)
    ]
    names = ["Goliath", "Warden", *rng.choices(["Goliath", "Warden", "Miraj"], k=2)]
    enemies = [
        {"name": name, "attackDamage": attack, "health": health}
        for name, attack, health in zip(
            names, rng.sample(range(1, 9), 4), rng.sample(range(2, 12), 4), strict=True
        )
    ]
    setup = {
        "table": [[], enemies, own[:3], own[3:]],
        "hands": [list(hand), []],
        "mana": [5, 0],
        "heroHealth": [30, hero_health],
    }
    start = {"playerOneHero": _HEROES[seed % 4], "playerTwoHero": "Lord Royce", "setup": setup}
    return {"edition": "classic", "games": [{"startGame": start, "actions": []}]}


def solving(folder: Path) -> Iterator[Figure]:
    slowest: dict[str, tuple[float, dict[str, Any]]] = {}
    for seed in range(scaled(_POSITIONS)):
        # The hardest "no" is the first, at one point of health more than the attackers can deal.
        for health in range(1, 100):
            scenario = battle(seed, health)
            state = gamebatch.create_game(scenario)
            started = time.perf_counter()
            answer = solve(state._game.win_solver(), state._state).answer
            seconds = time.perf_counter() - started
            if answer == "unknown":
                raise AssertionError(f"no answer for seed {seed} at {health} health")
            if seconds > slowest.get(answer, (0, None))[0]:
                slowest[answer] = seconds, scenario
            if answer == "no":
                break
    for kind, (_, scenario) in slowest.items():
        path = folder / f"solve-{kind}.json"
        path.write_bytes(orjson.dumps(scenario))
        (cost,) = costs([*GAMEBATCH, "solve", path, "--expect", kind], rounds=5)
        yield Figure(f'the slowest "{kind}", as a whole process, against 2 s', cost.seconds, 2, "s", 1.0)
