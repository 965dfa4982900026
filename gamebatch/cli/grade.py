from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing
from itertools import chain

import click

from gamebatch.cli.console import progress, say, warn
from gamebatch.cli.options import (
    SECONDS,
    check_option,
    decimals_option,
    java_args_option,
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
from gamebatch.replay.settings import Settings
from gamebatch.system.cores import usable_cores
from gamebatch.system.folders import is_inside
from gamebatch.system.sandbox import Sandbox, require_sandbox
from gamebatch.tools.conformance.java.calling import calling_of
from gamebatch.tools.golden.scores import points_text
from gamebatch.tools.golden.suite import find_suite
from gamebatch.tools.grading.assignment import Assignment, Method, read_assignment
from gamebatch.tools.grading.checks import checkers_for
from gamebatch.tools.grading.class_page import write_class_page
from gamebatch.tools.grading.enrolment import Enrolment, enrol, with_marks_of_the_teacher
from gamebatch.tools.grading.feedback import FEEDBACK, PAGE
from gamebatch.tools.grading.gradebook import write_gradebook, write_history
from gamebatch.tools.grading.history import FIRST
from gamebatch.tools.grading.marks import OK, Grade, Grades
from gamebatch.tools.grading.records import Records
from gamebatch.tools.grading.roster import Roster, read_roster
from gamebatch.tools.grading.submissions import Submission, as_folder, find_submissions
from gamebatch.tools.grading.unpacked import check_folder, unpack_all
from gamebatch.tools.grading.upload import overruled_grades, write_uploads
from gamebatch.tools.grading.whole_class import carry_over, grade_class, note_missing


@click.command()
@click.argument("suite")
@click.argument("folder", metavar="SUBMISSIONS")
@click.option("--out", required=True, metavar="DIR", help="Write the gradebook and the feedback here.")
@click.option("--roster", metavar="FILE", help="Moodle's grading worksheet, or a CSV file of ids and names.")
@click.option("--java", is_flag=True, help="Each submission is a Java project.")
@click.option("--classpath", metavar="JARS", help="With --java: the libraries to compile and run with.")
@java_args_option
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
@check_option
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
@click.option("--unpacked", metavar="DIR", help="Also leave each project here, as for JPlag or Dolos.")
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
    roster: str | None,
    java: bool,
    classpath: str | None,
    java_args: str | None,
    check_commands: tuple[str, ...],
    engine: str | None,
    build: str | None,
    build_timeout: float,
    max_timeouts: int | None,
    max_unpacked: int,
    shrink: bool,
    regrade: tuple[str, ...],
    remove: tuple[str, ...],
    unpacked: str | None,
    sandbox: Sandbox | None,
    memory: int,
    decimals: int | None,
    timeout: float | None,
    jobs: int | None,
    options: Options,
) -> None:
    """Grade a class by a suite, in a sandbox. SUBMISSIONS is Moodle's zip, or a folder."""
    if java == (engine is not None):
        raise click.UsageError("give one of --java and --engine")
    if build is not None and java:
        raise click.UsageError("--build goes with --engine; --java builds by itself")
    for flag, value in (("--classpath", classpath), ("--java-args", java_args)):
        if value is not None and not java:
            raise click.UsageError(f"{flag} goes with --java")
    if sandbox:
        require_sandbox("grade")
    if is_inside(suite, folder) or is_inside(folder, suite):
        raise file_error(folder, f"the submissions must lie apart from the suite, {printable(suite)}")
    tests, records = find_suite(suite), Records(out)
    settings, listed = tests.course_settings(), None if roster is None else read_roster(roster)
    calling, seconds = calling_of(java_args, settings), settings.seconds(timeout)
    method = Method(
        engine, build, classpath, calling, seconds, build_timeout, max_timeouts, max_unpacked, shrink
    )
    with as_folder(folder) as home:
        submissions, left_out = find_submissions(home, folder)
        paths = [folder, home, *(part.path for submission in submissions for part in submission.parts)]
        records.check([suite, *paths])
        if unpacked is not None:
            check_folder(unpacked, [suite, folder, out])
        # Students' code reads neither the others' work nor their names.
        private = [out, *paths, *filter(None, (roster, unpacked))]
        sandbox = sandbox and sandbox.closing(private)._replace(megabytes=memory)
        checkers = checkers_for(settings.checks, check_commands)
        options = options._replace(decimals=decimals)
        assignment, notes = read_assignment(suite, tests, options, method, checkers, sandbox)
        for note in (*notes, *left_out):
            warn(note)
        if not submissions:
            raise file_error(folder, "there is no subfolder or archive in it to grade")
        rows = _rows(submissions, listed, settings, records, regrade, remove)
        if unpacked is not None:
            rows.warnings.extend(unpack_all(submissions, method, unpacked, [*rows.replaced, *remove]))
        submissions = [each._replace(terms=rows.present[each.name]) for each in submissions]
        summary = _grade_all(submissions, assignment, records, jobs or usable_cores())
    _update_the_others(rows, assignment, records)
    written = _write_results(sorted(rows.rows(), key=str.casefold), assignment, listed, records)
    say(summary + f"; {len(rows.missing)} handed in nothing" * bool(rows.missing))
    for warning in rows.warnings:
        warn(f"warning: {warning}")
    warn(f"wrote {', '.join(written)} and feedback/ in {printable(out)}")


