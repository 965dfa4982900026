"""The game itself: state, table, turns, commands and effects."""
