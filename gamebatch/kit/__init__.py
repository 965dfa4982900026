"""What a game is made of. The public API for games is `__all__`, and nothing else."""

from importlib import import_module
from typing import TYPE_CHECKING

from gamebatch.documents.records import Field, Record
from gamebatch.documents.report import Report
from gamebatch.documents.shapes import BOOLEAN, SEED, TEXT, Integer, ListOf, MapOf, Name, Shape
from gamebatch.documents.text import JsonPath, suggestion
from gamebatch.kit.actions import (
    PLAYER,
    Action,
    Argument,
    Move,
    Query,
    Step,
    commands_in,
    refusals_in,
    registry,
    take_step,
)
from gamebatch.kit.game import Game, Naming, NoMatchError, Reader
from gamebatch.kit.options import Options
from gamebatch.kit.scenarios import Scenario, Script, step_path
from gamebatch.kit.state import START, Event, Outcome, Refusal, State

if TYPE_CHECKING:
    from gamebatch.kit.authoring import Author
    from gamebatch.kit.boards import Board, BoardSource, LookOf, SkinTerms
    from gamebatch.kit.bots import Bot, Turn
    from gamebatch.kit.cards import Card, CardShape, cards_in
    from gamebatch.kit.chance import Chance
    from gamebatch.kit.contest import Contest, Deal, Decks
    from gamebatch.kit.cuts import FaultPlace, Trial
    from gamebatch.kit.encoding import Encoding, MisfitError, Part, Spaces
    from gamebatch.kit.goals import Draft, Goal, Topic
    from gamebatch.kit.live import LiveGame
    from gamebatch.kit.presenting import Piece, Presenter
    from gamebatch.kit.scenes import Scene, Thing
    from gamebatch.kit.solving import Budget, Solver
    from gamebatch.kit.testing import Blame, Exported, Hypothesis, Tester, Wording
    from gamebatch.kit.web_app import WebApp

__all__ = [
    "BOOLEAN",
    "PLAYER",
    "SEED",
    "START",
    "TEXT",
    "Action",
    "Argument",
    "Author",
    "Blame",
    "Board",
    "BoardSource",
    "Bot",
    "Budget",
    "Card",
    "CardShape",
    "Chance",
    "Contest",
    "Deal",
    "Decks",
    "Draft",
    "Encoding",
    "Event",
    "Exported",
    "FaultPlace",
    "Field",
    "Game",
    "Goal",
    "Hypothesis",
    "Integer",
    "JsonPath",
    "ListOf",
    "LiveGame",
    "LookOf",
    "MapOf",
    "MisfitError",
    "Move",
    "Name",
    "Naming",
    "NoMatchError",
    "Options",
    "Outcome",
    "Part",
    "Piece",
    "Presenter",
    "Query",
    "Reader",
    "Record",
    "Refusal",
    "Report",
    "Scenario",
    "Scene",
    "Script",
    "Shape",
    "SkinTerms",
    "Solver",
    "Spaces",
    "State",
    "Step",
    "Tester",
    "Thing",
    "Topic",
    "Trial",
    "Turn",
    "WebApp",
    "Wording",
    "cards_in",
    "commands_in",
    "refusals_in",
    "registry",
    "step_path",
    "take_step",
]

# What a plain run may not need, by module. It is loaded on first use.
_LOADED_LATER = {
    "authoring": ("Author",),
    "boards": ("Board", "BoardSource", "LookOf", "SkinTerms"),
    "bots": ("Bot", "Turn"),
    "cards": ("Card", "CardShape", "cards_in"),
    "chance": ("Chance",),
    "contest": ("Contest", "Deal", "Decks"),
    "cuts": ("FaultPlace", "Trial"),
    "encoding": ("Encoding", "MisfitError", "Part", "Spaces"),
    "goals": ("Draft", "Goal", "Topic"),
    "live": ("LiveGame",),
    "presenting": ("Piece", "Presenter"),
    "scenes": ("Scene", "Thing"),
    "solving": ("Budget", "Solver"),
    "testing": ("Blame", "Exported", "Hypothesis", "Tester", "Wording"),
    "web_app": ("WebApp",),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _LOADED_LATER.items():
            if name in names:
                globals()[name] = getattr(import_module(f"gamebatch.kit.{module}"), name)
                return globals()[name]
        raise AttributeError(f"gamebatch.kit has no {name}{suggestion(name, __all__)}")
