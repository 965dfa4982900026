"""A skin laid over the default one, checked, and resolved to one list of parts for each thing drawn."""

from collections.abc import Iterable, Mapping
from typing import Any

from gamebatch.documents.document import Document, decode
from gamebatch.documents.errors import Diagnostic, ScenarioError, file_error
from gamebatch.documents.report import Report
from gamebatch.documents.text import Json, JsonPath, fold, show, suggestion, suggestion_or_list
from gamebatch.kit.boards import SkinTerms
from gamebatch.system.files import load
from gamebatch.tools.viewer.skin_expressions import (
    SkinVocabulary,
    Written,
    calculation_for_page,
    in_working_order,
)
from gamebatch.tools.viewer.skin_format import LAYERS, skin_shape
from gamebatch.tools.viewer.skin_parts import Part, Parts
from gamebatch.tools.viewer.svg_paths import path_fault


class Skin:
    """The user's skin, if any. It can be checked only against a game's terms."""

    def __init__(self, path: str | None = None) -> None:
        self._document = load(path) if path else None
        self._latest: Looks | None = None

    def __getstate__(self) -> dict[str, object]:
        # Compiled expressions do not pickle.
        return vars(self) | {"_latest": None}

    def looks(self, terms: SkinTerms | None) -> "Looks | None":
        """None for a board that takes no skin. Raises ScenarioError if the skin does not fit."""
        if terms is None:
            if self._document:
                raise file_error("--skin", "this needs a game with a scene; the plain board takes no skin")
            return None
        if self._latest is None or self._latest.terms != terms:
            self._latest = Looks(terms, self._document)
        return self._latest


class Looks:
    """A game's default skin, with the user's laid over it."""

    def __init__(self, terms: SkinTerms, users: Document | None) -> None:
        self.terms = terms
        # Warnings by their place in the user's skin, and whether anything reads each of its calculations.
        self._doubts: dict[tuple[JsonPath, str], None] = {}
        self._is_read: dict[JsonPath, bool] = {}
        self._names_read: set[str] = set()
        self.layers = [_read(decode("default skin", terms.default.encode()), terms)]
        if users:
            self.layers.append(_read(users, terms))
        self.animations = {
            event: node for skin, _ in self.layers for event, node in skin.get("animations", {}).items()
        }
        for kind in terms.kinds:
            self.look(kind)

    def check(self, named_kinds: Mapping[str, str]) -> list[Diagnostic]:
        """Check the look of every name in the user's skin, and warn of what cannot work as it was meant."""
        if len(self.layers) == 1:
            return []
        skin, report = self.layers[1]
        kinds = {fold(name): kind for name, kind in named_kinds.items()}
        first_kind = next(iter(self.terms.kinds))
        of_keys = []
        for name in skin.get("names", {}):
            self.look(kinds.get(fold(name), first_kind), name)
            if fold(name) not in kinds:
                cause = f"no {self.terms.noun} here is named {show(name)}{suggestion(name, named_kinds)}"
                of_keys.append((("names", name), cause))
        warnings = [
            report.document.diagnostic(path, cause, "warning", at_key)._replace(is_advice=True)
            for doubts, at_key in ((of_keys, True), (self._unread(), True), (self._doubts, False))
            for path, cause in doubts
        ]
        return report.in_file_order(warnings)

    def look(self, kind: str, name: str = "") -> dict[str, Json]:
        """The calculations and the parts, from the bottom layer up, that draw a thing."""
        calculations: dict[str, list[Written]] = {}
        parts = Parts()
        for look, path, report in self._applying(kind, name):
            for key, value in look.get("calculations", {}).items():
                calculations.setdefault(key, []).append(Written(value, (*path, "calculations", key), report))
            parts.lay_over(Written(look.get("parts", {}), (*path, "parts"), report))
        vocabulary = SkinVocabulary(self.terms.facts)
        computed = [
            [key, calculation_for_page(key, calculations[key], vocabulary, self.terms)]
            for key in in_working_order(calculations)
        ]
        drawn = parts.for_page(vocabulary)
        if problems := [problem for _, report in self.layers for problem in report.in_file_order()]:
            raise ScenarioError(problems)
        self._note_doubts(calculations, parts.by_name.values(), vocabulary)
        return {
            "calculations": computed,
            "parts": sorted(drawn, key=lambda part: LAYERS.index(part["layer"])),
        }

    def _note_doubts(
        self, calculations: dict[str, list[Written]], parts: Iterable[Part], vocabulary: SkinVocabulary
    ) -> None:
        users = [report for _, report in self.layers[1:]]
        names_read = {name for name, _ in vocabulary.readings}
        self._names_read |= names_read & calculations.keys()
        for name, versions in calculations.items():
            for _, path, report in versions:
                if report in users:
                    self._is_read[path] = self._is_read.get(path, False) or name in names_read
        for name, (_, path, report) in vocabulary.readings:
            table, _, key = name.partition(".")
            keys = (self.terms.table_keys or {}).get(table)
            if report in users and keys is not None and key not in keys:
                hint = suggestion_or_list(key, keys)
                self._doubts[path, f"{show(name)} is always 0: there are no such {table} here{hint}"] = None
        for value, path, report in (part["path"] for part in parts if "path" in part):
            if report in users and (fault := path_fault(value)):
                self._doubts[path, fault] = None

    def _unread(self) -> Iterable[tuple[JsonPath, str]]:
        for path, is_read in self._is_read.items():
            if not is_read:
                name = str(path[-1])
                yield path, f"nothing here reads {show(name)}{_close_name(name, self._names_read - {name})}"

    def _applying(self, kind: str, name: str) -> Iterable[Written]:
        """From the general to the particular, and the default skin before the user's."""
        for skin, report in self.layers:
            for key in (*self.terms.kinds[kind], kind):
                yield Written(skin.get("kinds", {}).get(key, {}), ("kinds", key), report)
            for key, look in skin.get("names", {}).items():
                if name and fold(key) == fold(name):
                    yield Written(look, ("names", key), report)


def _close_name(name: str, known: set[str]) -> str:
    """Two swapped letters are too much of a short name for `suggestion`."""
    anagrams = [other for other in sorted(known) if sorted(other) == sorted(name)]
    return f"; did you mean {show(anagrams[0])}?" if anagrams else suggestion(name, sorted(known))


def _read(document: Document, terms: SkinTerms) -> tuple[dict[str, Any], Report]:
    report = Report(document, strict=True)
    skin = skin_shape(terms).read_or_raise(document.value, (), report)
    return skin, report
