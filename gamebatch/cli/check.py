import os
import time
from collections.abc import Iterable

import click

from gamebatch.cli.console import ask, emit, say, styled, warn
from gamebatch.cli.options import jobs_option, reading_options
from gamebatch.documents.files import indented, refuse_to_overwrite, write_file
from gamebatch.documents.text import plural, printable
from gamebatch.golden import reports
from gamebatch.golden.check import UPDATABLE_CAUSES, check_cases, write_reference
from gamebatch.golden.results import ERROR, PASSED, Outcome, Result
from gamebatch.golden.suite import find_suite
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
@click.option("--json", "as_json", is_flag=True, help="Print a JSON report instead of text.")
@jobs_option
@reading_options
def command(
    folder: str,
    pattern: str | None,
    update: bool,
    review: bool,
    watch: bool,
    junit: str | None,
    as_json: bool,
    jobs: int | None,
    options: Options,
) -> int:
    """Replay DIR/input and compare it with DIR/ref."""
    if update + review + watch > 1:
        raise click.UsageError("give only one of --update, --review and --watch")
    if watch:
        if junit or as_json:
            raise click.UsageError("--watch writes no reports")
        return _watch(folder, pattern, jobs or 1, options)
    suite = find_suite(folder, pattern)
    if junit:
        refuse_to_overwrite([junit], find_suite(folder).files())
    outcome = Outcome(folder, [], suite.orphans, pattern is not None, [])
    mode = "update" if update else "review" if review else "check"
    _collect(check_cases(suite.cases, options, jobs or 1), outcome, mode, as_json, options)
    _finish(outcome, as_json)
    if junit:
        write_file(junit, reports.junit_report(outcome))
    return outcome.exit_code


def _watch(folder: str, pattern: str | None, jobs: int, options: Options) -> int:
    watcher = Watcher()
    shown = None
    while True:
        suite = find_suite(folder, pattern)
        stale = watcher.stale(suite.cases)
        if stale or suite != shown:
            fresh = Outcome(folder, [], suite.orphans, pattern is not None, [])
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
        if result.status != PASSED and not write and (not as_json or mode == "review"):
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
        outcome.results.append(Result(result.case, warnings=result.warnings) if write else result)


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
    for orphan in outcome.orphans:
        label = styled("NOTE", "yellow") if outcome.filtered else styled("FAIL", "red")
        say(f"{label} {printable(orphan)}: {reports.ORPHAN}")
    if outcome.emptiness:
        say(f"{styled('FAIL', 'red')} {printable(outcome.folder)}: {outcome.emptiness}")
    say(styled(reports.summary(outcome), "red" if outcome.exit_code else "green"))
