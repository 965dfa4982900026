"""The game itself: state, table, turn order, shuffle, numbered rules and events."""
