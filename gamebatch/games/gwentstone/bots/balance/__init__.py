"""How strong decks, heroes and cards are, from the records of many games."""
