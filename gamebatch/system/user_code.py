"""Loading Python code that the user has named, and reporting its failures at its own lines."""

import inspect
import os
import sys
import traceback
from collections.abc import Collection
from types import ModuleType
from typing import Any

from gamebatch.documents.errors import Diagnostic, Place, ScenarioError
from gamebatch.documents.text import clip, inert, printable


def is_file_reference(reference: str) -> bool:
    """Whether a flag's value is a path, and not an entry point's name."""
    return reference.lower().endswith(".py") or os.path.isfile(reference)


def run_file(path: str, source: bytes) -> ModuleType:
    """Run a file as a new module. What it prints goes to standard error, and not into the output."""
    module = ModuleType(f"gamebatch_user_code_{len(sys.modules)}")
    module.__file__ = path
    vars(module)["print"] = _print_aside
    sys.modules[module.__name__] = module
    exec(compile(source, path, "exec"), vars(module))
    return module


def _print_aside(*values: object, sep: str | None = " ", **options: Any) -> None:
    if options.get("file") in (None, sys.stdout, sys.stderr):
        text = inert((" " if sep is None else sep).join(map(str, values)).expandtabs())
        print(text, **{**options, "file": sys.stderr})
    else:
        print(*values, sep=sep, **options)


def entry_point_names(group: str) -> set[str]:
    from importlib.metadata import entry_points

    return entry_points(group=group).names


def load_entry_point(group: str, name: str) -> object:
    from importlib.metadata import entry_points

    return entry_points(group=group)[name].load()


def located_failure(error: BaseException, files: Collection[str], what: str, fallback: str) -> ScenarioError:
    """An exception as an error at the last line of `files` that it passed, or else at the file `fallback`."""
    file, line = _place_of(error, files) or (fallback, None)
    cause = clip(printable(f"{what} failed: {type(error).__name__}: {error}"), 300)
    return ScenarioError([Diagnostic(file, cause, place=Place(line, 1, "", 0) if line else None)])


def failure_in(error: BaseException, files: Collection[str]) -> bool:
    return _place_of(error, files) is not None


def _place_of(error: BaseException, files: Collection[str]) -> tuple[str, int | None] | None:
    if isinstance(error, SyntaxError) and error.filename:
        return error.filename, error.lineno
    frames = list(traceback.walk_tb(error.__traceback__))[::-1]
    for frame, line in frames:
        if frame.f_code.co_filename in files:
            return frame.f_code.co_filename, line
    # A usage error, which has an exit code, and a full disk are never the doing of the user's objects.
    if isinstance(error, OSError) or hasattr(error, "exit_code"):
        return None
    # A method that returns the wrong thing fails only later, in code that works on one of the user's objects.
    for frame, _ in frames:
        for cls in map(type, frame.f_locals.values()):
            file = getattr(sys.modules.get(cls.__module__), "__file__", "")
            if file in files:
                return file, inspect.getsourcelines(cls)[1]
    return None
