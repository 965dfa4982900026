"""All that can be said about a file, beyond what running it needs."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

import orjson
from jsonschema.protocols import Validator

from gamebatch.documents.document import Document
from gamebatch.documents.errors import Diagnostic, ScenarioError
from gamebatch.documents.report import MAX_WARNINGS
from gamebatch.documents.schema_validator import schema_validator
from gamebatch.documents.text import Json, JsonPath, clip, plural, printable, show
from gamebatch.games.gwentstone.core.commands.open_rules import open_rule_warnings
from gamebatch.games.gwentstone.core.opening import DECK_KEYS, Options, Scenario, step_path
from gamebatch.games.gwentstone.core.state import first_generator
from gamebatch.games.gwentstone.format.packs import Pack
from gamebatch.games.gwentstone.format.reader import deserialize, in_other_edition, is_pack
from gamebatch.games.gwentstone.format.rulesets import requested_ruleset
from gamebatch.replay.replay import Step, trace
from gamebatch.replay.schema import command_schemas, scenario_schema

_MOST_SCHEMA_NOTES = 3


def validate(document: Document, options: Options) -> list[Diagnostic]:
    try:
        if is_pack(document):
            requested_ruleset(options, "classic", [Pack(document)])
            return []
        scenario = deserialize(document, options, thorough=True)
    except ScenarioError as error:
        return error.diagnostics
    severity = "error" if options.strict else "warning"
    found = islice(chain(_doubts(scenario), _broken_deck_limits(scenario)), MAX_WARNINGS)
    doubts = [document.diagnostic(path, cause, severity) for path, cause in found]
    notes = [*_unmixed_pick(scenario), *islice(_schema_notes(scenario), _MOST_SCHEMA_NOTES)]
    return [*scenario.warnings, *doubts, *open_rule_warnings(scenario), *notes]


def _unmixed_pick(scenario: Scenario) -> Iterator[Diagnostic]:
    """A note at the first random pick of a version 1 file."""
    can_pick = scenario.ruleset.packs or scenario.ruleset.plugins
    for step in trace(scenario) if can_pick else ():
        game = scenario.games[step.game]
        if not game.mixes_seed and step.state.generator != first_generator(game.seed, mixes_seed=False):
            cause = (
                "this makes a random pick, and in format version 1 nearby seeds pick alike; "
                '"formatVersion": 2 mends that, and may change the output'
            )
            yield scenario.document.diagnostic(step_path(step.game, step.number), cause, "note")
            return


def _doubts(scenario: Scenario) -> Iterator[tuple[JsonPath, str]]:
    if scenario.edition_is_certain:
        return
    for lite, classic in zip(trace(scenario), trace(in_other_edition(scenario)), strict=True):
        if _changes(lite) != _changes(classic):
            hero = show(lite.state.active.hero.type.name)
            cause = (
                f"the edition was only inferred to be lite, and in classic {hero} would act differently here"
            )
            yield step_path(lite.game, lite.number), f'{cause}; state it with "edition", or with --edition'
            return


def _broken_deck_limits(scenario: Scenario) -> Iterator[tuple[JsonPath, str]]:
    for pack in scenario.ruleset.packs:
        limits, allows = pack.deck_limits, f"the pack {show(pack.name)} allows"
        for key, decks in zip(DECK_KEYS, scenario.decks, strict=True):
            for index, deck in enumerate(decks):
                path, size = (key, "decks", index), f"this deck has {plural(len(deck), 'card')}"
                if len(deck) < limits.get("minSize", 0):
                    yield path, f"{size}, but {allows} no fewer than {limits['minSize']}"
                if len(deck) > limits.get("maxSize", len(deck)):
                    yield path, f"{size}, but {allows} at most {limits['maxSize']}"
                for name, copies in Counter(card.type.name for card in deck).items():
                    if copies > limits.get("maxCopies", copies):
                        yield (
                            path,
                            f"this deck has {copies} of {show(name)}, but {allows} {limits['maxCopies']}",
                        )


def _changes(step: Step) -> list[Json]:
    return [event for event in step.events if event["event"] != "tied"]


def _schema_notes(scenario: Scenario) -> Iterator[Diagnostic]:
    """The forms that are read kindly here, but that an editor with the schema will mark."""
    warned = [warning.path for warning in scenario.warnings if warning.path and not warning.is_advice]
    for path, value, validator in _distinct_parts(scenario):
        for error in validator.iter_errors(value):
            here = (*path, *error.absolute_path)
            if not any(known[: len(here)] == here for known in warned):
                cause = f"accepted, but an editor will mark it ({clip(printable(error.message), 100)})"
                yield scenario.document.diagnostic(here, cause, "note")


def _distinct_parts(scenario: Scenario) -> Iterator[tuple[JsonPath, Json, Validator]]:
    """jsonschema is slow, so it sees each distinct command once, with that command's schema alone."""
    value = scenario.document.value
    outline = value | {"games": [game | {"actions": []} for game in value["games"]]}
    yield (), outline, schema_validator(scenario_schema(scenario.ruleset))
    validators = {
        name: schema_validator(schema) for name, schema in command_schemas(scenario.ruleset).items()
    }
    seen = set()
    for index, game in enumerate(scenario.games):
        for number, written in enumerate(value["games"][index]["actions"]):
            if (key := orjson.dumps(written)) not in seen:
                seen.add(key)
                yield step_path(index, number), written, validators[game.actions[number].command]
