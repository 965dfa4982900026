"""Whether a player can force a win."""
