"""Commands: one class each, found by its JSON name."""

from gamebatch.games.gwentstone.actions import choices, moves, queries
from gamebatch.games.gwentstone.actions.base import Move, Query
from gamebatch.kit import commands_in

# This is the order of legal moves.
COMMANDS = {
    name: cls for name, cls in commands_in(choices, moves, queries).items() if issubclass(cls, Move | Query)
}


def is_course_command(name: str) -> bool:
    return name in COMMANDS and COMMANDS[name].is_plain


def is_classic_only(name: str) -> bool:
    return name in COMMANDS and "lite" not in COMMANDS[name].editions
