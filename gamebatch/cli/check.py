import os
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import chain
from typing import Any

import click
from click.core import ParameterSource

from gamebatch.cli.check_output import tell_failure, tell_outcome
from gamebatch.cli.check_reports import Reports
from gamebatch.cli.check_update import Updater
from gamebatch.cli.console import warn
from gamebatch.cli.engine_choice import EngineChoice
from gamebatch.cli.options import (
    check_option,
    classpath_option,
    decimals_option,
    java_args_option,
    java_option,
    jobs_option,
    max_timeouts_option,
    reading_options,
    show_hidden_option,
    timeout_option,
)
from gamebatch.cli.sandbox_options import memory_option, sandbox_options
from gamebatch.cli.stale_reports import Reporting
from gamebatch.documents.errors import LocatedError, ScenarioError
from gamebatch.documents.text import plural, printable
from gamebatch.kit import Options
from gamebatch.replay.loading import load_input, require_game, with_settings
from gamebatch.replay.rules import has_no_game, reporting_game_errors
from gamebatch.replay.settings import SETTINGS_FILE, settings_for
from gamebatch.system.files import protect
from gamebatch.system.sandbox import Sandbox
from gamebatch.tools.golden import report_files
from gamebatch.tools.golden.check import check_cases
from gamebatch.tools.golden.hints import Hints
from gamebatch.tools.golden.orphans import remove_orphans, with_renames
from gamebatch.tools.golden.results import PASSED, Outcome, Result, Scored, idle_paths
from gamebatch.tools.golden.scores import pattern_notes, require_hidden_tests, score_of
from gamebatch.tools.golden.suite import Case, by_name, find_suite
from gamebatch.tools.golden.watch import Watcher

_POLL_SECONDS = 0.25


class _SharedError(LocatedError):
    def __init__(self, lines: tuple[str, ...]) -> None:
        super().__init__([])
        self.lines = lines

    def __str__(self) -> str:
        return "\n".join(self.lines)


def _mark_stopped(given: dict[str, Any], error: click.UsageError) -> None:
    folder = given.get("folder")
    outcome = Outcome(
        folder if isinstance(folder, str) else ".", [], [], None, [], datetime.now().astimezone()
    )
    Reports(given.get("junit"), given.get("html"), False, given.get("gradescope")).stop(outcome, error)


@click.command(cls=Reporting, on_usage_error=_mark_stopped)
@click.argument("folder", default=".", metavar="[DIR]")
@click.option("-k", "pattern", metavar="PATTERN", help="Check only the names that hold this text or glob.")
@click.option("--update", is_flag=True, help="Write the references that are new or changed.")
@click.option("--update-expect", is_flag=True, help="Rewrite the expectations that fail.")
@click.option("--prune", is_flag=True, help="Remove the references that have no input.")
@click.option("--review", is_flag=True, help="Show each difference, and ask whether to write it.")
@click.option("--watch", is_flag=True, help="Keep running, and check again whatever changes.")
@click.option("--junit", metavar="FILE", help="Also write a JUnit XML report.")
@click.option("--html", metavar="DIR", help="Also write an index, and a page for each failure.")
@click.option("--gradescope", metavar="FILE", help="Also write Gradescope's results.json.")
@show_hidden_option
@click.option("--json", "as_json", is_flag=True, help="Print a JSON report instead of text.")
@click.option(
    "--engine", metavar="CMD", help="Check this engine instead: 'java -jar mine.jar {input} {output}'."
)
@java_option
@classpath_option
@java_args_option
@check_option
@click.option("--results", metavar="DIR", help="Check the out_NAME.json files in this folder instead.")
@sandbox_options
@memory_option
@max_timeouts_option
@decimals_option
@timeout_option
@jobs_option
@reading_options
def command(
    folder: str,
    pattern: str | None,
    update: bool,
    update_expect: bool,
    prune: bool,
    review: bool,
    watch: bool,
    junit: str | None,
    html: str | None,
    gradescope: str | None,
    show_hidden: str,
    as_json: bool,
    engine: str | None,
    java: str | None,
    classpath: str | None,
    java_args: str | None,
    check_commands: tuple[str, ...],
    results: str | None,
    sandbox: Sandbox | None,
    memory: int,
    max_timeouts: int | None,
    decimals: int | None,
    timeout: float | None,
    jobs: int | None,
    options: Options,
) -> int:
    """Replay DIR/input and compare it with DIR/ref."""
    options = options._replace(decimals=decimals)
    choice = EngineChoice(engine, java, classpath, java_args)
    if gradescope is None:
        for name in ("allow", "memory", "max_timeouts", "show_hidden"):
            if _is_given(name):
                raise click.UsageError(f"--{name.replace('_', '-')} goes with --gradescope")
    if check_commands and choice.name is None:
        raise click.UsageError("--check needs --java or --engine")
    if watch:
        if java is not None or classpath is not None:
            raise click.UsageError("give only one of --watch and --java")
        if update or review or engine is not None or results is not None:
            raise click.UsageError("give only one of --watch and --update, --review, --engine or --results")
        if update_expect or prune:
            raise click.UsageError("give only one of --watch and --update-expect or --prune")
        if junit or html or gradescope or as_json:
            raise click.UsageError("--watch writes no reports")
        return _watch(folder, pattern, jobs, options)

    outcome = Outcome(folder, [], [], pattern, [], datetime.now().astimezone(), choice.name, results)
    checks: list[Scored] = []
    # They are added to, so that a report of a check that stops has those that were run.
    outcome = outcome._replace(checks=checks)
    wanted = Reports(junit, html, as_json, gradescope, show_hidden)
    with wanted.stating_errors(outcome), reporting_game_errors():
        wanted.begin(outcome)
        if (update or update_expect) and review:
            raise click.UsageError(f"give only one of --update{'' if update else '-expect'} and --review")
        if gradescope is not None and (update or review or prune):
            raise click.UsageError("give only one of --gradescope and --update or --review or --prune")
        if prune and review:
            raise click.UsageError("--prune does not ask, so it cannot go with --review")
        if prune and pattern is not None:
            raise click.UsageError("--prune looks at the whole suite, so it cannot go with -k")
        if update_expect and outcome.other_engine:
            raise click.UsageError("--update-expect asks gamebatch's own engine, so give no other")
        choice.refuse_conflicts()
        if choice.name is not None and results is not None:
            raise click.UsageError(f"give only one of {choice.flags()[0]} and --results")
        suite = find_suite(folder)
        protect([*suite.files(), *_files_of_another_engine(engine, results)])
        wanted.refuse_targets(outcome, suite)
        report_files.refuse_output_in_suite(suite)
        if gradescope is not None:
            require_hidden_tests(suite)
        cases = suite.matching(pattern).cases
        if outcome.other_engine:
            from gamebatch.cli.check_engine import OtherEngine

            sandbox = sandbox and sandbox._replace(megabytes=memory)
            other = OtherEngine(choice, timeout, jobs or 1, options, wanted, sandbox, max_timeouts)
            if not (update or review):
                checks.extend(other.scored_checks(suite, outcome, check_commands))
            checked: Iterable[Result] = other.check(suite, outcome, update or review)
        else:
            _require_some_game(cases, options)
            checked = check_cases(cases, options, jobs)
        checked = with_renames(_once_if_about_a_flag(checked), suite.orphans, options)
        if update or update_expect or review:
            updater = Updater(outcome.updated, options, review, as_json)
            mends = (update_expect or review) and not outcome.other_engine
            _collect(updater.updated(checked, update or review, mends), outcome, as_json, updater.shown)
            outcome = outcome._replace(mended=updater.mended)
        else:
            _collect(checked, outcome, as_json)
            outcome = outcome._replace(score=score_of(suite, outcome.results, outcome.checks))
        pruned, notes = remove_orphans(suite, outcome.results) if prune else ([], [])
        notes += [
            *suite.notes,
            *pattern_notes(suite),
            *idle_paths(outcome.results if pattern is None else ()),
        ]
        orphans = [orphan for orphan in suite.orphans if orphan not in pruned]
        outcome = outcome._replace(orphans=orphans, pruned=pruned, notes=notes)
        hints = Hints(outcome, options, timeout, html, choice.flags())
        index = wanted.write_files(hints)
    tell_outcome(hints, as_json)
    if index:
        warn(f"wrote {printable(index)}")
    return outcome.exit_code


