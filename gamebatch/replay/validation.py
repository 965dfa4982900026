"""All that can be said about a file, beyond what running it needs."""

from collections.abc import Iterator
from itertools import islice

import orjson
from jsonschema.protocols import Validator

from gamebatch.documents.document import Document
from gamebatch.documents.errors import Diagnostic, ScenarioError
from gamebatch.documents.schema_validator import schema_validator
from gamebatch.documents.text import Json, JsonPath, clip, printable
from gamebatch.kit.scenarios import AnyScenario, Options, step_path
from gamebatch.replay.envelope import command_schemas, scenario_schema
from gamebatch.replay.loading import read_settled
from gamebatch.replay.open_rules import open_rule_warnings
from gamebatch.replay.rules import game_for, reporting_game_errors

_MOST_SCHEMA_NOTES = 3


def validate(document: Document, options: Options) -> list[Diagnostic]:
    try:
        with reporting_game_errors():
            game = game_for(document, options)
            if game.validate_other_file(document, options):
                return game.other_file_remarks(document, options)
            scenario = read_settled(document, options, thorough=True)
            open_rules = open_rule_warnings(scenario)
    except ScenarioError as error:
        return error.diagnostics
    notes = islice(_schema_notes(scenario), _MOST_SCHEMA_NOTES)
    return [*scenario.warnings, *open_rules, *scenario.rules.remarks(scenario, options), *notes]


def _schema_notes(scenario: AnyScenario) -> Iterator[Diagnostic]:
    """The forms that are read kindly here, but that an editor with the schema will mark."""
    warned = [warning.path for warning in scenario.warnings if warning.path and not warning.is_advice]
    for path, value, validator in _distinct_parts(scenario):
        for error in validator.iter_errors(value):
            here = (*path, *error.absolute_path)
            if not any(known[: len(here)] == here for known in warned):
                cause = f"accepted, but an editor will mark it ({clip(printable(error.message), 100)})"
                yield scenario.document.diagnostic(here, cause, "note")


def _distinct_parts(scenario: AnyScenario) -> Iterator[tuple[JsonPath, Json, Validator]]:
    """jsonschema is slow, so it sees each distinct command once, with that command's schema alone."""
    value = scenario.document.value
    outline = value | {"games": [game | {"actions": []} for game in value["games"]]}
    yield (), outline, schema_validator(scenario_schema(scenario.rules, Options()))
    validators = {
        name: schema_validator(schema) for name, schema in command_schemas(scenario.rules, Options()).items()
    }
    seen = set()
    for index, game in enumerate(scenario.games):
        for number, written in enumerate(value["games"][index]["actions"]):
            if (key := orjson.dumps(written)) not in seen:
                seen.add(key)
                yield step_path(index, number), written, validators[game.actions[number].command]
