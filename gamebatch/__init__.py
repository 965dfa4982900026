"""Replay, check and explore GwentStone scenarios. The public API is `__all__`, and nothing else."""

from importlib import import_module
from typing import TYPE_CHECKING

from gamebatch.migrations import pickles

if TYPE_CHECKING:
    from gamebatch import env as env
    from gamebatch import plugin
    from gamebatch._version import __version__ as __version__
    from gamebatch.api import (
        GameState,
        IllegalMove,
        apply,
        create_bot,
        create_game,
        legal_actions,
        list_cards,
        player_view,
        run,
        sample_state,
    )
    from gamebatch.documents.errors import ExpectationError, ScenarioError, ScenarioWarning

__all__ = [
    "ExpectationError",
    "GameState",
    "IllegalMove",
    "ScenarioError",
    "ScenarioWarning",
    "apply",
    "create_bot",
    "create_game",
    "legal_actions",
    "list_cards",
    "player_view",
    "plugin",
    "run",
    "sample_state",
]

pickles.install()

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        # Loaded on first use, so that the command line and the pytest plug-in start quickly.
        # `env` needs an extra, so `import *` must not name it.
        if name not in (*__all__, "env", "__version__"):
            raise AttributeError(f"module 'gamebatch' has no attribute {name!r}")
        if name in ("env", "plugin"):
            return import_module(f"gamebatch.{name}")
        if name == "__version__":
            return import_module("gamebatch._version").__version__
        home = "documents.errors" if name.endswith(("Error", "Warning")) else "api"
        globals()[name] = getattr(import_module(f"gamebatch.{home}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
