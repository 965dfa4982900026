"""Stored pickles of refusals name this module, so the name must go on leading to the class."""

import sys

from gamebatch.kit import state

sys.modules[f"{__name__}.rules"] = state
