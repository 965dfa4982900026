"""Warning of the commands that an open rule decides."""

from collections.abc import Iterator

from gamebatch.documents.errors import Diagnostic
from gamebatch.kit.scenarios import AnyScenario
from gamebatch.kit.state import START
from gamebatch.replay.examiner import OpenStep, advice_on
from gamebatch.replay.loop import trace


def open_rule_warnings(scenario: AnyScenario) -> list[Diagnostic]:
    """Advice for each command that an open rule decides, beyond the warnings that settling has given."""
    return advice_on(_open_steps(scenario), scenario.rules, scenario.document)


def _open_steps(scenario: AnyScenario) -> Iterator[OpenStep]:
    rules = scenario.rules
    for step in trace(scenario):
        number = step.number + 1
        if step.number == START:
            actions = scenario.games[step.game].actions
        # The state is live, so each command is looked at just before it is played.
        rule = rules.open_rule(actions[number], step.state, step.game) if number < len(actions) else None
        if rule is None:
            continue
        expect = scenario.document.value["games"][step.game]["actions"][number].get("expect") or {}
        was_warned_of = expect and rule in rules.refusals
        if not was_warned_of and expect.get("rule") is None:
            yield OpenStep(step.game, number, rule)
