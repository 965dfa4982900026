"""A draft against the reference that its test has on the disk."""

import os
from typing import NamedTuple

from gamebatch.documents.errors import ScenarioError
from gamebatch.documents.text import Json, plural
from gamebatch.kit import Move, Options
from gamebatch.replay.loop import settle, trace
from gamebatch.tools.golden.check import read_reference
from gamebatch.tools.golden.compare import same_values
from gamebatch.tools.golden.suite import Case
from gamebatch.tools.server.recorder.drafts import Draft
from gamebatch.tools.viewer.differences import Comparison


class Departure(NamedTuple):
    game: int
    step: int
    # What the reference has for the step.
    entries: list[Json]
    is_refused: bool


def departures(draft: Draft, case: Case) -> list[Departure]:
    """The steps that go another way than the reference says. A new query is none. Raises ScenarioError."""
    if not os.path.lexists(case.reference):
        return []
    scenario = settle(draft.scenario)
    comparison = Comparison(scenario, None, read_reference(case, Options()), draft.desk.settings.leeway)
    for step in trace(scenario) if comparison.games else ():
        draft.desk.check_time()
        comparison.follow(step)
    return [
        Departure(step.game, step.number, theirs, step.refusal is not None)
        for step, ours, theirs in comparison.entries()
        if (theirs or isinstance(step.action, Move)) and not same_values(ours, theirs)
    ]


def what_saving_changes(draft: Draft, case: Case) -> str:
    try:
        found = departures(draft, case)
    except ScenarioError:
        return "Its reference cannot be read, and would be replaced."
    changed = sum(len(each.entries) for each in found)
    refused = sum(each.is_refused and not each.entries for each in found)
    text = f"{plural(changed, 'existing entry', 'existing entries')} of its reference would change"
    return f"{text}, and {plural(refused, 'more move')} would be refused." if refused else f"{text}."
