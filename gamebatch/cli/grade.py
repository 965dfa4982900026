from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing
from itertools import chain

import click

from gamebatch.cli.console import progress, say, warn
from gamebatch.cli.options import (
    SECONDS,
    decimals_option,
    jobs_option,
    max_timeouts_option,
    reading_options,
    size_in_bytes,
    timeout_option,
)
from gamebatch.cli.sandbox_options import memory_option, sandbox_options
from gamebatch.documents.errors import file_error
from gamebatch.documents.text import plural, printable, show, suggestion
from gamebatch.kit import Options
from gamebatch.system.cores import usable_cores
from gamebatch.system.folders import is_inside
from gamebatch.system.sandbox import Sandbox, require_sandbox
from gamebatch.tools.golden.scores import points_text
from gamebatch.tools.grading.assignment import Assignment, Method, read_assignment
from gamebatch.tools.grading.class_page import write_class_page
from gamebatch.tools.grading.feedback import FEEDBACK, PAGE
from gamebatch.tools.grading.gradebook import write_gradebook
from gamebatch.tools.grading.marks import OK, Grade
from gamebatch.tools.grading.records import Records
from gamebatch.tools.grading.submissions import Submission, find_submissions
from gamebatch.tools.grading.whole_class import carry_over, grade_class


@click.command()
@click.argument("suite")
@click.argument("folder", metavar="SUBMISSIONS")
@click.option("--out", required=True, metavar="DIR", help="Write the gradebook and the feedback here.")
@click.option("--java", is_flag=True, help="Each submission is a Java project.")
@click.option("--classpath", metavar="JARS", help="With --java: the libraries to compile and run with.")
@click.option(
    "--engine", metavar="CMD", help="Run this in a copy of each: 'python main.py {input} {output}'."
)
@click.option("--build", metavar="CMD", help="With --engine: run this in the copy first.")
@click.option(
    "--build-timeout",
    type=SECONDS,
    default=300,
    show_default=True,
    metavar="SECONDS",
    help="How long --build may take.",
)
@max_timeouts_option
@click.option(
    "--max-unpacked",
    default="256M",
    show_default=True,
    metavar="SIZE",
    callback=size_in_bytes,
    help="Refuse an archive that unpacks to more.",
)
@click.option("--shrink", is_flag=True, help="Take more runs to make each fault's example small.")
@click.option("--regrade", multiple=True, metavar="NAME", help="Grade this submission afresh. Repeatable.")
@click.option(
    "--remove", multiple=True, metavar="NAME", help="Take an earlier submission out of --out. Repeatable."
)
@sandbox_options
@memory_option
@decimals_option
@timeout_option
@jobs_option
@reading_options
def command(
    suite: str,
    folder: str,
    out: str,
    java: bool,
    classpath: str | None,
    engine: str | None,
    build: str | None,
    build_timeout: float,
    max_timeouts: int | None,
    max_unpacked: int,
    shrink: bool,
    regrade: tuple[str, ...],
    remove: tuple[str, ...],
    sandbox: Sandbox | None,
    memory: int,
    decimals: int | None,
    timeout: float,
    jobs: int | None,
    options: Options,
) -> None:
    """Grade each subfolder or archive of SUBMISSIONS by a suite, in a sandbox."""
    if java == (engine is not None):
        raise click.UsageError("give one of --java and --engine")
    if build is not None and java:
        raise click.UsageError("--build goes with --engine; --java builds by itself")
    if classpath is not None and not java:
        raise click.UsageError("--classpath goes with --java")
    if sandbox:
        require_sandbox("grade")
    submissions, left_out = find_submissions(folder)
    if is_inside(suite, folder) or is_inside(folder, suite):
        raise file_error(folder, f"the submissions must lie apart from the suite, {printable(suite)}")
    records = Records(out)
    paths = [folder, *(submission.path for submission in submissions)]
    records.check([suite, *paths])
    method = Method(engine, build, classpath, timeout, build_timeout, max_timeouts, max_unpacked, shrink)
    sandbox = sandbox and sandbox.closing([out, *paths])._replace(megabytes=memory)
    assignment, notes = read_assignment(suite, options._replace(decimals=decimals), method, sandbox)
    for note in (*notes, *left_out):
        warn(note)
    if not submissions:
        raise file_error(folder, "the folder has no subfolder or archive to grade")
    present = {submission.name for submission in submissions}
    absent = set(records.begin()) - present
    _require_names("--regrade", regrade, present, "among the submissions")
    if still_there := sorted(present.intersection(remove)):
        raise file_error("--remove", f"{show(still_there[0])} is still among the submissions")
    _require_names("--remove", remove, absent, "in the gradebook")
    for name in regrade:
        records.doubt(name)
    for name in set(remove):
        _tell_kept(records.remove(name))
    absent -= set(remove)

    summary = _grade_all(submissions, assignment, records, jobs or usable_cores())
    outdated = []
    for name in sorted(absent):
        is_current, kept = carry_over(name, assignment, records)
        outdated += [] if is_current else [printable(name)]
        _tell_kept(kept)
    _write_results(sorted(present | absent, key=str.casefold), assignment, records)
    say(summary)
    if absent:
        warn(f"kept the marks of {plural(len(absent), 'earlier submission')}; --remove NAME takes one out")
    if outdated:
        warn(f"warning: these were graded with other tests or flags: {', '.join(outdated)}")
    warn(f"wrote grades.csv, grades.json, index.html and feedback/ in {printable(out)}")


