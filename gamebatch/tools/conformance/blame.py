"""Asking a game which command and rule lie behind a difference."""

from collections import deque
from itertools import takewhile
from typing import Any

from gamebatch.documents.text import Json
from gamebatch.kit import START, Move, Query, Step
from gamebatch.kit.scenarios import AnyScenario
from gamebatch.kit.testing import Blame, Wording
from gamebatch.replay.loop import trace
from gamebatch.tools.golden.results import Fault

# A step's events take about a kilobyte, so only this many steps are searched.
_MOST_STEPS = 2000
WRONG_FORM = Wording("", "The output has the wrong form: a key's name or a value's type")
STOPS_EARLY = Wording("", "The output stops early")
GOES_ON = Wording("", "The output goes on after the last command")


def steps_to(scenario: AnyScenario, game: int, number: int) -> list[Step[Any]]:
    """A game's steps up to this one. Before a query, the moves after the likeliest cause are left out.

    That is the last move to change the answer, unless the query has been asked since.
    """
    last = None if number == START else scenario.games[game].actions[number]
    query = last if isinstance(last, Query) else None
    steps: deque[Step[Any]] = deque(maxlen=_MOST_STEPS)
    answer, cause = None, number
    for step in trace(scenario, [game]):
        if step.number == number:
            break
        steps.append(step)
        if query and not isinstance(step.action, Query):
            before, answer = answer, query.perform(step.state)
            cause = step.number if answer != before else cause
        elif query and step.action == query:
            cause = number
    kept = takewhile(lambda each: each.number <= cause or not isinstance(each.action, Move), steps)
    return [*kept, step]


def own_entry(scenario: AnyScenario, step: Step[Any], entry: Json) -> Json:
    """The entry that an engine wrote in this step's place, or None if that is a later command's."""

    def echoes(action: Any) -> bool:
        return type(entry) is dict and all(entry.get(key) == value for key, value in action.echo.items())

    if step.action is None or echoes(step.action):
        return entry
    later = scenario.games[step.game].actions[step.number + 1 :][:_MOST_STEPS]
    following = (
        scenario.games[step.game + 1].actions[:_MOST_STEPS] if step.game + 1 < len(scenario.games) else []
    )
    return None if any(map(echoes, (*later, *following))) else entry


def blame(scenario: AnyScenario, steps: list[Step[Any]], other: Json, has_wrong_form: bool) -> Blame:
    """`other` is what the other engine wrote for the last step, or None. The result has wordings."""
    last = steps[-1]
    if has_wrong_form:
        return Blame("", "", last.number, (WRONG_FORM,), () if isinstance(last.action, Query) else None)
    found = scenario.rules.tester().blame(scenario, steps, other)
    plain = Wording(found.rule, f"{found.command} goes wrong")
    return found._replace(wordings=found.wordings or (plain,))


def guessed(wording: Wording, command: str = "") -> Fault:
    """A fault that one output suggests."""
    return Fault("mismatch", command or None, wording.rule or None, text=wording.text, is_guess=True)
