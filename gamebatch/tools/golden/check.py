"""Checking cases against their references."""

import gc
import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence

from gamebatch.documents.document import Document, to_utf8
from gamebatch.documents.encoding import output_chunks
from gamebatch.documents.errors import ScenarioError
from gamebatch.documents.slices import line_of
from gamebatch.documents.text import Json, printable, show
from gamebatch.games.gwentstone.game import GwentStone, game_of
from gamebatch.kit import Options, step_path
from gamebatch.kit.scenarios import AnyScenario
from gamebatch.replay.loading import load_settled, read_settled
from gamebatch.replay.loop import replay
from gamebatch.replay.rules import reporting_game_errors, source_files
from gamebatch.system.collector import paused_gc
from gamebatch.system.files import read_bytes
from gamebatch.tools.golden.compare import Mismatch, compare, same_values
from gamebatch.tools.golden.origin import Origin, find_origin
from gamebatch.tools.golden.outputs import played_output, read_output
from gamebatch.tools.golden.results import ERROR, FAILED, PASSED, Result, error_result
from gamebatch.tools.golden.suite import Case

# Below this much input, starting processes costs more than they save.
_PARALLEL_FROM_BYTES = 2 << 20
UPDATABLE_CAUSES = ("mismatch", "missing-reference", "bad-reference")


def check_cases(cases: list[Case], options: Options, jobs: int = 1) -> Iterator[Result]:
    sizes = (os.path.getsize(case.input) for case in cases if os.path.exists(case.input))
    if min(jobs, len(cases)) < 2 or sum(sizes) < _PARALLEL_FROM_BYTES:
        yield from (check_case(case, options) for case in cases)
        return
    from gamebatch.system.workers import process_pool

    with process_pool(min(jobs, len(cases))) as pool:
        batch = 1 + len(cases) // (jobs * 8)
        yield from pool.map(check_case, cases, [options] * len(cases), chunksize=batch)


def check_case(case: Case, options: Options) -> Result:
    with paused_gc():
        result = judged(case, options, lambda scenario: _judge(case, scenario, options))
        # A reference that was read in slices is held by cycles, and would last into the next case.
        gc.collect(0)
    return result


def judged(case: Case, options: Options, judge: Callable[[AnyScenario], Result]) -> Result:
    """Load the case's scenario and judge it, adding the time, its warnings, or why it cannot be read."""
    started = time.perf_counter()
    try:
        with reporting_game_errors():
            scenario = load_settled(case.input, options)
            extensions = tuple(source_files(scenario.rules))
            result = judge(scenario)._replace(warnings=tuple(scenario.warnings), extensions=extensions)
    except ScenarioError as error:
        result = error_result(case, ERROR, "bad-input", error)
    return result._replace(seconds=time.perf_counter() - started)


def _judge(case: Case, scenario: AnyScenario, options: Options) -> Result:
    if scenario.failures:
        return expectation_result(case, scenario, options)
    if not os.path.lexists(case.reference):
        return missing_reference(case) if scenario.needs_reference else Result(case)
    try:
        content = to_utf8(case.reference, read_bytes(case.reference, options.max_bytes))
        if _same_bytes(content, output_chunks(replay(scenario))):
            return Result(case)
        expected = read_output(case.reference, content)
    except ScenarioError as error:
        if error.diagnostics[0].file != case.reference:
            raise
        return error_result(case, ERROR, "bad-reference", error)
    result = _compared(case, scenario, expected)
    if result.status == PASSED:
        return result
    return result._replace(details=result.details + _edition_hint(scenario, options, expected))


def _compared(case: Case, scenario: AnyScenario, expected: Sequence[Json]) -> Result:
    mismatch = compare(expected, played_output(scenario))
    if mismatch is None:
        return Result(case)
    first = mismatch.edits[0]
    origin = find_origin(scenario, first.expected, mismatch.entries(first)[0])
    return mismatch_result(case, scenario, mismatch, origin)


def expectation_result(case: Case, scenario: AnyScenario, options: Options) -> Result:
    first = scenario.failures[0]
    details = tuple(line for failure in scenario.failures for line in str(failure).split("\n"))
    _, game, _, step, *_ = first.path or ()
    line = first.place.line if first.place else None
    hint = _edition_hint(scenario, options, expected=None)
    return Result(case, FAILED, "expectation", details + hint, case.input, line, int(game), int(step))


def missing_reference(case: Case) -> Result:
    detail = f"{printable(case.reference)} does not exist; --update writes it"
    return Result(case, FAILED, "missing-reference", (detail,), case.input)


def _same_bytes(content: bytes, chunks: Iterable[bytes]) -> bool:
    if content.startswith(b"[\r\n"):
        chunks = (chunk.replace(b"\n", b"\r\n") for chunk in chunks)
    offset = 0
    for chunk in chunks:
        if not content.startswith(chunk, offset):
            return False
        offset += len(chunk)
    return not content[offset:].strip(b" \t\r\n")


def mismatch_result(case: Case, scenario: AnyScenario, mismatch: Mismatch, origin: Origin | None) -> Result:
    result = Result(case, FAILED, "mismatch", tuple(mismatch.describe()), case.input)
    if origin is None:
        return result
    line = line_of(scenario.document, step_path(origin.game, origin.step))
    command = show(origin.command, 160)
    where = f"{printable(case.input)}:{line}: game {origin.game}, command {origin.step}: {command}"
    return result._replace(details=(where, *result.details), line=line, game=origin.game, step=origin.step)


def _edition_hint(
    scenario: AnyScenario, options: Options, expected: Sequence[Json] | None
) -> tuple[str, ...]:
    if not isinstance(scenario.rules, GwentStone):
        return ()
    other = "lite" if game_of(scenario).ruleset.edition == "classic" else "classic"
    # Without the file's text, no memory is spent on placing errors that nobody will see.
    document = Document(scenario.document.name, scenario.document.value)
    try:
        retold = read_settled(document, options._replace(edition=other))
    except ScenarioError:
        return ()
    hint = (
        f'this file passes under the {other} edition: give it "edition": "{other}", or use --edition {other}'
    )
    passes = not retold.failures and (expected is None or same_values(expected, played_output(retold)))
    return (hint,) if passes else ()
