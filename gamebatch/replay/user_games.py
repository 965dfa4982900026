"""Loading a game that does not come with gamebatch, and checking that it has what every game must."""

import inspect
import os
import sys
from difflib import get_close_matches
from functools import cache
from typing import Any

from gamebatch.documents.errors import Diagnostic, Place, ScenarioError, file_error
from gamebatch.documents.shapes import Shape
from gamebatch.documents.text import suggestion
from gamebatch.kit.actions import Move, Query
from gamebatch.kit.game import AnyGame, Game
from gamebatch.kit.state import State
from gamebatch.system.files import read_bytes
from gamebatch.system.user_code import (
    entry_point_names,
    is_file_reference,
    load_entry_point,
    located_failure,
    run_file,
)

ENTRY_POINTS = "gamebatch.games"


def load_game(reference: str, built_in: list[str], source: bytes | None = None) -> tuple[AnyGame, list[str]]:
    """The game of a Python file or an entry point, and its source files."""
    if is_file_reference(reference):
        return _from_file(os.path.abspath(reference), source or read_bytes(reference))
    installed = entry_point_names(ENTRY_POINTS)
    if reference not in installed:
        beside = [f"{reference}.py"] if os.path.isfile(f"{reference}.py") else []
        known = [*beside, *built_in, *sorted(installed), "none"]
        hint = suggestion(reference, known) or f"; known: {', '.join(known)}"
        raise file_error(
            reference, f"--rules takes a game's name or a Python file, and this is neither{hint}"
        )
    return _from_entry_point(reference)


@cache
def _from_file(path: str, source: bytes) -> tuple[AnyGame, list[str]]:
    folder = os.path.dirname(path)
    if folder not in sys.path:
        sys.path.append(folder)
    try:
        game = _game_in(run_file(path, source), path)
    except ScenarioError:
        raise
    except (Exception, SystemExit) as error:
        raise located_failure(error, [path, *_modules_in(folder)], "the game", path) from error
    return game, [path, *_modules_in(folder)]


@cache
def _from_entry_point(name: str) -> tuple[AnyGame, list[str]]:
    try:
        game = _game_in(load_entry_point(ENTRY_POINTS, name), name)
    except ScenarioError:
        raise
    except (Exception, SystemExit) as error:
        raise located_failure(error, [], "the game", name) from error
    package = type(game).__module__.partition(".")[0]
    modules = (module for known, module in sys.modules.items() if known.partition(".")[0] == package)
    return game, [
        inspect.getfile(type(game)),
        *filter(None, (vars(module).get("__file__") for module in modules)),
    ]


def _modules_in(folder: str) -> list[str]:
    """The files of the modules that have been imported from this folder."""
    files = []
    for name, module in list(sys.modules.items()):
        file = getattr(module, "__dict__", {}).get("__file__") or ""
        package = name.partition(".")[0]
        if package != "gamebatch" and file.startswith(os.path.join(folder, package)):
            files.append(file)
    return files


def _game_in(loaded: object, reference: str) -> AnyGame:
    """`loaded` is a Game class, or a module that has one."""
    members = [loaded] if isinstance(loaded, type) else vars(loaded).values()
    games = [cls for cls in dict.fromkeys(filter(inspect.isclass, members)) if issubclass(cls, Game)]
    # One that another inherits from is only its base.
    finished = [cls for cls in games if cls is not Game and not set(cls.__subclasses__()) & set(games)]
    if len(finished) != 1:
        found = ", ".join(cls.__name__ for cls in finished) or "none"
        raise file_error(
            reference, f"expected one class that inherits from gamebatch.kit.Game, found {found}"
        )
    game = finished[0]()
    _check_game(game)
    for command in game.commands.values():
        _check_command(command)
    for cls in filter(inspect.isclass, members):
        if issubclass(cls, State):
            _refuse_near_misses(cls, State)
    return game


def _check_game(game: AnyGame) -> None:
    cls = type(game)
    if not isinstance(getattr(game, "name", None), str):
        raise _error_at(cls, f'{cls.__name__} needs a name, as in: name = "{cls.__name__.lower()}"')
    if not getattr(game, "commands", None):
        raise _error_at(
            cls, f"{cls.__name__} needs commands: below them, commands = kit.commands_in(globals())"
        )
    if not isinstance(game.setup, Shape):
        raise _error_at(cls, f"{cls.__name__}.setup must be a shape, such as kit.Record({{...}})")
    if cls.start is Game.start:
        raise _error_at(cls, f"{cls.__name__} needs a method named start")
    _refuse_near_misses(cls, Game)


def _check_command(cls: Any) -> None:
    base, needed = (Move, "take_effect") if issubclass(cls, Move) else (Query, "answer")
    method = getattr(cls, needed, None)
    if method in (None, getattr(base, needed)):
        raise _error_at(cls, f"{cls.__name__} needs a method named {needed}")
    if inspect.isgeneratorfunction(method) or inspect.iscoroutinefunction(method):
        raise _error_at(cls, f"{cls.__name__}.{needed} must be a plain method, with no yield or async")
    for name in inspect.get_annotations(cls):
        if name not in cls.arguments and not hasattr(cls, name):
            raise _error_at(cls, f"annotate {cls.__name__}.{name} as Annotated[..., kit.Argument(...)]")
    _refuse_near_misses(cls, base)


def _refuse_near_misses(cls: type, base: type) -> None:
    """An optional method that is misspelt would never be called."""
    inherited = [name for name in dir(base) if name[0] != "_" and getattr(cls, name) is getattr(base, name)]
    for name, member in vars(cls).items():
        is_new_method = inspect.isfunction(member) and name[0] != "_" and not hasattr(base, name)
        if is_new_method and (meant := get_close_matches(name, inherited, 1, 0.87)):
            cause = f'{cls.__name__}.{name} is never called; did you mean "{meant[0]}"? Start a helper with _'
            raise _error_at(cls, cause)


def _error_at(cls: type, cause: str) -> ScenarioError:
    place = Place(inspect.getsourcelines(cls)[1], 1, "", 0)
    return ScenarioError([Diagnostic(inspect.getfile(cls), cause, place=place)])
