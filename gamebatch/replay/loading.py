"""From a file to a scenario, for the commands and the API."""

from gamebatch.documents.document import Document
from gamebatch.documents.errors import Diagnostic, ScenarioError
from gamebatch.kit.scenarios import AnyScenario, Options
from gamebatch.replay.envelope import UnsoundError, read_scenario
from gamebatch.replay.examiner import OpenStep, advice_on
from gamebatch.replay.loop import settle, trace
from gamebatch.system.files import load


def read_or_explain(document: Document, options: Options, thorough: bool = False) -> AnyScenario:
    """Read a scenario. If it has errors, its sound part is played, to report unmatched names too."""
    try:
        return read_scenario(document, options, thorough)
    except UnsoundError as unsound:
        report, readable = unsound.report, unsound.scenario
    try:
        settle(readable)
    except UnsoundError as unplayable:
        report.errors += unplayable.report.errors
    raise ScenarioError(report.in_file_order())


def read_settled(document: Document, options: Options, thorough: bool = False) -> AnyScenario:
    return settle(read_or_explain(document, options, thorough))


def load_scenario(path: str, options: Options) -> AnyScenario:
    """A file's scenario, which may still need settling."""
    return read_or_explain(load(path, options.max_bytes), options)


def load_settled(path: str, options: Options) -> AnyScenario:
    return settle(load_scenario(path, options))


def open_rule_warnings(scenario: AnyScenario) -> list[Diagnostic]:
    """Advice for each command that an open rule decides, beyond the warnings that settling has given."""
    rules, found = scenario.rules, []
    for step in trace(scenario):
        number = step.number + 1
        actions = scenario.games[step.game].actions
        # The state is live, so each command is looked at just before it is played.
        rule = rules.open_rule(actions[number], step.state, step.game) if number < len(actions) else None
        if rule is None:
            continue
        expect = scenario.document.value["games"][step.game]["actions"][number].get("expect") or {}
        was_warned_of = expect and rule in rules.refusals
        if not was_warned_of and expect.get("rule") is None:
            found.append(OpenStep(step.game, number, rule))
    return advice_on(found, rules, scenario.document)
