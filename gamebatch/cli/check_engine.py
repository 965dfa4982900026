"""`check` with another engine: the user's own, its outputs, or a student's submission for Gradescope."""

import os
import shutil
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from functools import partial
from typing import NamedTuple

from gamebatch.cli.check_reports import Reports
from gamebatch.cli.console import progress
from gamebatch.cli.engine_choice import EngineChoice
from gamebatch.documents.errors import ScenarioError
from gamebatch.kit import Options
from gamebatch.system.processes import split_command
from gamebatch.system.programs import scratch_folder
from gamebatch.system.sandbox import Sandbox, mechanism, require_sandbox
from gamebatch.tools.conformance.diagnosis import Diagnosis, diagnosed
from gamebatch.tools.conformance.engine import CannotStartError
from gamebatch.tools.conformance.judging import check_engine, check_results
from gamebatch.tools.golden.results import Outcome, Result, Scored
from gamebatch.tools.golden.suite import Case, Suite
from gamebatch.tools.grading.checks import checkers_for, require_programs


class OtherEngine(NamedTuple):
    choice: EngineChoice
    timeout: float | None
    jobs: int
    options: Options
    wanted: Reports
    # These two count only for Gradescope.
    sandbox: Sandbox | None
    max_timeouts: int | None

    def scored_checks(self, suite: Suite, outcome: Outcome, commands: Sequence[str]) -> list[Scored]:
        """Of the project of --java, or else of the working folder."""
        checkers = checkers_for(suite.course_settings().checks, commands)
        if self.choice.name is None or outcome.filtered:
            why = "-k checks only tests" if outcome.filtered else "--results has no project"
            return [checker.unrun(why) for checker in checkers]
        project, sandbox = self.choice.java or ".", None
        if self.wanted.gradescope:
            require_programs(checkers)
            if sandbox := self.sandbox and self.sandbox.closing(suite.folders()):
                require_sandbox("--gradescope")
            for checker in checkers:
                checker.try_out(sandbox)
        return [checker.score(project, sandbox) for checker in checkers] if os.path.isdir(project) else []

    def check(self, suite: Suite, outcome: Outcome, updating: bool) -> list[Result]:
        cases = suite.matching(outcome.pattern).cases
        checked: dict[Case, Result] = {}
        found = self._judged(cases, suite, outcome, updating)
        with progress("checking", len(cases)) as advance, closing(found):
            for result in found:
                if result.case not in checked:
                    advance()
                # Only pages and new references need a failing case's whole output.
                keeps_output = self.wanted.html is not None or updating
                checked[result.case] = result if keeps_output else result._replace(actual=None)
                if self.wanted.gradescope:
                    # Gradescope kills a check that takes too long, and marks by what it finds.
                    so_far = outcome._replace(results=list(checked.values()), orphans=suite.orphans)
                    self.wanted.update_gradescope(so_far, [case for case in cases if case not in checked])
        return [checked[case] for case in cases if case in checked]

    def _judged(
        self, cases: list[Case], suite: Suite, outcome: Outcome, updating: bool
    ) -> Generator[Result, None, None]:
        if self.choice.name is None:
            folder = outcome.results_folder or ""
            read = partial(check_results, options=self.options, folder=folder, updating=updating)
            yield from diagnosed(cases, read, None if updating else Diagnosis(None, self.options))
        elif self.wanted.gradescope is None:
            with closing(self.choice.engine(self.timeout, suite.course_settings())) as engine:
                run = partial(
                    check_engine, options=self.options, engine=engine, jobs=self.jobs, updating=updating
                )
                yield from diagnosed(cases, run, None if updating else Diagnosis(engine, self.options))
        else:
            yield from self._of_submission(cases, suite, outcome)

    def _of_submission(self, cases: list[Case], suite: Suite, outcome: Outcome) -> Iterator[Result]:
        from gamebatch.tools.conformance.java.calling import calling_of
        from gamebatch.tools.conformance.java.libraries import read_classpath
        from gamebatch.tools.grading.gradescope import SubmissionError, check_submission, for_submission

        # A fault in a flag is the teacher's, so it must show before anything can count as the student's.
        words = [] if self.choice.command is None else split_command(self.choice.command, "--engine")
        read_classpath(self.choice.classpath)
        calling_of(self.choice.java_args, suite.course_settings())
        sandbox, jobs = self.sandbox, self.jobs
        if sandbox:
            require_sandbox("--gradescope")
            reports = [*self.wanted.files.values(), *filter(None, [self.wanted.html])]
            sandbox = for_submission(sandbox, words, outcome.folder, suite).closing(reports)
            # A build can belong to only one other user at a time.
            jobs = 1 if mechanism() == "user" else jobs
        with scratch_folder() as scratch:
            try:
                engine = self.choice.engine(self.timeout, suite.course_settings(), sandbox, scratch)
            except ScenarioError as error:
                raise error if words else SubmissionError(error.diagnostics) from None
            self.wanted.update_gradescope(outcome._replace(orphans=suite.orphans), cases)
            try:
                with closing(engine):
                    yield from check_submission(cases, self.options, engine, jobs, self.max_timeouts)
            except CannotStartError as error:
                is_installed = bool(words) and (os.path.dirname(words[0]) or shutil.which(words[0]))
                raise SubmissionError(error.diagnostics) if is_installed else error from None
