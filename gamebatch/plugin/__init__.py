"""Commands and cards in Python. The public API for plug-ins is `__all__`, and nothing else."""

from gamebatch.actions.arguments import AffectedRow, Attacked, Attacker, HandIndex, PlayerIndex
from gamebatch.engine.rules import Refusal
from gamebatch.plugin._bases import (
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
from gamebatch.plugin._context import Context, Piece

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
