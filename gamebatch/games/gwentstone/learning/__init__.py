"""Moves as numbers and views as arrays, for `gamebatch.env`."""
