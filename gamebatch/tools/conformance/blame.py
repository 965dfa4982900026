"""Asking a game which command and rule lie behind a difference."""

from collections import deque
from typing import Any

from gamebatch.documents.text import Json
from gamebatch.kit import Step
from gamebatch.kit.scenarios import AnyScenario
from gamebatch.kit.testing import Blame
from gamebatch.replay.loop import trace
from gamebatch.tools.golden.origin import Origin

# A step's events take about a kilobyte, so only this many steps are searched.
_MOST_STEPS = 2000


def blame(scenario: AnyScenario, origin: Origin, other: Json) -> Blame:
    """`other` is what the other engine wrote where the outputs part, or None."""
    steps: deque[Step[Any]] = deque(maxlen=_MOST_STEPS)
    for step in trace(scenario, [origin.game]):
        steps.append(step)
        if step.number == origin.step:
            break
    return scenario.rules.tester().blame(scenario, list(steps), other)