def _is_given(option: str) -> bool:
    return click.get_current_context().get_parameter_source(option) != ParameterSource.DEFAULT


def _require_some_game(cases: list[Case], options: Options) -> None:
    """If no case has a game to replay, that is one error, and not one for each."""
    for case in cases:
        if not has_no_game(with_settings(options, settings_for(case.input))):
            return
        with suppress(ScenarioError):
            # The file's own key may name a game.
            if not has_no_game(load_input(case.input, options)[1]):
                return
    if cases:
        require_game(cases[0].input, with_settings(options, settings_for(cases[0].input)))


def _files_of_another_engine(engine: str | None, results: str | None) -> list[str]:
    if engine is not None:
        from gamebatch.system.processes import split_command

        return split_command(engine, "--engine")
    return [] if results is None else list(by_name(results).values())


def _once_if_about_a_flag(results: Iterable[Result]) -> Iterator[Result]:
    """An error that every case has, word for word, is about none of them, and is raised."""
    results = iter(results)
    same: list[Result] = []
    for result in results:
        is_general = result.cause == "bad-input" and result.file != result.case.input
        if not is_general or result.details != (same or [result])[0].details:
            yield from chain(same, [result], results)
            return
        same.append(result)
    if len(same) > 1:
        raise _SharedError(same[0].details)
    yield from same


def _watch(folder: str, pattern: str | None, jobs: int | None, options: Options) -> int:
    watcher = Watcher(options)
    shown: object = None
    while True:
        try:
            unfiltered = find_suite(folder)
            suite = unfiltered.matching(pattern)
        except ScenarioError as error:
            # Settings that are being edited are waited for, as a scenario is.
            if os.path.basename(error.diagnostics[0].file) != SETTINGS_FILE:
                raise
            if shown != str(error):
                warn(f"{error}\nwatching for changes, until Ctrl-C")
            shown = str(error)
            time.sleep(_POLL_SECONDS)
            continue
        stale = watcher.stale(suite.cases)
        if stale or suite != shown:
            fresh = Outcome(
                folder, [], suite.orphans, pattern, [], datetime.now().astimezone(), notes=suite.notes
            )
            _collect(check_cases(stale, options, jobs), fresh, as_json=False)
            for result in fresh.results:
                watcher.record(result)
            results = [watcher.results[case] for case in suite.cases]
            whole = fresh._replace(results=results, score=score_of(unfiltered, results))
            tell_outcome(Hints(whole, options))
            warn(f"checked {plural(len(stale), 'file')}; watching for changes, until Ctrl-C")
            shown = suite
        time.sleep(_POLL_SECONDS)


def _collect(
    results: Iterable[Result], outcome: Outcome, as_json: bool, shown: Sequence[Result] = ()
) -> None:
    for result in results:
        # A worker process may have been the one to read them.
        protect(result.extensions)
        for warning in result.warnings:
            warn(warning)
        # Another engine's failures are told at the end, grouped by fault.
        if result.status != PASSED and not result.fault and not as_json and result not in shown[-1:]:
            tell_failure(result)
        outcome.results.append(result)
