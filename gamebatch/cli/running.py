"""Finding and reading scenarios, for the commands that take them."""

from gamebatch.cli.console import warn
from gamebatch.kit import Options
from gamebatch.kit.scenarios import AnyScenario
from gamebatch.replay.loading import load_settled
from gamebatch.tools.golden.suite import scenario_files


def load_and_warn(path: str, options: Options) -> AnyScenario:
    scenario = load_settled(path, options)
    for warning in scenario.warnings:
        warn(warning)
    return scenario


def find_files(given: str) -> dict[str, str]:
    """The scenarios that a file or a folder stands for: each path, with its name."""
    found, notes = scenario_files(given)
    for note in notes:
        warn(note)
    return found
