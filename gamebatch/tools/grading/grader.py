"""Grading one submission."""

import os
import re
from contextlib import closing

from gamebatch.documents.errors import LocatedError
from gamebatch.documents.text import plural, printable
from gamebatch.replay.loading import load_input, read_settled
from gamebatch.system.programs import machine_error, scratch_folder
from gamebatch.tools.conformance.engine import CannotStartError, Engine
from gamebatch.tools.conformance.judging import check_engine
from gamebatch.tools.conformance.shrinker import Shrinker
from gamebatch.tools.golden.results import ERROR, PASSED, Fault, Result
from gamebatch.tools.grading.archives import BadArchiveError, NotGradedError
from gamebatch.tools.grading.assignment import Assignment, Method, Task
from gamebatch.tools.grading.building import BuildError, DoubtfulBuildError, build, from_project
from gamebatch.tools.grading.marks import NOT_GRADED, OK, SKIPPED, Grade, Mark, mark_of
from gamebatch.tools.grading.projects import ProjectFinder
from gamebatch.tools.grading.submissions import Submission

_MOST_NAMED = 10
# Shrinking these would cost the whole time or output limit, run after run.
_TOO_SLOW_TO_SHRINK = ("timeout", "endless-output")


def grade_submission(submission: Submission, assignment: Assignment, known: dict[str, Mark]) -> Grade:
    """`known` has, by name, the marks that an earlier run gave to the same files in the same tests."""
    method = assignment.method
    notes: tuple[str, ...] = ()
    with scratch_folder() as scratch:
        try:
            finder = ProjectFinder(scratch, method.max_unpacked, _entries(method))
            project, left_out = finder.working_copy(submission.path)
            notes = _left_out_notes(left_out)
            engine, build_notes = build(project, method, assignment.sandbox, scratch)
        except BadArchiveError as error:
            return ungraded(submission, assignment, "bad-zip", error.args)
        except NotGradedError as error:
            return ungraded(submission, assignment, NOT_GRADED, error.args)
        except BuildError as error:
            is_doubtful = isinstance(error, DoubtfulBuildError)
            return ungraded(submission, assignment, "build-failed", (*error.args, *notes), is_doubtful)
        with closing(engine):
            return _tested(submission, assignment, engine, project, (*notes, *build_notes), known)


def ungraded(
    submission: Submission,
    assignment: Assignment,
    status: str,
    cause: tuple[str, ...],
    is_doubtful: bool = False,
) -> Grade:
    """The grade of a submission on which no test could be run."""
    marks = (_skipped(task, ())._replace(is_doubtful=is_doubtful) for task in assignment.tasks)
    return Grade(submission.name, status, cause, tuple(marks))


def _skipped(task: Task, details: tuple[str, ...]) -> Mark:
    return Mark(task.case.name, 0.0, task.points, task.hidden, SKIPPED, details=details)


def _entries(method: Method) -> set[str] | None:
    """The names that the commands may mean in a project's top folder, or None for a Java project."""
    if method.engine is None:
        return None
    relative = (word for word in method.words() if not os.path.isabs(word))
    # A dot ends the package of `python -m game.main`.
    names = {re.split(ends, os.path.normpath(word))[0] for word in relative for ends in (r"[/\\]", r"\.")}
    return names - {"", ".", ".."}


def _left_out_notes(paths: list[str]) -> tuple[str, ...]:
    if not paths:
        return ()
    names = ", ".join(map(printable, paths[:_MOST_NAMED]))
    more = f" and {len(paths) - _MOST_NAMED} more" if len(paths) > _MOST_NAMED else ""
    return (f"left out, as links or special files: {names}{more}",)


def _tested(
    submission: Submission,
    assignment: Assignment,
    engine: Engine,
    project: str,
    notes: tuple[str, ...],
    known: dict[str, Mark],
) -> Grade:
    method = assignment.method
    # Hidden tests come last, so that nothing that an engine keeps of them can show in another's feedback.
    tasks = sorted(assignment.tasks, key=lambda task: task.hidden)
    kept = {name: mark for name, mark in known.items() if _spares_a_run(mark, method)}
    cases = [task.case for task in tasks if task.case.name not in kept]
    marks: dict[str, Mark] = {}
    shown: list[Result] = []
    status, cause, timeouts = OK, "", 0
    try:
        with closing(check_engine(cases, assignment.options, engine, 1)) as results:
            for task in tasks:
                if timeouts == method.max_timeouts:
                    status = "timed-out"
                    cause = f"tests were skipped after {plural(timeouts, 'time-out')} in a row"
                    break
                if (mark := kept.get(task.case.name)) is None:
                    result = next(results)._replace(actual=None)
                    if result.status == ERROR:
                        # The suite was sound when grading began.
                        raise machine_error(task.case.input, "this test can no longer be read")
                    mark = mark_of(result, task.points, task.hidden)
                    shown += [] if task.hidden else [result]
                marks[mark.test] = mark
                timeouts = timeouts + 1 if mark.status == "timeout" else 0
    except CannotStartError as error:
        status, cause = "cannot-start", from_project(error.diagnostics[0].message, project)
    if method.shrink:
        # The end of a check cancels its engine.
        engine.cancelled.clear()
        for name, example in _examples(shown, assignment, engine).items():
            marks[name] = marks[name]._replace(example=example)
    causes = (cause,) if cause else ()
    in_order = tuple(marks.get(task.case.name) or _skipped(task, causes) for task in assignment.tasks)
    return Grade(submission.name, status, (*causes, *notes), in_order)


def _spares_a_run(mark: Mark, method: Method) -> bool:
    if mark.status == SKIPPED or mark.is_doubtful:
        return False
    # A fault's example may have been cut from a test that has changed since.
    return not method.shrink or mark.hidden or mark.status in (PASSED, *_TOO_SLOW_TO_SHRINK)


def _examples(results: list[Result], assignment: Assignment, engine: Engine) -> dict[str, str]:
    """Each fault's smallest scenario, by the name of the test that it was cut from."""
    examples = {}
    done: set[Fault] = set()
    for result in sorted(results, key=lambda result: os.path.getsize(result.case.input)):
        if result.fault is None or result.fault in done or not result.has_game:
            continue
        if result.cause in _TOO_SLOW_TO_SHRINK:
            continue
        # The suite asks for what it shows, so an open rule stays in where the fault needs it.
        for open_rules in (False, True):
            if example := _example(result.case.input, assignment, engine, open_rules):
                done.add(result.fault)
                examples[result.case.name] = example
                break
    return examples


def _example(path: str, assignment: Assignment, engine: Engine, open_rules: bool) -> str | None:
    """None if the fault does not show in this file's plain form."""
    try:
        document, options = load_input(path, assignment.options)
        shrinker = Shrinker(engine, os.path.basename(path), options, open_rules)
        shrinker.shrink(read_settled(document, options))
    except LocatedError:
        return None
    return shrinker.best.candidate.content.decode()
