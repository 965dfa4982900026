"""Commands and cards in Python. The public API for plug-ins is `__all__`, and nothing else."""

from gamebatch.games.gwentstone.actions.arguments import (
    AffectedRow,
    Attacked,
    Attacker,
    HandIndex,
    PlayerIndex,
)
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
