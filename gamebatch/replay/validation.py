"""All that can be said about a file, beyond what running it needs."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from jsonschema.protocols import Validator

from gamebatch.documents.document import Document
from gamebatch.documents.errors import Diagnostic, ScenarioError
from gamebatch.documents.exact_json import dumps
from gamebatch.documents.schema_validator import schema_validator
from gamebatch.documents.text import Json, JsonPath, clip, printable
from gamebatch.kit.options import Options
from gamebatch.kit.scenarios import AnyScenario, step_path
from gamebatch.replay.deserializer import command_schemas, scenario_schema
from gamebatch.replay.loading import read_settled
from gamebatch.replay.open_rules import open_rule_warnings
from gamebatch.replay.rules import game_for, has_no_game, reporting_game_errors
from gamebatch.replay.runner import count_jobs
from gamebatch.system.collector import paused_gc
from gamebatch.system.workers import Pool

_MOST_SCHEMA_NOTES = 3


def validate(document: Document, options: Options, jobs: int | None) -> list[Diagnostic]:
    """For a large file, other cores look for the game's remarks and the schema's notes meanwhile."""
    if has_no_game(options):
        return document.duplicate_keys
    workers = min(count_jobs(document, options, jobs) - 1, len(_SEARCHES))
    if not workers:
        return _validate(document, options, lambda scenario: _further_findings(scenario, options))
    with Pool(workers) as pool:
        shares = [_SEARCHES] if workers == 1 else [[search] for search in _SEARCHES]
        found = [pool.submit(_search_alone, document, options, share) for share in shares]
        return _validate(document, options, lambda _: [each for share in found for each in share.result()])


def _validate(
    document: Document, options: Options, further_findings: Callable[[AnyScenario], list[Diagnostic]]
) -> list[Diagnostic]:
    try:
        with reporting_game_errors():
            game = game_for(document, options)
            if game.validate_other_file(document, options):
                return game.other_file_remarks(document, options)
            scenario = read_settled(document, options)
            open_rules = open_rule_warnings(scenario)
    except ScenarioError as error:
        return error.diagnostics
    return [*scenario.warnings, *open_rules, *further_findings(scenario)]


def _remarks(scenario: AnyScenario, options: Options) -> list[Diagnostic]:
    return scenario.rules.remarks(scenario, options)


def _first_schema_notes(scenario: AnyScenario, options: Options) -> list[Diagnostic]:
    return list(islice(_schema_notes(scenario), _MOST_SCHEMA_NOTES))


_Search = Callable[[AnyScenario, Options], list[Diagnostic]]
_SEARCHES: Sequence[_Search] = (_remarks, _first_schema_notes)


def _further_findings(
    scenario: AnyScenario, options: Options, searches: Sequence[_Search] = _SEARCHES
) -> list[Diagnostic]:
    return [found for search in searches for found in search(scenario, options)]


def _search_alone(document: Document, options: Options, searches: Sequence[_Search]) -> list[Diagnostic]:
    with paused_gc():
        return _further_findings(read_settled(document, options), options, searches)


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
    whole_schema = scenario_schema(scenario.rules, Options())
    whole = schema_validator(whole_schema)
    yield (), value | {"games": []}, whole
    one_game = whole.evolve(schema=whole_schema["properties"]["games"]["items"])
    for index, written in enumerate(value["games"]):
        yield ("games", index), written | {"actions": []}, one_game
    validators = {
        name: schema_validator(schema) for name, schema in command_schemas(scenario.rules, Options()).items()
    }
    seen = set()
    for index, game in enumerate(scenario.games):
        for number, written in enumerate(value["games"][index]["actions"]):
            # Only a hash is kept, since each result of `dumps` holds about 4 KB.
            if (key := hash(dumps(written))) not in seen:
                seen.add(key)
                yield step_path(index, number), written, validators[game.actions[number].command]
