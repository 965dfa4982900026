"""How fair a game is, and how strong its cards are, from the records of many games."""
