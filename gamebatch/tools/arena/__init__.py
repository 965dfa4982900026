"""Users' bots, and tournaments between bots, for any game."""
