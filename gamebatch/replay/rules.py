"""Finding a game by its name or its file. No data file can make this load code."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module

from gamebatch.documents.document import Document
from gamebatch.documents.errors import LocatedError, file_error
from gamebatch.documents.report import Report
from gamebatch.documents.shapes import Name
from gamebatch.documents.text import fold, show
from gamebatch.kit.game import AnyGame
from gamebatch.kit.options import Options
from gamebatch.system.files import PACKAGE_FOLDER

DEFAULT_RULES = "gwentstone"
# Inputs are then opaque JSON, and only other engines' outputs can be compared.
NO_RULES = "none"
NEEDS_GAME = (
    'this needs a game, and the rules are "none"; '
    "without a game, use check with --engine or --results, diff, validate, or shrink with --against"
)
_GAMES_FOLDER = os.path.join(PACKAGE_FOLDER, "games")

# The source files of each user's game that has been loaded, with its main file first.
_user_files: dict[type, list[str]] = {}
# How to find each of them again, from any folder.
_references: dict[type, str] = {}


@cache
def built_in_names() -> list[str]:
    return sorted(name for name in os.listdir(_GAMES_FOLDER) if name.isidentifier() and name[0] != "_")


def has_no_game(options: Options) -> bool:
    return fold(options.rules or DEFAULT_RULES) == NO_RULES


def names_user_code(options: Options) -> bool:
    return bool(options.code) or fold(options.rules or DEFAULT_RULES) not in built_in_names()


def find_game(rules: str | None, source: bytes | None = None) -> AnyGame:
    """The game that --rules names: a built-in one, a Python file, or an installed one.

    `source` stands in for the file's content, which may have been edited since it was read.
    """
    name = fold(rules or DEFAULT_RULES)
    if name == NO_RULES:
        raise file_error("--rules", NEEDS_GAME)
    if name in built_in_names():
        return _built_in(name)
    from gamebatch.replay.user_games import load_game

    game, files = load_game(rules or "", built_in_names(), source)
    _user_files[type(game)] = files
    _references[type(game)] = files[0] if os.path.isfile(rules or "") else rules or ""
    return game


@cache
def _built_in(name: str) -> AnyGame:
    game: AnyGame = import_module(f"gamebatch.games.{name}.game").GAME
    return game


def rules_shape() -> Name:
    return Name("built-in game", built_in_names(), hint="a game of your own is given with --rules")


def game_for(document: Document, options: Options) -> AnyGame:
    """The game that --rules names, or else the file's "rules" key."""
    written = document.value.get("rules") if type(document.value) is dict else None
    if written is None:
        return find_game(options.rules)
    report = Report(document, find_duplicates=False)
    name = rules_shape().read(written, ("rules",), report)
    report.raise_errors()
    game = find_game(options.rules or name)
    if fold(game.name) != name:
        raise document.error(
            ("rules",), f"this file is for {show(name)}, but --rules gives {show(game.name)}"
        )
    return game


def reference_to(game: AnyGame) -> str:
    """What --rules would take for this game, in another process."""
    return _references.get(type(game), fold(game.name))


def source_files(game: AnyGame) -> list[str]:
    """The files that a game is made of, beyond gamebatch's own: a user's code, packs and plug-ins."""
    return [*_user_files.get(type(game), []), *game.extension_files()]


@contextmanager
def reporting_game_errors() -> Iterator[None]:
    """Turn an exception in a user's game into an error at its line. Any other passes through."""
    try:
        yield
    except (LocatedError, MemoryError, BrokenPipeError):
        raise
    except Exception as error:
        if not _user_files:
            raise
        from gamebatch.system.user_code import failure_in, located_failure

        files = [file for listed in _user_files.values() for file in listed]
        if not failure_in(error, files):
            raise
        raise located_failure(error, files, "the game", files[0]) from error
