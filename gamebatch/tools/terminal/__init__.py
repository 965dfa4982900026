"""Playing a game by hand in the terminal."""
