"""`check --update`, `--update-expect` and `--review`."""

from collections.abc import Iterable, Iterator

from gamebatch.cli.check_output import tell, tell_failure
from gamebatch.cli.console import ask
from gamebatch.documents.errors import ScenarioError
from gamebatch.documents.text import plural, printable
from gamebatch.kit import Options
from gamebatch.system.files import protect
from gamebatch.tools.golden.check import check_case
from gamebatch.tools.golden.expectations import Mend, Mending
from gamebatch.tools.golden.references import can_write_reference, preview, write_reference
from gamebatch.tools.golden.results import ERROR, PASSED, Result, error_result


class Updater:
    def __init__(self, written: list[str], options: Options, asks: bool, as_json: bool) -> None:
        """Each reference goes into `written` at once, for the report of a check that stops."""
        self._written = written
        self.mended: dict[str, int] = {}
        self._options = options
        self._asks = asks
        self._as_json = as_json
        self._has_quit = False
        # Those that were shown for a question, and need not be shown again.
        self.shown: list[Result] = []

    def updated(self, results: Iterable[Result], references: bool, expectations: bool) -> Iterator[Result]:
        """Each result as it is after the writing."""
        # Every case is read before anything is written, so that all inputs are known.
        checked = list(results)
        protect(file for result in checked for file in result.extensions)
        for result in checked:
            if expectations and result.cause == "expectation":
                result = self._with_expectations(result)
            if references and can_write_reference(result) and not self._has_quit:
                result = self._with_reference(result)
            yield result

    def _with_expectations(self, result: Result) -> Result:
        try:
            mending = Mending(result.case, self._options)
            if not (mends := list(filter(self._accepts, mending.mends))):
                return result
            mending.write(mends)
        except ScenarioError as error:
            return error_result(result.case, ERROR, "bad-input", error)
        self.mended[result.case.input] = len(mends)
        lines = [] if self._asks else [line for mend in mends for line in mend.lines]
        heading = f"{printable(result.case.input)}: {plural(len(mends), 'expectation')}"
        tell("CHANGED", "yellow", "\n  ".join([heading, *lines]), self._as_json)
        return check_case(result.case, self._options)

    def _accepts(self, mend: Mend) -> bool:
        if self._asks and not self._has_quit:
            tell("FAIL", "red", "\n  ".join(mend.lines), self._as_json)
        return self._is_wanted("Rewrite this expectation?")

    def _with_reference(self, result: Result) -> Result:
        reference, is_new = printable(result.case.reference), result.cause == "missing-reference"
        if self._asks:
            lines = preview(result, self._options) if is_new else []
            tell_failure(result._replace(details=(*result.details, *lines)), self._as_json)
            self.shown.append(result)
        if not self._is_wanted(f"Write {reference}?"):
            return result
        written = write_reference(result, self._options)
        if written.status == PASSED:
            self._written.append(result.case.reference)
            tell("NEW" if is_new else "CHANGED", "yellow", reference, self._as_json)
        return written

    def _is_wanted(self, question: str) -> bool:
        if not self._asks or self._has_quit:
            return not self._asks
        typed = ask(f"{question} [y]es, [N]o, [q]uit asking: ")
        answer = "quit" if typed is None else typed.lower()
        self._has_quit = answer in ("q", "quit")
        return answer in ("y", "yes")
