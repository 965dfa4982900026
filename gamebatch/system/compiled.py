"""What the core needs when mypyc has compiled it. hatch_build.py does the compiling."""

from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING, TypeVar

__all__ = ["IS_COMPILED", "mypyc_attr", "restore_declarations"]

T = TypeVar("T")

try:
    # Only a compiled build has this: each class's docstring and annotations, by its full name.
    DECLARATIONS = import_module("gamebatch._declarations").DECLARATIONS
except ModuleNotFoundError:
    DECLARATIONS = {}

IS_COMPILED = bool(DECLARATIONS)

if TYPE_CHECKING:
    from mypy_extensions import mypyc_attr
else:

    def mypyc_attr(**flags: bool) -> Callable[[T], T]:
        """Only the compiler reads the flags, so a plain install needs no mypy_extensions."""
        return lambda cls: cls


def restore_declarations(cls: type) -> None:
    """Give a compiled class the docstring and the annotations that mypyc drops."""
    if declared := DECLARATIONS.get(f"{cls.__module__}.{cls.__name__}"):
        cls.__doc__, cls.__annotations__ = declared
