import time
from collections.abc import Generator, Iterable
from contextlib import closing
from datetime import datetime

import click

from gamebatch.cli.check_output import tell, tell_failure, tell_outcome
from gamebatch.cli.console import ask, progress, warn
from gamebatch.cli.options import jobs_option, reading_options, timeout_option
from gamebatch.documents.errors import LocatedError
from gamebatch.documents.text import plural, printable
from gamebatch.kit import Options
from gamebatch.system.files import check_target, protect, write_file
from gamebatch.tools.golden import reports
from gamebatch.tools.golden.check import UPDATABLE_CAUSES, check_cases
from gamebatch.tools.golden.references import write_reference
from gamebatch.tools.golden.results import PASSED, Outcome, Result
from gamebatch.tools.golden.suite import Case, by_name, find_suite
from gamebatch.tools.golden.watch import Watcher

_POLL_SECONDS = 0.25


@click.command()
@click.argument("folder", default=".", metavar="[DIR]")
@click.option("-k", "pattern", metavar="PATTERN", help="Check only the names that hold this text or glob.")
@click.option("--update", is_flag=True, help="Write the references that are new or changed.")
@click.option("--review", is_flag=True, help="Show each difference, and ask whether to write it.")
@click.option("--watch", is_flag=True, help="Keep running, and check again whatever changes.")
@click.option("--junit", metavar="FILE", help="Also write a JUnit XML report.")
@click.option("--html", metavar="DIR", help="Also write an index, and a replay page for each failure.")
@click.option("--json", "as_json", is_flag=True, help="Print a JSON report instead of text.")
@click.option(
    "--engine", metavar="CMD", help="Check this engine instead: 'java -jar mine.jar {input} {output}'."
)
@click.option("--results", metavar="DIR", help="Check the out_NAME.json files in this folder instead.")
@timeout_option
@jobs_option
@reading_options
def command(
    folder: str,
    pattern: str | None,
    update: bool,
    review: bool,
    watch: bool,
    junit: str | None,
    html: str | None,
    as_json: bool,
    engine: str | None,
    results: str | None,
    timeout: float,
    jobs: int | None,
    options: Options,
) -> int:
    """Replay DIR/input and compare it with DIR/ref."""
    if update + review + watch + (engine is not None) + (results is not None) > 1:
        raise click.UsageError("give only one of --update, --review, --watch, --engine and --results")
    if watch:
        if junit or html or as_json:
            raise click.UsageError("--watch writes no reports")
        return _watch(folder, pattern, jobs or 1, options)

    def check() -> Outcome:
        suite = find_suite(folder)
        protect([*suite.files(), *_files_of_another_engine(engine, results)])
        check_target(junit)
        cases = suite.matching(pattern).cases
        if engine is None and results is None:
            checked: Iterable[Result] = check_cases(cases, options, jobs or 1)
        else:
            checked = _of_another_engine(
                cases, engine, results, timeout, jobs or 1, options, html is not None
            )
        outcome = blank._replace(orphans=suite.orphans, notes=suite.notes)
        if update or review:
            _update(checked, outcome, review, as_json, options)
        else:
            _collect(checked, outcome, as_json)
        tell_outcome(outcome, as_json)
        if junit:
            write_file(junit, reports.junit_report(outcome))
        return outcome

    blank = Outcome(folder, [], [], pattern, [], datetime.now().astimezone(), engine, results)
    if html is None:
        return check().exit_code

    from gamebatch.tools.viewer import failure_pages

    failure_pages.begin(blank, html)
    try:
        outcome = check()
    except LocatedError as error:
        failure_pages.stopped(blank, html, error)
        raise
    warn(f"wrote {printable(failure_pages.finish(outcome, html, options))}")
    return outcome.exit_code


def _files_of_another_engine(engine: str | None, results: str | None) -> list[str]:
    if engine is not None:
        from gamebatch.system.processes import split_command

        return split_command(engine, "--engine")
    return [] if results is None else list(by_name(results).values())


def _of_another_engine(
    cases: list[Case],
    engine: str | None,
    results: str | None,
    timeout: float,
    jobs: int,
    options: Options,
    keep_outputs: bool,
) -> list[Result]:
    from gamebatch.tools.conformance.engine import Engine
    from gamebatch.tools.conformance.judging import check_engine, check_results

    def judged() -> Generator[Result, None, None]:
        if engine is None:
            yield from check_results(cases, options, results or "")
        else:
            yield from check_engine(cases, options, Engine(engine, timeout), jobs)

    checked = []
    with progress("checking", len(cases)) as advance, closing(judged()) as found:
        for result in found:
            # Only the pages need a failing case's whole output.
            checked.append(result if keep_outputs else result._replace(actual=None))
            advance()
    return checked


def _watch(folder: str, pattern: str | None, jobs: int, options: Options) -> int:
    watcher = Watcher(options)
    shown = None
    while True:
        suite = find_suite(folder).matching(pattern)
        stale = watcher.stale(suite.cases)
        if stale or suite != shown:
            fresh = Outcome(
                folder, [], suite.orphans, pattern, [], datetime.now().astimezone(), notes=suite.notes
            )
            _collect(check_cases(stale, options, jobs), fresh, as_json=False)
            for result in fresh.results:
                watcher.record(result)
            tell_outcome(fresh._replace(results=[watcher.results[case] for case in suite.cases]))
            warn(f"checked {plural(len(stale), 'file')}; watching for changes, until Ctrl-C")
            shown = suite
        time.sleep(_POLL_SECONDS)


def _collect(results: Iterable[Result], outcome: Outcome, as_json: bool) -> None:
    for result in results:
        # A worker process may have been the one to read them.
        protect(result.extensions)
        for warning in result.warnings:
            warn(warning)
        # Another engine's failures are told at the end, grouped by fault.
        if result.status != PASSED and not result.fault and not as_json:
            tell_failure(result)
        outcome.results.append(result)


def _update(results: Iterable[Result], outcome: Outcome, asks: bool, as_json: bool, options: Options) -> None:
    # Every case is read before anything is written, so that all inputs are known.
    checked = list(results)
    protect(file for result in checked for file in result.extensions)
    answer = "" if asks else "yes"
    for result in checked:
        if result.cause not in UPDATABLE_CAUSES or answer in ("q", "quit"):
            _collect([result], outcome, as_json)
            continue
        if asks:
            tell_failure(result, as_json)
            typed = ask(f"Write {printable(result.case.reference)}? [y]es, [N]o, [q]uit asking: ")
            answer = "quit" if typed is None else typed.lower()
        if answer not in ("y", "yes"):
            outcome.results.append(result)
            continue
        written = write_reference(result, options)
        _collect([written], outcome, as_json)
        if written.status == PASSED:
            outcome.updated.append(result.case.reference)
            label = "NEW" if result.cause == "missing-reference" else "CHANGED"
            tell(label, "yellow", printable(result.case.reference), as_json)
