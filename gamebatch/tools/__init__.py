"""The tools. They know a game only through the kit."""
