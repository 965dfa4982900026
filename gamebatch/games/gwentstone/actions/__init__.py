"""GwentStone's commands. Each is one class, and these registries find it by its name in a scenario."""

from types import ModuleType

from gamebatch.games.gwentstone.actions import choices, moves, queries, rich_queries, spells
from gamebatch.games.gwentstone.actions.base import Move, Query
from gamebatch.kit import commands_in


def _registry(*modules: ModuleType) -> dict[str, type[Move | Query]]:
    return {name: cls for name, cls in commands_in(*modules).items() if issubclass(cls, Move | Query)}


# Every game has these, as far as its edition does. This is the order of legal moves.
COMMANDS = _registry(choices, moves, queries)
# A game has these only if it has cards that need them.
SPELL_COMMANDS = _registry(spells)
RICH_QUERIES = _registry(rich_queries)

MOVES = {name: cls for name, cls in (COMMANDS | SPELL_COMMANDS).items() if issubclass(cls, Move)}


def is_course_command(name: str) -> bool:
    return name in COMMANDS and COMMANDS[name].is_plain


def is_classic_only(name: str) -> bool:
    return name in COMMANDS and "lite" not in COMMANDS[name].editions
