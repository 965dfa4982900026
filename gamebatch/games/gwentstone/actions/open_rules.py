"""The cases that the course leaves open. Other engines crash on them, or disagree."""

from gamebatch.games.gwentstone.actions.base import Action, Move
from gamebatch.games.gwentstone.actions.moves import UseEnvironmentCard, UseHeroAbility
from gamebatch.games.gwentstone.actions.queries import (
    GetCardAtPosition,
    GetPlayerHero,
    GetTotalGamesPlayed,
)
from gamebatch.games.gwentstone.engine.rules import MIRROR_ROW_FULL, REFUSALS, ROWS
from gamebatch.games.gwentstone.engine.state import State

# Each open rule, with the case that it decides.
OPEN_RULES = {
    "3.4": "the health of a fallen hero",
    "4.14": "an ability aimed at an empty row",
    **{rule: refusal.message.rstrip(".") for rule, refusal in REFUSALS.items() if rule.startswith("5.0.")},
    "6.7": "a position beyond the table",
    "6.9": "the count of games while one is unfinished",
}


def aims_at_empty_row(action: Action, state: State) -> bool:
    return isinstance(action, UseHeroAbility | UseEnvironmentCard) and not state.rows[action.row]


def open_rule(action: Action, state: State, earlier_games: int) -> str | None:
    """The open rule that this command would touch now, if any."""
    if isinstance(action, Move):
        refusal = action.refusal(state)
        if refusal and refusal.rule in OPEN_RULES:
            return refusal.rule
        if aims_at_empty_row(action, state) and refusal in (None, MIRROR_ROW_FULL):
            return "4.14"
    elif isinstance(action, GetPlayerHero) and state.players[action.player - 1].hero.health <= 0:
        return "3.4"
    elif isinstance(action, GetCardAtPosition) and (
        action.x >= ROWS or action.y >= state.ruleset.settings.row_size
    ):
        return "6.7"
    elif isinstance(action, GetTotalGamesPlayed) and sum(state.wins()) != earlier_games + 1:
        return "6.9"
    return None
