"""The functions that earlier releases' pickles of a plug-in's moves name. pickles.py leads them here."""

from typing import Any

from gamebatch.games.gwentstone.actions.base import Action, Move
from gamebatch.games.gwentstone.plugins.loader import find_command


def rebuilt_command(reference: str, command: str, values: tuple[Any, ...]) -> Action:
    return find_command(command, [reference])(*values)


def rebuilt_with_check(move: Move, reference: str, index: int) -> Action:
    return find_command(move.command, [*move.made_by, reference])(*move.argument_values())
