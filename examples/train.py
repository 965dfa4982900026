"""Train policy.py against random moves, with REINFORCE. Usage: python train.py [GAMES]"""

import sys

import numpy as np
from policy import WEIGHTS, Array, encoder, forward

from gamebatch.env import env

HIDDEN = 32
RATE = 0.05
rng = np.random.default_rng(0)
game = env()


def play(weights: dict[str, Array], learner: str) -> tuple[dict[str, Array], float]:
    """Play one game. Return the gradient of the log chance of the learner's moves, and its reward."""
    gradient = {name: np.zeros_like(values) for name, values in weights.items()}
    result = 0.0
    game.reset(seed=int(rng.integers(2**31)))
    for agent in game.agent_iter():
        seen, reward, terminated, truncated, _ = game.last()
        if agent == learner:
            result += reward
        if terminated or truncated:
            game.step(None)
        elif agent != learner:
            game.step(rng.choice(np.flatnonzero(seen["action_mask"])))
        else:
            inputs, hidden, legal, chances = forward(weights, seen)
            pick = rng.choice(len(legal), p=chances)
            error = np.eye(len(legal))[pick] - chances
            gradient["bias"][legal] += error
            # Scaled down, so that this layer moves a score no faster than the bias does.
            gradient["out"][legal] += np.outer(error, hidden) / HIDDEN
            used = np.flatnonzero(inputs)
            hidden_error = error @ weights["out"][legal] * (1 - hidden**2)
            gradient["hidden"][used] += np.outer(inputs[used], hidden_error)
            game.step(legal[pick])
    return gradient, result


def train(games: int) -> dict[str, Array]:
    weights = {
        "hidden": rng.normal(0, 0.05, (encoder.observation_size, HIDDEN)),
        "out": np.zeros((encoder.action_count, HIDDEN)),
        "bias": np.zeros(encoder.action_count),
    }
    baseline, wins = 0.0, 0
    for number in range(1, games + 1):
        gradient, result = play(weights, learner=game.possible_agents[number % 2])
        for name in weights:
            weights[name] += RATE * (result - baseline) * gradient[name]
        baseline += 0.05 * (result - baseline)
        wins += result > 0
        if number % 200 == 0:
            print(f"{number} games: won {wins / 200:.0%} of the last 200", flush=True)
            wins = 0
    return weights


if __name__ == "__main__":
    weights = train(int(sys.argv[1]) if sys.argv[1:] else 1000)
    np.savez(WEIGHTS, hidden=weights["hidden"], out=weights["out"], bias=weights["bias"])
