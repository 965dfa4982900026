"""Collecting all of a document's problems in one pass."""

from collections.abc import Iterable
from typing import NamedTuple

from gamebatch.documents.document import MAX_ERRORS, Document
from gamebatch.documents.errors import Diagnostic, ScenarioError
from gamebatch.documents.text import JsonPath, plural

MAX_WARNINGS = 20


class Problems(NamedTuple):
    """What a report has found, in a form that can be added to another."""

    diagnostics: list[Diagnostic]
    unshown_warnings: int = 0


class ErrorLimitError(ScenarioError):
    """There are too many errors to go on reading."""


class Report:
    def __init__(self, document: Document, strict: bool = False, find_duplicates: bool = True) -> None:
        self.document = document
        self.strict = strict
        self.errors = list(document.duplicate_keys) if find_duplicates else []
        self._warnings: list[Diagnostic] = []
        # Errors and warnings so far: a reader compares it before and after a value to see if it was clean.
        self.count = len(self.errors)

    def error(self, path: JsonPath, message: str, at_key: bool = False) -> None:
        self._add_error(self.document.diagnostic(path, message, at_key=at_key))

    def _add_error(self, error: Diagnostic) -> None:
        shown = self.in_file_order() if len(self.errors) >= MAX_ERRORS else None
        self.count += 1
        self.errors.append(error)
        if shown:
            stop = Diagnostic(self.document.name, f"stopped after {MAX_ERRORS} errors", severity="note")
            raise ErrorLimitError([*shown, stop])

    def warn(self, path: JsonPath, message: str, at_key: bool = False) -> None:
        if self.strict:
            self.error(path, message, at_key)
            return
        self.count += 1
        if len(self._warnings) < MAX_WARNINGS:
            self._warnings.append(self.document.diagnostic(path, message, "warning", at_key))

    @property
    def problems(self) -> Problems:
        diagnostics = self._warnings + self.errors
        return Problems(diagnostics, self.count - len(diagnostics))

    def add(self, problems: Problems) -> None:
        """Take over what was found elsewhere. An error that is known already counts once."""
        known = list(self.errors)
        self.count += problems.unshown_warnings
        for found in problems.diagnostics:
            if found.severity == "warning":
                self.count += 1
                if len(self._warnings) < MAX_WARNINGS:
                    self._warnings.append(found)
            elif found.severity == "error" and found not in known:
                self._add_error(found)

    @property
    def warnings(self) -> list[Diagnostic]:
        unshown = self.problems.unshown_warnings
        more = Diagnostic(self.document.name, f"and {plural(unshown, 'more warning')}", severity="note")
        return sorted(self._warnings, key=_position) + [more] * (unshown > 0)

    def raise_errors(self) -> None:
        if self.errors:
            raise ScenarioError(self.in_file_order())

    def in_file_order(self, others: Iterable[Diagnostic] = ()) -> list[Diagnostic]:
        # Warnings come along, since a misspelt key often explains a missing one.
        return sorted([*self.errors, *self._warnings, *others], key=_position)


def _position(found: Diagnostic) -> tuple[int, int]:
    return (found.place.line, found.place.column) if found.place else (0, 0)
