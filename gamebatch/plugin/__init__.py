"""Commands and cards in Python. The public API for plug-ins is `__all__`, and nothing else."""

from gamebatch.games.gwentstone.actions.arguments import (
    AffectedRow,
    Attacked,
    Attacker,
    HandIndex,
    PlayerIndex,
)
from gamebatch.games.gwentstone.plugins import loader as _loader
from gamebatch.games.gwentstone.plugins.bases import (
    Check,
    Environment,
    Hero,
    Minion,
    Move,
    Number,
    Query,
    Secret,
    SpecialMinion,
    Spell,
    card,
    check,
    command,
)
from gamebatch.games.gwentstone.plugins.context import Context, Piece
from gamebatch.kit import Refusal

__all__ = [
    "AffectedRow",
    "Attacked",
    "Attacker",
    "Check",
    "Context",
    "Environment",
    "HandIndex",
    "Hero",
    "Minion",
    "Move",
    "Number",
    "Piece",
    "PlayerIndex",
    "Query",
    "Refusal",
    "Secret",
    "SpecialMinion",
    "Spell",
    "card",
    "check",
    "command",
]


def _unpickle_command(command: str, values: tuple[object, ...], plugins: tuple[str, ...]) -> object:
    # Stored pickles name this function, so it must stay where it is.
    return _loader.find_command(command, plugins)(*values)
