"""Checking cases against their references."""

import gc
import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain

from gamebatch.documents.document import Document, output_chunks, to_utf8
from gamebatch.documents.errors import ScenarioError
from gamebatch.documents.text import Json, printable
from gamebatch.kit import Options
from gamebatch.kit.scenarios import AnyScenario
from gamebatch.replay.loading import load_input, read_or_explain, read_settled, require_game
from gamebatch.replay.loop import Playthrough, settle
from gamebatch.replay.rules import reporting_game_errors, source_files
from gamebatch.system.collector import paused_gc
from gamebatch.system.files import read_bytes
from gamebatch.tools.golden.compare import Mismatch, compare, same_outputs
from gamebatch.tools.golden.origin import Spot, find_origin, spot_of
from gamebatch.tools.golden.outputs import played_output, read_output
from gamebatch.tools.golden.results import ERROR, FAILED, Result, error_result
from gamebatch.tools.golden.suite import Case

# Below this much input, starting processes costs more than they save.
_PARALLEL_FROM_BYTES = 2 << 20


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
        result = judged(case, options, partial(_judge, case))
        # A reference that was read in slices is held by cycles, and would last into the next case.
        gc.collect(0)
    return result


def judged(case: Case, options: Options, judge: Callable[[Document, Options], Result]) -> Result:
    """Load the case's input and judge it by its suite's settings. Adds the time, or why it is unreadable."""
    started = time.perf_counter()
    try:
        with reporting_game_errors():
            document, options = load_input(case.input, options)
            result = judge(document, options)._replace(decimals=options.decimals)
    except ScenarioError as error:
        result = error_result(case, ERROR, "bad-input", error)
    return result._replace(seconds=time.perf_counter() - started)


def with_remarks(result: Result, scenario: AnyScenario) -> Result:
    """Add the scenario's warnings, and the files that its game is made of."""
    return result._replace(warnings=tuple(scenario.warnings), extensions=tuple(source_files(scenario.rules)))


def _judge(case: Case, document: Document, options: Options) -> Result:
    require_game(case.input, options)
    playthrough = Playthrough(read_or_explain(document, options))
    expected = unreadable = None
    try:
        expected = _differing_reference(case, iter(playthrough), options)
    except ScenarioError as error:
        if error.diagnostics[0].file != case.reference:
            raise
        unreadable = error_result(case, ERROR, "bad-reference", error)
    # This plays nothing if the comparison has played the scenario to its end.
    scenario = settle(playthrough.scenario)
    if scenario.failures:
        result = expectation_result(case, scenario, options)
    elif not os.path.lexists(case.reference):
        result = missing_reference(case) if scenario.needs_reference else Result(case)
    elif expected is not None:
        result = _compared(case, scenario, expected, options)
    else:
        result = unreadable or Result(case)
    return with_remarks(result, scenario)


def _differing_reference(case: Case, games: Iterator[list[Json]], options: Options) -> Sequence[Json] | None:
    """The reference's entries, or None if they are those of `games`, which are played at most once."""
    content = to_utf8(case.reference, read_bytes(case.reference, options.max_bytes))
    latest: list[Json] = []
    agreed = 0

    def remembered() -> Iterator[list[Json]]:
        nonlocal latest, agreed
        for entries in games:
            agreed += len(latest)
            latest = entries
            yield entries

    if _same_bytes(content, output_chunks(remembered())):
        return None
    # From the game at which the bytes part, values are compared.
    expected = read_output(case.reference, content)
    for entries in chain([latest], games):
        if not same_outputs(expected[agreed : agreed + len(entries)], entries, options.decimals):
            return expected
        agreed += len(entries)
    return None if agreed == len(expected) else expected


def _compared(case: Case, scenario: AnyScenario, expected: Sequence[Json], options: Options) -> Result:
    mismatch = compare(expected, played_output(scenario), options.decimals)
    if mismatch is None:
        return Result(case)
    first = mismatch.edits[0]
    origin = find_origin(
        scenario, first.expected, None if first.kind == "extra" else expected[first.expected]
    )
    result = mismatch_result(case, mismatch, spot_of(scenario, origin))
    return result._replace(details=result.details + _edition_hint(scenario, options, expected))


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


def mismatch_result(case: Case, mismatch: Mismatch, spot: Spot | None) -> Result:
    details = tuple(mismatch.describe())
    if spot is None:
        return Result(case, FAILED, "mismatch", details, case.input)
    details = (spot.in_file(case.input), *details)
    return Result(case, FAILED, "mismatch", details, case.input, spot.line, spot.game, spot.step)


def _edition_hint(
    scenario: AnyScenario, options: Options, expected: Sequence[Json] | None
) -> tuple[str, ...]:
    # Without the file's text, no memory is spent on placing errors that nobody will see.
    document = Document(scenario.document.name, scenario.document.value)
    for edition, advice in scenario.rules.other_editions().items():
        try:
            retold = read_settled(document, options._replace(edition=edition))
        except ScenarioError:
            continue
        if retold.failures:
            continue
        if expected is None or same_outputs(expected, played_output(retold), options.decimals):
            return (f"this file passes under the {edition} edition: {advice}",)
    return ()
