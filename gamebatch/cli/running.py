"""Reading and replaying files for the command line, without click."""

import gc
from collections.abc import Iterable

from gamebatch.cli.console import emit, warn
from gamebatch.documents.document import output_chunks
from gamebatch.documents.errors import ScenarioError
from gamebatch.documents.long_lists import LongList
from gamebatch.kit import Options, step_path
from gamebatch.kit.scenarios import AnyScenario
from gamebatch.replay.loading import load_settled, open_input, read_or_explain, require_game
from gamebatch.replay.loop import Playthrough, trace
from gamebatch.replay.rules import reporting_game_errors, runs_user_code
from gamebatch.system.collector import paused_gc
from gamebatch.system.files import check_target, protect


def load_and_warn(path: str, options: Options) -> AnyScenario:
    scenario = load_settled(path, options)
    for warning in scenario.warnings:
        warn(warning)
    return scenario


def find_files(given: str) -> dict[str, str]:
    """The scenarios that a file or a folder stands for: each path, with its name."""
    from gamebatch.tools.golden.suite import scenario_files

    found, notes = scenario_files(given)
    for note in notes:
        warn(note)
    return found


def run_files(
    files: list[tuple[str, str | None]], options: Options, fail_on_refusal: bool, jobs: int | None = None
) -> int:
    """Each of `files` is an input, and its output file or None."""
    protect(source for source, _ in files)
    for _, target in files:
        check_target(target)
    with paused_gc():
        code = max(_run_file(source, target, options, fail_on_refusal, jobs) for source, target in files)
        # The process is about to end, so one last collection would be wasted.
        gc.freeze()
    return code


def _run_file(
    source: str, target: str | None, options: Options, fail_on_refusal: bool, jobs: int | None
) -> int:
    try:
        with reporting_game_errors():
            given = open_input(source, options, jobs)
            if not isinstance(given.content, bytes) and not fail_on_refusal:
                from gamebatch.cli.large_runs import run_in_parts

                if run_in_parts(given.content, options, given.settings, target, jobs):
                    return 0
            document, options = given.decode(options)
            require_game(source, options)
            scenario = _write_output(read_or_explain(document, options), target)
    except ScenarioError as error:
        warn(error)
        return 2
    for failure in scenario.failures:
        warn(failure)
    return int((fail_on_refusal and _report_first_refusal(scenario)) or bool(scenario.failures))


def _write_output(scenario: AnyScenario, target: str | None) -> AnyScenario:
    """Play a scenario once. Returns it settled."""
    playthrough = Playthrough(scenario)
    chunks: Iterable[bytes] = output_chunks(playthrough)
    if not scenario.is_settled or runs_user_code(scenario.rules):
        # An error may still come, and then there must be no output.
        if isinstance(scenario.games, LongList):
            from gamebatch.system.large_files import held_back

            chunks = held_back(chunks)
        else:
            chunks = list(chunks)
    for warning in playthrough.scenario.warnings:
        warn(warning)
    emit(chunks, target)
    return playthrough.scenario


def _report_first_refusal(scenario: AnyScenario) -> bool:
    for step in trace(scenario):
        if step.refusal and step.action:
            cause = f"{step.action.command} was refused by rule {step.refusal.rule}: {step.refusal.message}"
            warn(scenario.document.diagnostic(step_path(step.game, step.number), cause))
            return True
    return False
