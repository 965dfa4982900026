"""Holding a tournament's records against its saved games."""

from gamebatch.documents.document import decode
from gamebatch.kit import Options
from gamebatch.replay.loading import read_settled
from gamebatch.tools.arena.records import OUTCOMES, GameRecord, is_melee, story


def contradiction(record: GameRecord, path: str, content: bytes, options: Options) -> str | None:
    """What the record says that its saved game does not bear out."""
    scenario = read_settled(decode(path, content), options)
    if not str(scenario.document.value.get("comment")).startswith(story(record)):
        return "its players or its result are not those in the saved game's comment"
    game = scenario.games[0]
    state = scenario.rules.new_state(game.setup)
    for action in game.actions:
        action.perform(state)
    outcome = state.outcome()
    if (outcome is not None) != (record["end"] in OUTCOMES):
        return f"the saved game {'does not end' if outcome is None else 'is played to its end'}"
    # In a melee the places decide, and a ship that wins may have forfeited.
    if outcome is not None and not is_melee(record):
        winner = None if outcome.winner is None else record["bots"][outcome.winner - 1]
        if winner != record["winner"]:
            return "the saved game has another winner"
    return None
