"""The built-in bots, and the decks that they are dealt."""
