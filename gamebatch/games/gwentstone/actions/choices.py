"""Seeing and answering a pending choice."""

from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.actions.arguments import OptionIndex
from gamebatch.games.gwentstone.actions.base import Move, Query
from gamebatch.games.gwentstone.engine import machine, rules
from gamebatch.games.gwentstone.engine.events import announce
from gamebatch.games.gwentstone.engine.machine import describe_choice, describe_option
from gamebatch.games.gwentstone.engine.state import State
from gamebatch.kit import Refusal


class Choose(Move):
    """Answer the pending choice with one of the options that getChoice lists."""

    command = "choose"
    rule = "5.7"
    option: OptionIndex

    def refusal(self, state: State) -> Refusal | None:
        failed = [rules.GAME_OVER] if state.is_over else self.checks(state)
        return state.ruleset.reported(self.command, failed) if failed else None

    def checks(self, state: State) -> list[Refusal]:
        if state.choice is None:
            return [rules.NO_CHOICE]
        return [rules.NO_OPTION] if self.option >= len(state.choice.options) else []

    def take_effect(self, state: State) -> None:
        assert state.choice
        player, options = state.choice
        if state.events is not None:
            option = describe_option(state, player, options[self.option])
            # An option with a place in the hand says by that whose secret it is.
            is_marked = "zone" in option and GetChoice().seen_by(state)
            announce(
                state, "chosen", "5.7", player, option=option, **({"seenBy": [player]} if is_marked else {})
            )
        machine.answer(state, options[self.option])


class GetChoice(Query):
    """Show the pending choice and its options, or null if there is none."""

    command = "getChoice"
    rule = "6.10"

    def answer(self, state: State) -> Json:
        return describe_choice(state)

    def seen_by(self, state: State) -> list[int] | None:
        question = machine.pending_question(state) if state.choice else None
        return [state.current_player] if question and question.is_secret else None
