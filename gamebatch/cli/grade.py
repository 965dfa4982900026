from collections import Counter
from collections.abc import Iterator
from contextlib import closing

import click

from gamebatch.cli.console import progress, say, warn
from gamebatch.cli.options import (
    SECONDS,
    decimals_option,
    jobs_option,
    reading_options,
    size_in_bytes,
    timeout_option,
)
from gamebatch.documents.errors import file_error
from gamebatch.documents.text import plural, printable
from gamebatch.kit import Options
from gamebatch.system.ring import usable_cores
from gamebatch.tools.golden.scores import points_text
from gamebatch.tools.grading.assignment import Method, read_assignment
from gamebatch.tools.grading.class_page import write_class_page
from gamebatch.tools.grading.feedback import PAGE
from gamebatch.tools.grading.gradebook import write_gradebook
from gamebatch.tools.grading.marks import OK, Grade
from gamebatch.tools.grading.records import FEEDBACK, Records
from gamebatch.tools.grading.submissions import find_submissions, is_inside
from gamebatch.tools.grading.whole_class import grade_class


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
@click.option(
    "--max-timeouts",
    type=click.IntRange(1),
    metavar="N",
    help="Skip a submission's remaining tests after N time-outs in a row.",
)
@click.option(
    "--max-unpacked",
    default="256M",
    show_default=True,
    metavar="SIZE",
    callback=size_in_bytes,
    help="Refuse a zip that unpacks to more.",
)
@click.option("--shrink", is_flag=True, help="Add each fault's smallest example to the feedback.")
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
    decimals: int | None,
    timeout: float,
    jobs: int | None,
    options: Options,
) -> None:
    """Grade each subfolder or zip of SUBMISSIONS by a suite.

    This is no sandbox: submissions run with all your rights.
    """
    if java == (engine is not None):
        raise click.UsageError("give one of --java and --engine")
    if build is not None and java:
        raise click.UsageError("--build goes with --engine; --java builds by itself")
    if classpath is not None and not java:
        raise click.UsageError("--classpath goes with --java")
    submissions, left_out = find_submissions(folder)
    if is_inside(suite, folder) or is_inside(folder, suite):
        raise file_error(folder, f"the submissions must lie apart from the suite, {printable(suite)}")
    records = Records(out)
    records.check([suite, folder, *(submission.path for submission in submissions)])
    method = Method(engine, build, classpath, timeout, build_timeout, max_timeouts, max_unpacked, shrink)
    assignment, notes = read_assignment(suite, options._replace(decimals=decimals), method)
    for note in (*notes, *left_out):
        warn(note)
    if not submissions:
        raise file_error(folder, "the folder has no subfolder or zip to grade")
    for name in records.begin(submission.name for submission in submissions):
        warn(f"{printable(name)} is no longer among the submissions, and leaves the gradebook")

    statuses: Counter[str] = Counter()
    new = 0
    graded = grade_class(submissions, assignment, records, jobs or usable_cores())
    with progress("grading", len(submissions)) as advance, closing(graded):
        for number, (grade, is_new) in enumerate(graded, 1):
            statuses[grade.status] += 1
            if is_new:
                new += 1
                warn(f"[{number}/{len(submissions)}] {_line(grade)}")
            advance()

    def grades() -> Iterator[Grade]:
        return (records.grade(submission.name).with_unanswered() for submission in submissions)

    tests = [task.case.name for task in assignment.tasks]
    write_gradebook(out, tests, grades)
    write_class_page(out, tests, grades, lambda name: f"{FEEDBACK}/{name}/{PAGE}")
    counts = ", ".join(f"{count} {status}" for status, count in sorted(statuses.items()))
    unchanged = len(submissions) - new
    say(f"{plural(len(submissions), 'submission')}: {counts}; {new} graded, {unchanged} unchanged")
    warn(f"wrote grades.csv, grades.json, index.html and feedback/ in {printable(out)}")


def _line(grade: Grade) -> str:
    line = f"{printable(grade.submission)}: {points_text(grade.score)}/{points_text(grade.max)}"
    status = "" if grade.status == OK else f", {grade.status}"
    return f"{line}{status}: {grade.cause[0]}" if grade.cause else f"{line}{status}"