def _rows(
    submissions: list[Submission],
    roster: Roster | None,
    settings: Settings,
    records: Records,
    regrade: Collection[str],
    remove: Collection[str],
) -> Enrolment:
    """Settle who is in the gradebook. Nothing is changed until all is known to be sound."""
    earlier, present = records.earlier(), {submission.name for submission in submissions}
    _require_names("--regrade", regrade, present, "among the submissions")
    if still_there := sorted(present.intersection(remove)):
        raise file_error("--remove", f"{show(still_there[0])} is still among the submissions")
    _require_names("--remove", remove, earlier, "in the gradebook")
    rows = enrol(submissions, {name: earlier[name] for name in earlier if name not in remove}, roster)
    rows = with_marks_of_the_teacher(rows, roster, settings, records.out)
    records.begin()
    for old, new in (rows.replaced | dict.fromkeys(remove)).items():
        _tell_kept(records.rename(old, new) if new else records.remove(old))
    for name in regrade:
        records.doubt(name)
    return rows


def _update_the_others(rows: Enrolment, assignment: Assignment, records: Records) -> None:
    """Those who have no submission in this run."""
    outdated = []
    for name in sorted(rows.absent):
        is_current, kept = carry_over(name, rows.absent[name], assignment, records)
        outdated += [] if is_current else [printable(name)]
        _tell_kept(kept)
    for name, terms in rows.missing.items():
        _tell_kept(note_missing(name, terms, assignment, records))
    if rows.absent:
        warn(
            f"kept the marks of {plural(len(rows.absent), 'earlier submission')}; --remove NAME takes one out"
        )
    if outdated:
        rows.warnings.append(f"these were graded with other tests or flags: {', '.join(outdated)}")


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


def _write_results(
    names: list[str], assignment: Assignment, roster: Roster | None, records: Records
) -> list[str]:
    """Also says whose score has changed. Gives the names of the files."""

    def grades() -> Iterator[Grade]:
        return (records.require(name).grade.as_shown() for name in names)

    # An earlier submission may have marks in tests that the suite has lost since.
    earlier = (mark.test for grade in grades() for mark in grade.marks)
    tests = list(dict.fromkeys(chain((task.case.name for task in assignment.tasks), earlier)))
    files = records.own_files()
    try:
        write_gradebook(files, tests, grades)
        write_history(files, ((name, records.require(name).history) for name in names))
        write_class_page(files, tests, grades, lambda name: f"{FEEDBACK}/{name}/{PAGE}")
        uploads = write_uploads(files, roster, grades)
        files.finish()
    finally:
        _tell_kept(files.kept)
    for name in names:
        record = records.require(name)
        for change in record.history[-1:]:
            if change.time == assignment.started and change.why != FIRST:
                say(f"{printable(name)}: {change}")
        if record.grade.terms.adjustments and not record.grade.has_score:
            warn(f'warning: {printable(name)} has no score to adjust; "final POINTS" gives one')
    for warning in (*overruled_grades(roster, map(records.require, names)), *_unearned(assignment, grades)):
        warn(f"warning: {warning}")
    return ["grades.xlsx", "index.html", *uploads]


def _unearned(assignment: Assignment, grades: Grades) -> Iterator[str]:
    """A program that fails everyone may be at fault itself."""
    for name in (checker.check.name for checker in assignment.checkers if checker.words):
        runs = [check for grade in grades() for check in grade.checks if check.name == name and check.was_run]
        if runs and not any(check.points for check in runs):
            yield printable(f"nobody earns a point of {name}; for example: {'; '.join(runs[0].details[:2])}")


def _tell_kept(paths: list[str]) -> None:
    for path in paths:
        warn(printable(f"a file seems edited, so it is kept as {path}"))


def _line(grade: Grade) -> str:
    score = f"{points_text(grade.score)}/{points_text(grade.max)}" if grade.has_score else "no score"
    line = f"{printable(grade.submission)}: {score}" + ("" if grade.status == OK else f", {grade.status}")
    line += f": {grade.cause[0]}" if grade.cause else ""
    return f"{line}; the machine may be busy, so the next run tries again" if grade.is_doubtful else line
