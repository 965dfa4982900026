"""Commands: one class each, registered under its JSON name."""

# Importing a module registers its commands. This is the order of legal moves.
from gamebatch.games.gwentstone.core.commands import choices, moves, queries  # noqa: F401
