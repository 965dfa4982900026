"""Grading a class on several cores, each submission only if it or the assignment has changed."""

import os
import signal
import sys
from collections.abc import Generator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import closing
from itertools import islice
from typing import NamedTuple

from gamebatch.documents.text import printable
from gamebatch.replay.rules import reporting_game_errors
from gamebatch.system.files import forget_inputs
from gamebatch.system.programs import MachineError
from gamebatch.system.workers import Pool
from gamebatch.tools.golden.scores import fault_cap
from gamebatch.tools.grading.assignment import Assignment
from gamebatch.tools.grading.feedback import FEEDBACK, PAGE, write_feedback
from gamebatch.tools.grading.grader import grade_submission, ungraded
from gamebatch.tools.grading.history import with_change
from gamebatch.tools.grading.marks import ERROR, MISSING, Grade, Mark
from gamebatch.tools.grading.records import Record, Records
from gamebatch.tools.grading.submissions import Submission, fingerprint
from gamebatch.tools.grading.terms import Terms


class Graded(NamedTuple):
    grade: Grade
    # False if an earlier run's record still holds.
    is_new: bool
    # The edited files of its feedback, where they now lie.
    kept: list[str]


def grade_class(
    submissions: list[Submission], assignment: Assignment, records: Records, jobs: int
) -> Generator[Graded, None, None]:
    """Gives each grade when it is ready, by which time its record and feedback are written.

    What a busy machine may have failed is run again at the end, alone.
    """
    doubted: dict[str, list[str]] = {}
    with closing(_graded(submissions, assignment, records, jobs)) as first:
        for graded in first:
            if graded.grade.is_doubtful or graded.grade.status == ERROR:
                doubted[graded.grade.submission] = graded.kept
            else:
                yield graded
    if again := [submission for submission in submissions if submission.name in doubted]:
        with closing(_graded(again, assignment, records, 1)) as second:
            yield from (each._replace(kept=doubted[each.grade.submission] + each.kept) for each in second)


def _graded(
    submissions: list[Submission], assignment: Assignment, records: Records, jobs: int
) -> Generator[Graded, None, None]:
    jobs = min(jobs, len(submissions))
    waiting = iter(submissions)
    running: set[Future[Graded]] = set()
    # Even one job has a worker, which is left to end a student's program if this process is killed.
    with Pool(jobs) as pool:
        while True:
            # Only a few wait in the pool, so that memory does not grow with the class.
            for submission in islice(waiting, 2 * jobs - len(running)):
                running.add(pool.submit(_in_worker, submission, assignment, records))
            if not running:
                return
            done, running = wait(running, return_when=FIRST_COMPLETED)
            yield from (future.result() for future in done)


def _in_worker(submission: Submission, assignment: Assignment, records: Records) -> Graded:
    """A worker that is told to stop first ends the student's program, and deletes its copy."""

    def stop(number: int, frame: object) -> None:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        sys.exit(1)

    if sys.platform != "win32" and os.getsid(0) != os.getpid():
        # A closed terminal, or a kill of the whole job, would end this worker before it could do so.
        os.setsid()
    forget_inputs()
    signal.signal(signal.SIGTERM, stop)
    try:
        with reporting_game_errors():
            return _bring_up_to_date(submission, assignment, records)
    except SystemExit:
        os._exit(1)
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _bring_up_to_date(submission: Submission, assignment: Assignment, records: Records) -> Graded:
    old = records.load(submission.name)
    tests = assignment.keys()
    try:
        key = f"{assignment.key} {fingerprint(submission.parts)}"
        known = _known_marks(old, assignment) if old and old.key == key else {}
        if old and known and old.tests == tests and not old.grade.is_doubtful:
            grade, is_new = old.grade._replace(marks=tuple(known.values())), False
        else:
            grade, is_new = grade_submission(submission, assignment, known), True
    except (MachineError, OSError, RecursionError, MemoryError) as error:
        told = error.diagnostics[0].message if isinstance(error, MachineError) else printable(str(error))
        cause = f"it could not be graded: {told or type(error).__name__}"
        key, grade, is_new = "", ungraded(submission, assignment, ERROR, (cause,)), True
    record = Record(key if grade.was_graded else "", tests, grade._replace(terms=submission.terms))
    grade, kept = _store(record, old, assignment, records)
    return Graded(grade.as_shown(), is_new, kept)


def _store(
    record: Record, old: Record | None, assignment: Assignment, records: Records
) -> tuple[Grade, list[str]]:
    """Gives the grade as it is stored, and where the edited files of its feedback now lie."""
    grade = record.grade._replace(cap=fault_cap(assignment.suite))
    earlier, old_grade = (old.history, old.grade) if old else ((), None)
    history = with_change(earlier, old_grade, grade, assignment.started, _causes(old, record))
    record = record._replace(grade=grade, history=history)
    if record == old and os.path.isfile(os.path.join(records.out, FEEDBACK, grade.submission, PAGE)):
        return grade, []
    files = records.own_files(grade.submission)
    write_feedback(files, grade, assignment)
    records.save(record)
    return grade, files.kept


def _causes(old: Record | None, new: Record) -> list[str]:
    if not (old and old.key and new.key):
        return []
    before, after = old.key.partition(" "), new.key.partition(" ")
    time = new.grade.terms.listed_time
    same_time = ", but not its time on the roster" * bool(time and time == old.grade.terms.listed_time)
    changed = {
        f"the submission has changed{same_time}": before[2] != after[2],
        "the flags or the tools have changed": before[0] != after[0],
        "the suite has changed": old.tests != new.tests,
    }
    return [cause for cause, holds in changed.items() if holds]


def note_missing(name: str, terms: Terms, assignment: Assignment, records: Records) -> list[str]:
    """Give a row to a student who has handed nothing in. Gives where its edited files now lie."""
    grade = ungraded(Submission(name, ()), assignment, MISSING, ("nothing was handed in",))
    return _store(Record("", [], grade._replace(terms=terms)), records.load(name), assignment, records)[1]


def carry_over(name: str, terms: Terms, assignment: Assignment, records: Records) -> tuple[bool, list[str]]:
    """Give an absent submission's marks today's points and terms, and hide what is hidden today.

    Says whether it took the very tests of today in the same way, and where its edited files now lie.
    """
    old = records.load(name)
    assert old
    tasks = {task.case.name: task for task in assignment.tasks}
    marks = tuple(
        mark.worth(task.points)._replace(hidden=task.hidden) if (task := tasks.get(mark.test)) else mark
        for mark in old.grade.marks
    )
    is_current = old.key.startswith(assignment.key) and old.tests == assignment.keys()
    grade = old.grade._replace(marks=marks, terms=terms)
    if any(new.hidden and not mark.hidden for new, mark in zip(marks, old.grade.marks, strict=True)):
        # A lesson may have come from that test.
        grade = grade._replace(faults=())
    return is_current, _store(old._replace(grade=grade), old, assignment, records)[1]


def _known_marks(old: Record, assignment: Assignment) -> dict[str, Mark]:
    """By name, the marks of the tests that have not changed."""
    marks = dict(zip(old.tests, old.grade.marks, strict=False))
    return {
        task.case.name: marks[task.key].worth(task.points) for task in assignment.tasks if task.key in marks
    }
