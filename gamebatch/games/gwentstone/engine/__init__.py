"""The state of a game, and every change to it: the table, turns and events."""
