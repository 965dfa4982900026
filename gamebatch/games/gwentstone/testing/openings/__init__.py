"""Reaching a written position from decks and moves, for engines that know no "setup"."""
