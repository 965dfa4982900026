"""Grading one submission."""

from collections.abc import Generator
from contextlib import closing

from gamebatch.documents.text import plural, printable
from gamebatch.system.programs import machine_error, scratch_folder
from gamebatch.tools.conformance.diagnosis import Diagnosis, diagnosed
from gamebatch.tools.conformance.engine import Answer, CannotStartError, Engine
from gamebatch.tools.conformance.judging import check_engine, failure_of
from gamebatch.tools.conformance.shrinker import DEFAULT_RUNS
from gamebatch.tools.golden.results import ERROR, FAILED, PASSED, Result
from gamebatch.tools.golden.suite import Case
from gamebatch.tools.grading.archives import BadArchiveError, NotGradedError
from gamebatch.tools.grading.assignment import Assignment, Task
from gamebatch.tools.grading.building import BuildError, DoubtfulBuildError, build
from gamebatch.tools.grading.commands import from_project
from gamebatch.tools.grading.marks import NOT_GRADED, OK, SKIPPED, Grade, Mark, mark_of
from gamebatch.tools.grading.submissions import Submission

_MOST_NAMED = 10
# To run these again would tell nothing new, and the last two would cost the whole limit.
_SETTLED = (PASSED, "timeout", "endless-output")


def grade_submission(submission: Submission, assignment: Assignment, known: dict[str, Mark]) -> Grade:
    """`known` has, by name, the marks that an earlier run gave to the same files in the same tests."""
    method = assignment.method
    notes: tuple[str, ...] = ()
    checks = None
    with scratch_folder() as scratch:
        try:
            finder = method.finder(scratch)
            project, left_out = finder.working_copy(submission.parts)
            notes = _left_out_notes(left_out)
            # They come before the build, which may run the student's code.
            around = finder.folders_around(project)
            checks = tuple(each.score(project, assignment.sandbox, around) for each in assignment.checkers)
            engine, build_notes = build(project, method, assignment.sandbox, scratch)
        except BadArchiveError as error:
            grade = ungraded(submission, assignment, "bad-zip", error.args)
        except NotGradedError as error:
            grade = ungraded(submission, assignment, NOT_GRADED, error.args)
        except BuildError as error:
            is_doubtful = isinstance(error, DoubtfulBuildError)
            grade = ungraded(submission, assignment, "build-failed", (*error.args, *notes), is_doubtful)
        else:
            with closing(engine):
                grade = _tested(submission, assignment, engine, project, (*notes, *build_notes), known)
    return grade._replace(checks=checks) if checks else grade


def ungraded(
    submission: Submission,
    assignment: Assignment,
    status: str,
    cause: tuple[str, ...],
    is_doubtful: bool = False,
) -> Grade:
    """The grade of a submission on which no test could be run."""
    marks = (_skipped(task, ())._replace(is_doubtful=is_doubtful) for task in assignment.tasks)
    checks = tuple(checker.unrun("there is no project to check") for checker in assignment.checkers)
    return Grade(submission.name, status, cause, tuple(marks), checks=checks)


def _skipped(task: Task, details: tuple[str, ...]) -> Mark:
    return Mark(task.case.name, 0.0, task.points, task.hidden, SKIPPED, details=details)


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
    method, tasks = assignment.method, {task.case: task for task in assignment.tasks}
    # A failure is run again, since what else has changed may tell more of its fault.
    kept = {name: mark for name, mark in known.items() if mark.status in _SETTLED and not mark.is_doubtful}
    results: dict[Case, Result] = {}
    status, cause, timeouts = OK, "", 0

    def check(cases: list[Case]) -> Generator[Result, None, None]:
        nonlocal status, cause, timeouts
        fresh = [case for case in cases if case.name not in kept]
        with closing(check_engine(fresh, assignment.options, engine, 1)) as checked:
            for case in cases:
                if timeouts == method.max_timeouts:
                    status, cause = (
                        "timed-out",
                        f"tests were skipped after {plural(timeouts, 'time-out')} in a row",
                    )
                    return
                result = _as_result(case, kept[case.name]) if case.name in kept else next(checked)
                if result.status == ERROR:
                    # The suite was sound when grading began.
                    raise machine_error(case.input, "this test can no longer be read")
                timeouts = timeouts + 1 if result.cause == "timeout" else 0
                yield result

    diagnosis = Diagnosis(engine, assignment.options, DEFAULT_RUNS if method.shrink else 0)
    try:
        for result in diagnosed(list(tasks), check, diagnosis):
            results[result.case] = result._replace(actual=None)
    except CannotStartError as error:
        status, cause = "cannot-start", from_project(error.diagnostics[0].message, project)
    causes = (cause,) if cause else ()
    marks = tuple(
        mark_of(results[case], task.points, task.hidden) if case in results else _skipped(task, causes)
        for case, task in tasks.items()
    )
    # No lesson is kept of a fault that only hidden tests show.
    shown = {
        str(fault): fault for case in results if not tasks[case].hidden for fault in results[case].faults
    }
    return Grade(submission.name, status, (*causes, *notes), marks, tuple(shown.values()))


def _as_result(case: Case, mark: Mark) -> Result:
    if mark.status == PASSED:
        return Result(case)
    return Result(case, FAILED, mark.status, mark.details, faults=(failure_of(Answer(None, mark.status)),))
