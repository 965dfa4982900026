"""Whether a player can force a win this turn."""
