"""Bringing the JSON of an older save or view up to date, so that only the newest layout has a reader."""

from collections.abc import Callable

from gamebatch.documents.document import Document
from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.engine.ruleset import Ruleset
from gamebatch.games.gwentstone.saves.version_1 import upgrade_resolving

# What takes a save from each version to the next.
_SAVE_MIGRATIONS: dict[int, Callable[[Document, Ruleset], Json]] = {1: upgrade_resolving}


def upgrade_save(document: Document, version: int, ruleset: Ruleset) -> Json:
    """Return a save of this version in the newest layout."""
    for old_version, migrate in _SAVE_MIGRATIONS.items():
        if version <= old_version:
            document = Document(document.name, migrate(document, ruleset))
    return document.value


def upgrade_view(document: Document, ruleset: Ruleset) -> Json:
    """Only a view's paused effects have an older form, which is the one with no version of its own."""
    resolving = document.value.get("resolving")
    if type(resolving) is dict and "formatVersion" not in resolving:
        return upgrade_resolving(document, ruleset)
    return document.value
