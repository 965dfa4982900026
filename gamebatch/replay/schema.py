"""The JSON Schemas of a scenario and of each command."""

from gamebatch.documents.shapes import SCHEMA_DIALECT
from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.core.ruleset import Ruleset
from gamebatch.games.gwentstone.format.edition import EditionEvidence
from gamebatch.games.gwentstone.format.layout import ScenarioShape
from gamebatch.games.gwentstone.format.names import CommandShape


def scenario_schema(ruleset: Ruleset) -> dict[str, Json]:
    shape = ScenarioShape(ruleset, EditionEvidence())
    return {"$schema": SCHEMA_DIALECT, "title": "GwentStone scenario", **shape.schema()}


def command_schemas(ruleset: Ruleset) -> dict[str, Json]:
    shape = CommandShape(ruleset, EditionEvidence())
    return {name: {"$schema": SCHEMA_DIALECT, **shape.command_schema(name)} for name in ruleset.commands}
