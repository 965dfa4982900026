"""The public functions: a thin face over the layers below."""

import os
import warnings
from typing import Any

from gamebatch.actions.base import EDITIONS
from gamebatch.documents.document import copy_json, from_value
from gamebatch.documents.errors import ExpectationError, ScenarioWarning, file_error
from gamebatch.documents.text import show
from gamebatch.scenario.deserializer import deserialize, load_scenario
from gamebatch.scenario.model import Options, Scenario
from gamebatch.scenario.replay import paused_gc, replay

ScenarioSource = str | os.PathLike[str] | dict[str, Any]


def run(scenario: ScenarioSource, edition: str | None = None) -> list[dict[str, Any]]:
    """Replay a scenario, given as a path or a dict, and return its output entries."""
    with paused_gc():
        read = _read(scenario, edition)
        if read.failures:
            raise ExpectationError(read.failures)
        return [entry for entries in replay(read) for entry in copy_json(entries)]


def _read(source: ScenarioSource, edition: str | None) -> Scenario:
    if edition not in (None, *EDITIONS):
        raise file_error("edition", f'expected "lite", "classic" or None, found {show(edition)}')
    options = Options(edition)
    if isinstance(source, str | os.PathLike):
        scenario = load_scenario(os.fspath(source), options)
    else:
        scenario = deserialize(from_value("<scenario>", source), options)
    for warning in scenario.warnings:
        warnings.warn(str(warning), ScenarioWarning, stacklevel=3)
    return scenario
