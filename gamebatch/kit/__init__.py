"""What a game is made of. The public API for games is `__all__`, and nothing else."""

from importlib import import_module
from typing import TYPE_CHECKING

from gamebatch.documents.records import Field, Record
from gamebatch.documents.shapes import BOOLEAN, SEED, TEXT, Integer, ListOf, MapOf, Name, Shape
from gamebatch.kit.actions import Action, Argument, Move, Query, Step, take_step
from gamebatch.kit.game import Game
from gamebatch.kit.reading import Naming, NoMatchError, Reader
from gamebatch.kit.registries import commands_in, refusals_in, registry
from gamebatch.kit.scenarios import START, Options, Scenario, Script, step_path
from gamebatch.kit.state import Outcome, Refusal, State

if TYPE_CHECKING:
    from gamebatch.kit.cards import Card, CardShape, cards_in
    from gamebatch.kit.chance import Chance
    from gamebatch.kit.contest import Contest
    from gamebatch.kit.presenting import Presenter
    from gamebatch.kit.testing import Tester

__all__ = [
    "BOOLEAN",
    "SEED",
    "START",
    "TEXT",
    "Action",
    "Argument",
    "Card",
    "CardShape",
    "Chance",
    "Contest",
    "Field",
    "Game",
    "Integer",
    "ListOf",
    "MapOf",
    "Move",
    "Name",
    "Naming",
    "NoMatchError",
    "Options",
    "Outcome",
    "Presenter",
    "Query",
    "Reader",
    "Record",
    "Refusal",
    "Scenario",
    "Script",
    "Shape",
    "State",
    "Step",
    "Tester",
    "cards_in",
    "commands_in",
    "refusals_in",
    "registry",
    "step_path",
    "take_step",
]

# The module of each name that a plain run may not need. They are loaded on first use.
_LOADED_LATER = {
    "Card": "cards",
    "CardShape": "cards",
    "cards_in": "cards",
    "Chance": "chance",
    "Contest": "contest",
    "Tester": "testing",
    "Presenter": "presenting",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _LOADED_LATER:
            from gamebatch.documents.text import suggestion

            raise AttributeError(f"gamebatch.kit has no {name}{suggestion(name, __all__)}")
        return getattr(import_module(f"gamebatch.kit.{_LOADED_LATER[name]}"), name)
