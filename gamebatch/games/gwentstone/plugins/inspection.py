"""Finding the mistakes in a plug-in's class that would otherwise pass in silence."""

import inspect
from collections.abc import Collection
from difflib import get_close_matches

from gamebatch.documents.text import suggestion
from gamebatch.games.gwentstone.plugins import bases


def require_method(cls: type, name: str) -> None:
    if not callable(getattr(cls, name, None)) or getattr(cls, name).__module__ == bases.__name__:
        raise TypeError(f"{cls.__name__} needs a method named {name}")
    if inspect.isgeneratorfunction(getattr(cls, name)) or inspect.iscoroutinefunction(getattr(cls, name)):
        raise TypeError(f"{cls.__name__}.{name} must be a plain method, with no yield or async")


def refuse_near_misses(cls: type, optional: Collection[str], used: Collection[str] = ()) -> None:
    """An optional method that is misspelt would never be called."""
    absent = [name for name in optional if getattr(cls, name, None) in (None, bases.Move.checks)]
    for name in (name for name in dir(cls) if name[0] != "_" and name not in optional and name not in used):
        if callable(getattr(cls, name)) and (meant := get_close_matches(name.lower(), absent, 1, 0.8)):
            raise TypeError(
                f'{cls.__name__}.{name} is never called; did you mean "{meant[0]}"? Start a helper with _'
            )


def refuse_strays(cls: type, parent: type) -> None:
    """A stat that is misspelt, or is not for this kind of card, would be ignored in silence."""
    known = [name for name in dir(parent) if name[0] != "_"]
    for name in (name for name in dir(cls) if name[0].islower() and name not in known):
        if name == "ability" or not callable(getattr(cls, name)):
            hint = suggestion(name, known) or "; start a name of your own with _ or a capital"
            raise TypeError(f"a {parent.__name__} has no {name}{hint}")
