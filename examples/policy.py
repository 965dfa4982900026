"""A small policy network, and a tournament bot that plays it. train.py makes its weights."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gamebatch.env import Encoder

Array = NDArray[Any]
WEIGHTS = Path(__file__).with_name("policy.npz")
encoder = Encoder()


def forward(weights: dict[str, Array], seen: dict[str, Array]) -> tuple[Array, Array, Array, Array]:
    """Return the inputs, the hidden layer, the legal actions and the chance of each."""
    inputs = np.arcsinh(seen["observation"])  # Observations are raw counts.
    hidden = np.tanh(inputs @ weights["hidden"])
    legal = np.flatnonzero(seen["action_mask"])
    scores = weights["out"][legal] @ hidden + weights["bias"][legal]
    chances = np.exp(scores - scores.max())
    return inputs, hidden, legal, chances / chances.sum()


@cache
def trained() -> dict[str, Array]:
    return dict(np.load(WEIGHTS))


def choose(view: dict[str, Any], moves: list[dict[str, Any]]) -> dict[str, Any]:
    *_, legal, chances = forward(trained(), encoder.observe(view, moves))
    return encoder.move(view, legal[chances.argmax()])
