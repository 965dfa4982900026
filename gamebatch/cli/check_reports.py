"""The reports of `check`, which say how it ended even if that was an error."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

import click

from gamebatch.cli.check_output import tell_machines
from gamebatch.documents.errors import LocatedError, ScenarioError
from gamebatch.documents.text import printable
from gamebatch.system.files import check_target, is_stream, write_file
from gamebatch.tools.golden import report_files, reports
from gamebatch.tools.golden.hints import Hints
from gamebatch.tools.golden.results import Outcome
from gamebatch.tools.golden.suite import Case, Suite


class Reports(NamedTuple):
    """The reports that were asked for."""

    junit: str | None
    html: str | None
    as_json: bool
    gradescope: str | None
    show_hidden: str = "never"

    @property
    def files(self) -> dict[str, str]:
        """The paths of those that are one file, by their flags."""
        given = {"--junit": self.junit, "--gradescope": self.gradescope}
        return {flag: path for flag, path in given.items() if path is not None}

    def begin(self, outcome: Outcome) -> None:
        """Take away those of an earlier check."""
        report_files.refuse_shared_paths(self.files, self.html, self.as_json)
        report_files.mark_junit_unfinished(self.junit, outcome)
        if self.gradescope and not is_stream(self.gradescope):
            self._stop_gradescope(outcome._replace(error=report_files.UNFINISHED))
        if self.html is not None:
            from gamebatch.tools.viewer import failure_pages

            failure_pages.begin(outcome, self.html)

    def refuse_targets(self, outcome: Outcome, suite: Suite) -> None:
        """Raise ScenarioError, before any work is done, if a report may not be written."""
        for flag, path in self.files.items():
            check_target(path)
            report_files.refuse_report_in_suite(flag, path, outcome, suite)

    def write_files(self, hints: Hints) -> str | None:
        """Returns the path of the pages' index, if there is one."""
        if self.junit:
            write_file(self.junit, reports.junit_report(hints.outcome))
        if self.gradescope:
            from gamebatch.tools.grading.gradescope import gradescope_report

            write_file(self.gradescope, gradescope_report(hints.outcome, self.show_hidden))
        if self.html is None:
            return None
        from gamebatch.tools.viewer import failure_pages

        return failure_pages.finish(hints, self.html)

    @contextmanager
    def stating_errors(self, outcome: Outcome) -> Iterator[None]:
        """If the check stops early, say why in each report that can still be written."""
        try:
            yield
        except BaseException as error:
            tell_machines(self.stop(outcome, error), self.as_json)
            raise

    def stop(self, outcome: Outcome, error: BaseException) -> Outcome:
        stopped = outcome._replace(error=_cause_of(error))
        with suppress(ScenarioError):
            self._stop_junit(stopped)
        # After Ctrl-C these two rightly say how far the check has come.
        if isinstance(error, Exception):
            with suppress(ScenarioError):
                self._stop_gradescope(stopped, error)
            if self.html is not None:
                from gamebatch.tools.viewer import failure_pages

                with suppress(ScenarioError):
                    failure_pages.stopped(stopped, self.html)
        return stopped

    def _stop_junit(self, stopped: Outcome) -> None:
        if self.junit:
            report_files.refuse_shared_paths(self.files, self.html, self.as_json)
            report_files.refuse_report_in_suite("--junit", self.junit, stopped)
            report_files.write_stopped_junit(self.junit, stopped)

    def _stop_gradescope(self, stopped: Outcome, error: Exception | None = None) -> None:
        if self.gradescope and report_files.is_free_for_gradescope(self.gradescope):
            from gamebatch.tools.grading.gradescope import SubmissionError, gradescope_report

            report_files.refuse_shared_paths(self.files, self.html, self.as_json)
            report_files.refuse_report_in_suite("--gradescope", self.gradescope, stopped)
            write_file(
                self.gradescope,
                gradescope_report(stopped, self.show_hidden, (), isinstance(error, SubmissionError)),
            )

    def update_gradescope(self, outcome: Outcome, unrun: Sequence[Case]) -> None:
        """Write the results so far. A stream cannot be written afresh, so it gets only the last."""
        if self.gradescope and not is_stream(self.gradescope):
            from gamebatch.tools.grading.gradescope import gradescope_report

            write_file(self.gradescope, gradescope_report(outcome, self.show_hidden, unrun))


def _cause_of(error: BaseException) -> str:
    if isinstance(error, KeyboardInterrupt | SystemExit):
        return "the check was interrupted"
    if isinstance(error, MemoryError):
        return "out of memory"
    if isinstance(error, LocatedError | click.UsageError):
        return str(error)
    return printable(f"{type(error).__name__}: {error}")
