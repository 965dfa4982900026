"""A scenario told step by step."""

from collections.abc import Iterator
from typing import Any

from gamebatch.documents.errors import file_error
from gamebatch.documents.text import plural, printable, show
from gamebatch.kit import START, Presenter, Query, Step, step_path
from gamebatch.kit.presenting import drawing
from gamebatch.kit.scenarios import AnyScenario
from gamebatch.kit.state import may_know
from gamebatch.replay.loop import trace


def explain(scenario: AnyScenario, game: int | None = None, only_step: int | None = None) -> Iterator[str]:
    if only_step is not None:
        game = game or 0
        steps = len(scenario.game(game).actions)
        if only_step >= steps:
            cause = (
                f"there is no step {only_step}: game {game} has {plural(steps, 'command')}, counted from 0"
            )
            raise file_error(scenario.document.name, cause)
    elif game is not None:
        scenario.game(game)
    presenter = scenario.rules.presenter()
    for step in trace(scenario, None if game is None else [game]):
        if step.number == START:
            yield printable(f"== game {step.game}, {presenter.title()} ==")
        if only_step in (None, step.number):
            yield from _told(scenario, step, presenter)
        elif step.number + 1 == only_step:
            yield from (f"before step {only_step}", *_drawn(step, presenter))
        presenter.observe(step.state)


def _told(scenario: AnyScenario, step: Step[Any], presenter: Presenter[Any, Any]) -> Iterator[str]:
    line = scenario.document.locator.find(step_path(step.game, step.number)).line
    if step.action is None:
        yield f"start, line {line}"
    else:
        yield f"step {step.number}, line {line}: {printable(presenter.command_text(step.action))}"
    yield from (f"  {text}" for text in outcome_lines(step, presenter))
    for failure in scenario.failures_of(step.game, step.number):
        yield f"  EXPECTATION FAILED: {failure}"
    if not step.refusal and not isinstance(step.action, Query):
        yield from _drawn(step, presenter)


def _drawn(step: Step[Any], presenter: Presenter[Any, Any]) -> list[str]:
    return ["", *(f"    {line}" for line in drawing(presenter, step.state, None)), ""]


def outcome_lines(
    step: Step[Any], presenter: Presenter[Any, Any], viewer: int | None = None
) -> Iterator[str]:
    """What came of a step, without the events that the viewer may not know of."""
    for event in step.events:
        if may_know(viewer, presenter.event_seen_by(event)):
            rule = f" [{show(str(event['rule']))[1:-1]}]" if event["rule"] else ""
            yield printable(presenter.event_text(event)) + rule
    if step.refusal:
        yield f"refused by rule {show(step.refusal.rule)[1:-1]}: {show(step.refusal.message, 200)[1:-1]}"
    elif step.entry and "output" in step.entry:
        yield f"output: {show(presenter.brief_output(step.entry['output']), 1000)}"
