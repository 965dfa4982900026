"""References that have no input: finding the new name of one, and removing the others."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from gamebatch.documents.errors import Diagnostic, ScenarioError, file_error
from gamebatch.documents.text import Json, printable
from gamebatch.kit import Options
from gamebatch.replay.loading import open_input, read_settled
from gamebatch.tools.golden.check import read_reference
from gamebatch.tools.golden.compare import same_outputs
from gamebatch.tools.golden.outputs import our_output
from gamebatch.tools.golden.results import Result
from gamebatch.tools.golden.suite import Case, Suite


def with_renames(results: Iterable[Result], orphans: Sequence[str], options: Options) -> Iterator[Result]:
    """A case that lacks its reference is told of one with no input that fits it."""

    @cache
    def entries_of(orphan: str) -> Sequence[Json] | None:
        with suppress(ScenarioError):
            return read_reference(Case("", "", orphan), options)
        return None

    free = list(orphans)
    for result in results:
        if result.cause == "missing-reference" and result.has_game and free:
            ours = our_output(read_settled(*open_input(result.case.input, options)))
            alike = (each for each in free if (old := entries_of(each)) is not None and len(old) == len(ours))
            if orphan := next(
                (each for each in alike if same_outputs(entries_of(each), ours, result.leeway)), None
            ):
                free.remove(orphan)
                advice = printable(
                    f"{orphan} has no input, and fits it: rename that to {result.case.reference}"
                )
                result = result._replace(details=(*result.details, advice))
        yield result


def remove_orphans(suite: Suite, results: Sequence[Result]) -> tuple[list[str], list[Diagnostic]]:
    """Gives those that it removed, and notes. Whatever a renamed or left-out input may still need is kept."""
    for result in results if suite.orphans else ():
        if result.cause in ("missing-reference", "bad-input") and not os.path.lexists(result.case.reference):
            cause = "--prune removes nothing while this has no reference, since it may have been renamed"
            return [], [Diagnostic(result.case.input, cause, severity="note")]
    left_out = [Path(note.file).name.lstrip(".").partition(".")[0] for note in suite.notes]
    removed = []
    for orphan in suite.orphans if suite.cases else ():
        if not any(stem and stem in Path(orphan).stem for stem in left_out):
            try:
                os.remove(orphan)
            except OSError as error:
                raise file_error(orphan, f"cannot remove this reference: {error.strerror}") from None
            removed.append(orphan)
    return removed, []
