"""Any game with turns as a PettingZoo environment (docs/learning.md). The public names are `__all__`."""

from importlib.util import find_spec
from typing import TYPE_CHECKING

if _missing := [name for name in ("numpy", "gymnasium", "pettingzoo") if not find_spec(name)]:
    raise ModuleNotFoundError(
        'gamebatch.env needs the extra "learn": pip install ".[learn]" in the checkout', name=_missing[0]
    )

from gamebatch.api import Paths, Rules, ScenarioSource
from gamebatch.env._encoder import MAX_HAND, MAX_OPTIONS, Encoder

if TYPE_CHECKING:
    from gamebatch.env._environment import Environment

__all__ = ["Encoder", "env"]


def env(
    *,
    decks: ScenarioSource | None = None,
    edition: str | None = None,
    packs: Paths = (),
    max_rounds: int = 100,
    max_moves: int = 10_000,
    max_hand: int = MAX_HAND,
    max_options: int = MAX_OPTIONS,
    render_mode: str | None = None,
    rules: Rules = None,
    players: int | None = None,
) -> "Environment":
    """A PettingZoo AEC environment that deals games as a tournament does. Call `reset` first."""
    # A bot needs only the encoder, and starts sooner without PettingZoo.
    from gamebatch.env._environment import Environment

    return Environment(
        decks, edition, packs, max_rounds, max_moves, max_hand, max_options, render_mode, rules, players
    )
