"""One command, read against a game under way."""

from functools import lru_cache

from gamebatch.documents.document import Document
from gamebatch.documents.errors import Diagnostic
from gamebatch.documents.report import Report
from gamebatch.games.gwentstone.core.commands.base import Action
from gamebatch.games.gwentstone.core.ruleset import Ruleset
from gamebatch.games.gwentstone.core.state import State
from gamebatch.games.gwentstone.format.edition import EditionEvidence
from gamebatch.games.gwentstone.format.names import CommandShape, ScriptedCommand
from gamebatch.games.gwentstone.format.rulesets import in_edition
from gamebatch.replay.rehearsal import resolve


def read_command(document: Document, state: State) -> tuple[Action, list[Diagnostic]]:
    """The action and any warnings. Raises ScenarioError."""
    report = Report(document)
    action = _shape(state.ruleset).read(document.value, (), report)
    if isinstance(action, ScriptedCommand):
        action = resolve(action, state, (), report)
    report.raise_errors()
    return action, report.warnings


@lru_cache(maxsize=16)
def _shape(ruleset: Ruleset) -> CommandShape:
    return CommandShape(in_edition(ruleset, "classic"), EditionEvidence(ruleset.edition))
