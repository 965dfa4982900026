"""The games that come with gamebatch. Each has a module `game`, whose `GAME` the tools use."""