def _require_names(flag: str, given: Iterable[str], known: Collection[str], where: str) -> None:
    for name in given:
        if name not in known:
            raise file_error(flag, f"{show(name)} is not {where}{suggestion(name, known)}")


def _grade_all(submissions: list[Submission], assignment: Assignment, records: Records, jobs: int) -> str:
    """Gives the summary."""
    statuses: Counter[str] = Counter()
    new = 0
    graded = grade_class(submissions, assignment, records, jobs)
    with progress("grading", len(submissions)) as advance, closing(graded):
        for number, (grade, is_new, kept) in enumerate(graded, 1):
            statuses[grade.status] += 1
            if is_new:
                new += 1
                warn(f"[{number}/{len(submissions)}] {_line(grade)}")
            _tell_kept(kept)
            advance()
    counts = ", ".join(f"{count} {status}" for status, count in sorted(statuses.items()))
    unchanged = len(submissions) - new
    return f"{plural(len(submissions), 'submission')}: {counts}; {new} graded, {unchanged} unchanged"


def _write_results(names: list[str], assignment: Assignment, records: Records) -> None:
    def grades() -> Iterator[Grade]:
        return (records.grade(name).with_unanswered() for name in names)

    # An earlier submission may have marks in tests that the suite has lost since.
    earlier = (mark.test for grade in grades() for mark in grade.marks)
    tests = list(dict.fromkeys(chain((task.case.name for task in assignment.tasks), earlier)))
    files = records.own_files()
    try:
        write_gradebook(files, tests, grades)
        write_class_page(files, tests, grades, lambda name: f"{FEEDBACK}/{name}/{PAGE}")
        files.finish()
    finally:
        _tell_kept(files.kept)


def _tell_kept(paths: list[str]) -> None:
    for path in paths:
        warn(printable(f"a file seems edited, so it is kept as {path}"))


def _line(grade: Grade) -> str:
    score = f"{points_text(grade.score)}/{points_text(grade.max)}" if grade.has_score else "no score"
    line = f"{printable(grade.submission)}: {score}" + ("" if grade.status == OK else f", {grade.status}")
    line += f": {grade.cause[0]}" if grade.cause else ""
    return f"{line}; the machine may be busy, so the next run tries again" if grade.is_doubtful else line
