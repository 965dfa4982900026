"""Replays as self-contained web pages. The page only draws: states and events come from the engine."""
