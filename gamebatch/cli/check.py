import os
import textwrap
import time
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from datetime import datetime

import click

from gamebatch.cli.console import ask, emit, progress, say, styled, warn
from gamebatch.cli.options import jobs_option, reading_options, timeout_option
from gamebatch.documents.files import indented, refuse_to_overwrite, write_file
from gamebatch.documents.text import plural, printable
from gamebatch.golden import reports
from gamebatch.golden.check import UPDATABLE_CAUSES, check_cases
from gamebatch.golden.references import write_reference
from gamebatch.golden.results import ERROR, PASSED, Outcome, Result
from gamebatch.golden.suite import Case, by_name, find_suite
from gamebatch.golden.watch import Watcher
from gamebatch.scenario.model import Options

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
    suite = find_suite(folder, pattern)
    if junit:
        refuse_to_overwrite([junit], _files_read(folder, engine, results))
    if html:
        from gamebatch.viewer import failure_pages

        failure_pages.refuse_another_index(html)
    outcome = Outcome(folder, [], suite.orphans, pattern, [], datetime.now().astimezone(), engine, results)
    mode = "update" if update else "review" if review else "check"
    if engine is None and results is None:
        _collect(check_cases(suite.cases, options, jobs or 1), outcome, mode, as_json, options)
    else:
        checked = []
        with (
            progress("checking", len(suite.cases)) as advance,
            closing(_of_another_engine(suite.cases, engine, results, timeout, jobs or 1, options)) as found,
        ):
            for result in found:
                checked.append(result)
                advance()
        _collect(checked, outcome, mode, as_json, options)
    _finish(outcome, as_json)
    if junit:
        refuse_to_overwrite([junit], {file for result in outcome.results for file in result.extensions})
        write_file(junit, reports.junit_report(outcome))
    if html:
        warn(f"wrote {printable(failure_pages.write_failure_pages(outcome, html, options))}")
    return outcome.exit_code


def _files_read(folder: str, engine: str | None, results: str | None) -> Iterator[str]:
    yield from find_suite(folder).files()
    if results is not None:
        yield from by_name(results).values()
    if engine is not None:
        from gamebatch.documents.processes import split_command

        yield from split_command(engine, "--engine")


def _of_another_engine(
    cases: list[Case], engine: str | None, results: str | None, timeout: float, jobs: int, options: Options
) -> Generator[Result, None, None]:
    from gamebatch.conformance.engine import Engine
    from gamebatch.conformance.judging import check_engine, check_results

    if engine is None:
        yield from check_results(cases, options, results or "")
    else:
        yield from check_engine(cases, options, Engine(engine, timeout), jobs)


def _watch(folder: str, pattern: str | None, jobs: int, options: Options) -> int:
    watcher = Watcher(options)
    shown = None
    while True:
        suite = find_suite(folder, pattern)
        stale = watcher.stale(suite.cases)
        if stale or suite != shown:
            fresh = Outcome(folder, [], suite.orphans, pattern, [], datetime.now().astimezone())
            _collect(check_cases(stale, options, jobs), fresh, "check", False, options)
            for result in fresh.results:
                watcher.record(result)
            _finish(fresh._replace(results=[watcher.results[case] for case in suite.cases]), as_json=False)
            warn(f"checked {plural(len(stale), 'file')}; watching for changes, until Ctrl-C")
            shown = suite
        time.sleep(_POLL_SECONDS)


def _collect(results: Iterable[Result], outcome: Outcome, mode: str, as_json: bool, options: Options) -> None:
    tell = warn if as_json else say
    for result in results:
        for warning in result.warnings:
            warn(warning)
        updatable = result.cause in UPDATABLE_CAUSES
        write = updatable and mode == "update"
        if result.status != PASSED and not write and not result.fault and (not as_json or mode == "review"):
            tell(_failure_text(result))
        if updatable and mode == "review":
            answer = ask(f"Write {printable(result.case.reference)}? [y]es, [N]o, [q]uit asking: ")
            write = (answer or "").lower() in ("y", "yes")
            mode = "check" if answer is None or answer.lower() in ("q", "quit") else mode
        if write:
            write_reference(result.case, options)
            outcome.updated.append(result.case.reference)
            verb = "NEW" if result.cause == "missing-reference" else "CHANGED"
            tell(f"{styled(verb, 'yellow')} {printable(result.case.reference)}")
        outcome.results.append(
            Result(result.case, warnings=result.warnings, extensions=result.extensions) if write else result
        )


def _failure_text(result: Result) -> str:
    heading = f"{styled('ERROR' if result.status == ERROR else 'FAIL', 'red')} {printable(result.case.name)}"
    return "\n  ".join((heading, *result.details))


def _finish(outcome: Outcome, as_json: bool) -> None:
    if os.environ.get("GITHUB_ACTIONS") == "true":
        for annotation in reports.github_annotations(outcome):
            (warn if as_json else say)(annotation)
    if as_json:
        emit(indented(reports.json_report(outcome)))
        return
    for fault, failures in outcome.faults():
        say(f"{styled('FAULT', 'red')} {fault}: {plural(len(failures), 'file')}")
        # The file that goes wrong soonest is the easiest to read.
        example = min(failures, key=lambda result: (result.game or 0, result.step or 0))
        say(textwrap.indent(_failure_text(example), "  "))
        if others := [printable(result.case.name) for result in failures if result is not example]:
            say(
                textwrap.fill(
                    ", ".join(others),
                    100,
                    initial_indent="  also: ",
                    subsequent_indent="    ",
                    break_on_hyphens=False,
                    break_long_words=False,
                )
            )
    for orphan in outcome.orphans:
        label = styled("NOTE", "yellow") if outcome.filtered else styled("FAIL", "red")
        say(f"{label} {printable(orphan)}: {reports.ORPHAN}")
    if outcome.emptiness:
        say(f"{styled('FAIL', 'red')} {printable(outcome.folder)}: {outcome.emptiness}")
    say(styled(reports.summary(outcome), "red" if outcome.exit_code else "green"))
