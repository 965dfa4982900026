"""Commands and cards in Python. The public API for plug-ins is `__all__`, and nothing else."""

from gamebatch.games.gwentstone.core.commands.base import (
    AffectedRow,
    Attacked,
    Attacker,
    HandIndex,
    PlayerIndex,
)
from gamebatch.games.gwentstone.plugins.bases import (
    Environment,
    Hero,
    Minion,
    Move,
    Number,
    Query,
    SpecialMinion,
    card,
    command,
)
from gamebatch.games.gwentstone.plugins.context import Context, Piece
from gamebatch.kit import Refusal

__all__ = [
    "AffectedRow",
    "Attacked",
    "Attacker",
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
    "SpecialMinion",
    "card",
    "command",
]
