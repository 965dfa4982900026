"""GwentStone, the card game of the course."""
