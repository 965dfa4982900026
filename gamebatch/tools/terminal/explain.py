"""A scenario told step by step."""

from collections.abc import Iterator
from typing import Any

from gamebatch.documents.errors import file_error
from gamebatch.documents.text import Json, plural, show
from gamebatch.games.gwentstone.core.commands.base import Query
from gamebatch.games.gwentstone.game import game_of
from gamebatch.games.gwentstone.presenting.board import draw_board
from gamebatch.games.gwentstone.presenting.sentences import Narrator, command_text
from gamebatch.kit import START, Step, step_path
from gamebatch.kit.scenarios import AnyScenario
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
    narrator = Narrator()
    for step in trace(scenario, None if game is None else [game]):
        if step.number == START:
            yield f"== game {step.game}, {game_of(scenario).ruleset.edition} edition =="
        if only_step in (None, step.number):
            yield from _told(scenario, step, narrator)
        elif step.number + 1 == only_step:
            yield from (f"before step {only_step}", *_drawn(step))
        narrator.learn(step.state)


def _told(scenario: AnyScenario, step: Step[Any], narrator: Narrator) -> Iterator[str]:
    path = step_path(step.game, step.number)
    line = scenario.document.locator.find(path).line
    yield (
        f"step {step.number}, line {line}: {command_text(step.action)}"
        if step.action
        else f"start, line {line}"
    )
    yield from (f"  {text}" for text in outcome_lines(step, narrator))
    for failure in scenario.failures_of(step.game, step.number):
        yield f"  EXPECTATION FAILED: {failure}"
    if not step.refusal and not isinstance(step.action, Query):
        yield from _drawn(step)


def _drawn(step: Step[Any]) -> list[str]:
    return ["", *(f"    {line}" for line in draw_board(step.state)), ""]


def outcome_lines(step: Step[Any], narrator: Narrator) -> Iterator[str]:
    for event in step.events:
        yield f"{narrator.tell(event)} [{show(event['rule'])[1:-1]}]"
    if step.refusal:
        yield f"refused by rule {show(step.refusal.rule)[1:-1]}: {show(step.refusal.message, 200)[1:-1]}"
    elif step.entry and "output" in step.entry:
        yield f"output: {show(_brief(step.entry['output']), 1000)}"


def _brief(value: Json) -> Json:
    if isinstance(value, list | tuple):
        return list(map(_brief, value))
    if type(value) is dict and {"name", "mana", "colors"} <= value.keys():
        stats = "/".join(str(value[key]) for key in ("attackDamage", "health") if key in value)
        return f"{value['name']} {stats}".rstrip()
    return value
