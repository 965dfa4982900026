"""GwentStone's side of the web app. web_app.py joins its parts."""

from gamebatch.games.gwentstone.rules import GwentStone
from gamebatch.replay.rules import find_game


def gwentstone() -> GwentStone:
    """The game with all its parts. It is found by name, as in any worker process."""
    game = find_game(GwentStone.name)
    assert isinstance(game, GwentStone)
    return game
