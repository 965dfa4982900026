import gc
import os
from collections.abc import Iterator

import click

from gamebatch.cli.console import emit, warn
from gamebatch.cli.options import jobs_option, reading_options
from gamebatch.cli.running import find_files
from gamebatch.documents.document import as_one_list
from gamebatch.documents.errors import ScenarioError, file_error
from gamebatch.documents.text import printable
from gamebatch.kit import Options, step_path
from gamebatch.kit.scenarios import AnyScenario
from gamebatch.replay.loading import open_input, read_settled, require_game
from gamebatch.replay.loop import trace
from gamebatch.replay.rules import reporting_game_errors
from gamebatch.replay.runner import Output, Run
from gamebatch.system.collector import paused_gc
from gamebatch.system.files import check_target, is_stream, protect
from gamebatch.system.large_files import held_back
from gamebatch.tools.golden.suite import result_names


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option("-o", "output", metavar="PATH", help="Write the output to this file.")
@click.option(
    "--out", "folder", metavar="DIR", help="Write out_NAME.json here for each file, or folder of files."
)
@click.option("--fail-on-refusal", is_flag=True, help="Exit with 1 if a move is refused, and name the first.")
@jobs_option
@reading_options
def command(
    files: tuple[str, ...],
    output: str | None,
    folder: str | None,
    fail_on_refusal: bool,
    jobs: int | None,
    options: Options,
) -> int:
    """Replay a scenario and print its output. FILE may be - for standard input."""
    if folder is not None and output is not None:
        raise click.UsageError("give either -o, for one file, or --out, for a folder")
    if folder is None and (len(files) > 1 or os.path.isdir(files[0])):
        raise click.UsageError("several files, or a folder, need --out DIR")
    planned = [(files[0], output)] if folder is None else _plan_outputs(files, folder)
    protect(source for source, _ in planned)
    for _, target in planned:
        check_target(target)
    with paused_gc():
        code = max(_run_file(source, target, options, fail_on_refusal, jobs) for source, target in planned)
        # The process is about to end, so one last collection would be wasted.
        gc.freeze()
    return code


def _run_file(
    source: str, target: str | None, options: Options, fail_on_refusal: bool, jobs: int | None
) -> int:
    try:
        with reporting_game_errors():
            document, options = open_input(source, options)
            require_game(source, options)
            run = Run(document, options, jobs)
            run.feed(lambda outputs: _write(run, outputs, target))
    except ScenarioError as error:
        warn(error)
        return 2
    for failure in run.scenario.failures:
        warn(failure)
    is_refused = fail_on_refusal and _report_first_refusal(read_settled(document, options))
    return int(is_refused or bool(run.scenario.failures))


def _write(run: Run, outputs: Iterator[Output], target: str | None) -> None:
    """An error leaves no output: a file is replaced only at the end, and a stream waits until then."""

    def chunks() -> Iterator[bytes]:
        yield from as_one_list(output.serialized for output in outputs)
        for warning in run.scenario.warnings:
            warn(warning)

    emit(chunks() if _can_draft_beside(target) else held_back(chunks()), target)


def _can_draft_beside(target: str | None) -> bool:
    """A missing folder is not made until there is an output to put in it."""
    if target is None or target == "-" or is_stream(target):
        return False
    return os.access(os.path.dirname(os.path.realpath(target)), os.W_OK)


def _report_first_refusal(scenario: AnyScenario) -> bool:
    for step in trace(scenario):
        if step.refusal and step.action:
            cause = f"{step.action.command} was refused by rule {step.refusal.rule}: {step.refusal.message}"
            warn(scenario.document.diagnostic(step_path(step.game, step.number), cause))
            return True
    return False


def _plan_outputs(files: tuple[str, ...], folder: str) -> list[tuple[str, str | None]]:
    planned: dict[str, tuple[str, str | None]] = {}
    for given in files:
        for source, name in find_files(given).items():
            target = os.path.join(folder, result_names(source, name)[0])
            # Letter case is ignored, as Windows and macOS do.
            first = planned.setdefault(target.casefold(), (source, target))[0]
            if first != source:
                raise file_error(
                    source, printable(f"its output would collide with that of {first}, in {target}")
                )
    return list(planned.values())
