"""Collecting all of a document's problems in one pass."""

from collections.abc import Iterable

from gamebatch.documents.document import MAX_ERRORS, Document
from gamebatch.documents.errors import Diagnostic, ScenarioError
from gamebatch.documents.text import JsonPath, plural

MAX_WARNINGS = 20


class Report:
    def __init__(self, document: Document, strict: bool = False, find_duplicates: bool = True) -> None:
        self.document = document
        self.strict = strict
        self.errors = document.duplicate_keys() if find_duplicates else []
        self._warnings: list[Diagnostic] = []
        # Errors and warnings so far: a reader compares it before and after a value to see if it was clean.
        self.count = len(self.errors)

    def error(self, path: JsonPath, message: str, at_key: bool = False) -> None:
        if len(self.errors) >= MAX_ERRORS:
            stop = Diagnostic(self.document.name, f"stopped after {MAX_ERRORS} errors", severity="note")
            raise ScenarioError([*self.in_file_order(), stop])
        self.count += 1
        self.errors.append(self.document.diagnostic(path, message, at_key=at_key))

    def warn(self, path: JsonPath, message: str, at_key: bool = False) -> None:
        if self.strict:
            self.error(path, message, at_key)
            return
        self.count += 1
        if len(self._warnings) < MAX_WARNINGS:
            self._warnings.append(self.document.diagnostic(path, message, "warning", at_key))

    def add_warnings(self, warnings: Iterable[Diagnostic]) -> None:
        """Take over warnings from an earlier pass, so that they are shown with any errors."""
        self._warnings += [warning for warning in warnings if warning.severity == "warning"]

    @property
    def warnings(self) -> list[Diagnostic]:
        unshown = self.count - len(self.errors) - len(self._warnings)
        more = Diagnostic(self.document.name, f"and {plural(unshown, 'more warning')}", severity="note")
        return self._warnings + [more] * (unshown > 0)

    def raise_errors(self) -> None:
        if self.errors:
            raise ScenarioError(self.in_file_order())

    def in_file_order(self, others: Iterable[Diagnostic] = ()) -> list[Diagnostic]:
        # Warnings come along, since a misspelt key often explains a missing one.
        return sorted(
            [*self.errors, *self._warnings, *others],
            key=lambda found: found.place[:2] if found.place else (0, 0),
        )
