"""Diagnostics, and the exceptions that carry them."""

import warnings
from collections.abc import Iterable
from typing import Any, NamedTuple, Self

from gamebatch.documents.text import JsonPath, format_path, printable


class Place(NamedTuple):
    """A spot in a file. Lines and columns count from 1; `caret` is an index into `excerpt`."""

    line: int
    column: int
    excerpt: str
    caret: int


class Diagnostic(NamedTuple):
    file: str
    message: str
    path: JsonPath | None = None
    place: Place | None = None
    severity: str = "error"
    # A warning that no strict mode turns into an error, since files that earn it have passed before.
    is_advice: bool = False

    def __str__(self) -> str:
        where = printable(self.file)
        if self.place:
            where += f":{self.place.line}:{self.place.column}"
        path = "" if self.path is None else f"{format_path(self.path)}: "
        text = f"{where}: {self.severity}: {path}{self.message}"
        if self.place and self.place.excerpt:
            text += f"\n    {self.place.excerpt}\n    {' ' * self.place.caret}^"
        return text


class LocatedError(Exception):
    """An error made of diagnostics. It pickles, so it can leave a worker process."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = list(diagnostics)
        super().__init__(self.diagnostics)

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))

    def __reduce__(self) -> tuple[Any, ...]:
        """As plain tuples, so that a pickle names no inner module."""
        rows = [(*each[:3], each.place and tuple(each.place), *each[4:]) for each in self.diagnostics]
        return self._from_rows, (rows,)

    @classmethod
    def _from_rows(cls, rows: list[Any]) -> Self:
        return cls(
            Diagnostic(file, message, path, place and Place(*place), *rest)
            for file, message, path, place, *rest in rows
        )


class ScenarioError(LocatedError, ValueError):
    """Input that cannot be used. The message names each place and cause."""

    __module__ = "gamebatch"


class ExpectationError(LocatedError, AssertionError):
    """A command's `expect` did not hold. The message names each place and cause."""

    __module__ = "gamebatch"


class ScenarioWarning(UserWarning):
    """Input that was used, but is probably not what its author meant."""

    __module__ = "gamebatch"


def issue_warning(diagnostic: Diagnostic, stacklevel: int = 1) -> None:
    """Give a diagnostic to Python's warnings. Advice is never raised, whatever the filters say."""
    try:
        warnings.warn(str(diagnostic), ScenarioWarning, stacklevel=stacklevel + 1)
    except ScenarioWarning:
        if not diagnostic.is_advice:
            raise


def file_error(file: str, message: str) -> ScenarioError:
    return ScenarioError([Diagnostic(file, message)])
