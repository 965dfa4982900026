"""A pending choice as JSON."""

from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.core.effects.machine import pending_question
from gamebatch.games.gwentstone.core.pieces import HERO_ROW, Card, Unit
from gamebatch.games.gwentstone.core.ruleset import CardType
from gamebatch.games.gwentstone.core.state import State


def describe_choice(state: State, viewer: int | None = None) -> dict[str, Json] | None:
    """Return the pending choice, if any. A `viewer` does not see options in the other player's hand."""
    if state.choice is None:
        return None
    player, options = state.choice
    question = pending_question(state)
    hidden = question is not None and question.is_secret and viewer not in (None, player)
    return {
        "player": player,
        "card": state.stack[-1].program.card if question else None,
        "prompt": question.prompt() if question else "Choose the trigger that resolves next.",
        "about": {
            name: describe_option(state, player, items[0])
            for name, items in sorted(state.stack[-1].names.items() if question else ())
            if len(items) == 1 and isinstance(items[0], Unit)
        },
        "options": None if hidden else [describe_option(state, player, option) for option in options],
    }


def describe_option(state: State, player: int, option: Card | Unit | CardType | int | str) -> dict[str, Json]:
    """Return one option as JSON. A number is the stack index of a waiting trigger."""
    if isinstance(option, Card):
        return {"name": option.type.name, "handIdx": state.player(player).hand.index(option)}
    if isinstance(option, Unit):
        if option.row == HERO_ROW:
            return {"name": option.type.name, "playerIdx": option.owner}
        place = dict(zip("xy", state.position_of(option), strict=True)) if option.present else {}
        return {"name": option.type.name, **place}
    if isinstance(option, int):
        frame = state.stack[option]
        programs = [trigger.program for trigger in state.ruleset.cards[frame.program.card].triggers]
        assert frame.unit is not None
        return describe_option(state, player, frame.unit) | {"trigger": programs.index(frame.program)}
    return {"name": option.name if isinstance(option, CardType) else option}
