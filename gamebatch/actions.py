"""Stored pickles of moves name these modules, so the names must go on leading to the classes."""

import sys

from gamebatch.games.gwentstone.core.commands import choices, moves

sys.modules[f"{__name__}.choices"] = choices
sys.modules[f"{__name__}.moves"] = moves
