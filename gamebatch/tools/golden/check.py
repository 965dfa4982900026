"""Checking cases against their references."""

import gc
import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, groupby

from gamebatch.documents.document import Document
from gamebatch.documents.errors import ScenarioError
from gamebatch.documents.exact_json import loads
from gamebatch.documents.leeway import Leeway
from gamebatch.documents.text import Json, printable
from gamebatch.kit import Options
from gamebatch.kit.rules import KNOWN_FAILURE
from gamebatch.kit.scenarios import AnyScenario
from gamebatch.replay.loading import (
    open_input,
    read_settled,
    require_game,
)
from gamebatch.replay.loop import replay
from gamebatch.replay.rules import reporting_game_errors, source_files
from gamebatch.replay.runner import Output, Run
from gamebatch.system.collector import paused_gc
from gamebatch.system.large_files import Content, is_large_size, open_content
from gamebatch.tools.golden.compare import Mismatch, compare, same_outputs
from gamebatch.tools.golden.marking import Window, unmatched
from gamebatch.tools.golden.origin import Spot, find_origin, spot_of
from gamebatch.tools.golden.outputs import played_output, read_output
from gamebatch.tools.golden.results import ERROR, FAILED, KNOWN, PASSED, Result, error_result
from gamebatch.tools.golden.suite import Case

# Below this much input, starting processes costs more than they save.
_PARALLEL_FROM_BYTES = 2 << 20
_MOST_CLOSING_BYTES = 100


def check_cases(cases: list[Case], options: Options, jobs: int | None = None) -> Iterator[Result]:
    """A large file has the cores to itself. With `jobs`, the others are shared out too."""
    for is_large, run in groupby(cases, lambda case: is_large_size(_size(case))):
        group = list(run)
        shared = min(jobs or 1, len(group))
        if is_large or shared < 2 or sum(map(_size, group)) < _PARALLEL_FROM_BYTES:
            yield from (check_case(case, options, jobs) for case in group)
            continue
        from gamebatch.system.workers import Pool

        with Pool(shared) as pool:
            yield from pool.map(check_case, group, [options] * len(group))


def _size(case: Case) -> int:
    return os.path.getsize(case.input) if os.path.exists(case.input) else 0


def check_case(case: Case, options: Options, jobs: int | None = None) -> Result:
    with paused_gc():
        result = judged(case, options, partial(_judge, case, jobs))
        # What was read in parts is held by cycles, and would last into the next case.
        gc.collect(0)
    return result


def judged(case: Case, options: Options, judge: Callable[[Document, Options], Result]) -> Result:
    """Open the case's input, judge it by its suite's settings, and add the time that this took."""
    started = time.perf_counter()
    try:
        with reporting_game_errors():
            document, options = open_input(case.input, options)
            result = judge(document, options)._replace(leeway=options.leeway)
            result = _as_marked(result, document, options) if result.has_game else result
    except ScenarioError as error:
        result = error_result(case, ERROR, "bad-input", error)
    return result._replace(seconds=time.perf_counter() - started)


def _as_marked(result: Result, document: Document, options: Options) -> Result:
    """A known failure must fail, and by a wrong answer. Raises ScenarioError if its reference is no use."""
    case, reason = result.case, document.value.get(KNOWN_FAILURE)
    if not reason:
        return result
    if os.path.lexists(case.reference):
        read_reference(case, options)
    elif document.value.get("reference") is not False:
        cause = (
            f'a known failure needs "reference": false, or the right output in {printable(case.reference)}'
        )
        raise document.error((KNOWN_FAILURE,), cause)
    if result.status == PASSED:
        found = document.diagnostic((KNOWN_FAILURE,), "this passes now, so remove the mark", "failed", True)
        return error_result(case, FAILED, "unexpected-pass", ScenarioError([found]))
    if result.cause not in ("expectation", "mismatch"):
        return result
    details = (printable(reason), *result.details)
    return result._replace(status=KNOWN, cause="known-failure", details=details, faults=(), actual=None)


def with_remarks(result: Result, scenario: AnyScenario) -> Result:
    """Add the scenario's warnings, and the files that its game is made of."""
    return result._replace(warnings=tuple(scenario.warnings), extensions=tuple(source_files(scenario.rules)))


def _judge(case: Case, jobs: int | None, document: Document, options: Options) -> Result:
    require_game(case.input, options)
    run = Run(document, options, jobs)
    expected = run.feed(partial(_differing_reference, case, options))
    scenario = run.scenario
    if not run.has_commands:
        raise _no_commands(document)
    if scenario.failures:
        result = expectation_result(case, scenario, options)
    elif not os.path.lexists(case.reference):
        result = missing_reference(case) if scenario.needs_reference else Result(case)
    elif isinstance(expected, ScenarioError):
        result = error_result(case, ERROR, "bad-reference", expected)
    elif expected is not None:
        result = _compared(case, read_settled(document, options), expected, options)
    else:
        result = Result(case)
    if result.cause in (None, "mismatch") and not options.leeway.only_rounds:
        result = result._replace(unmatched=unmatched(options.leeway, _outputs_of(case, document, options)))
    return with_remarks(result, scenario)


def _outputs_of(case: Case, document: Document, options: Options) -> Iterator[Sequence[Json]]:
    if os.path.lexists(case.reference):
        yield read_reference(case, options)
        yield played_output(read_settled(document, options))


def require_commands(scenario: AnyScenario) -> None:
    if not any(game.actions for game in scenario.games):
        raise _no_commands(scenario.document)


def _no_commands(document: Document) -> ScenarioError:
    return document.error(("games",), "this test has no command, so it checks nothing")


def _differing_reference(
    case: Case, options: Options, outputs: Iterator[Output]
) -> Sequence[Json] | ScenarioError | None:
    """None if the reference has these outputs. Otherwise its entries, or why it cannot be read."""
    try:
        content = open_content(case.reference, options.max_bytes)
        agreed, differing = _compare_bytes(content, outputs)
        if differing is None:
            return None
        expected = read_output(case.reference, content, options.max_bytes)
    except ScenarioError as error:
        if error.diagnostics[0].file != case.reference:
            raise
        return error
    # From the game at which the bytes part, values are compared.
    games = (loads(b"[%b]" % output.serialized) for output in differing)
    return None if _goes_on_with(expected, agreed, games, options.leeway) else expected


def _compare_bytes(reference: Content, outputs: Iterator[Output]) -> tuple[int, Iterator[Output] | None]:
    """How many entries the reference has as we write them, and the other outputs. None if all is the same."""
    line_break = b"\r\n" if reference[:3] == b"[\r\n" else b"\n"
    agreed = offset = 0
    for output in (output for output in outputs if output.size):
        chunk = (b"," if agreed else b"[") + output.serialized.replace(b"\n", line_break)
        if reference[offset : offset + len(chunk)] != chunk:
            return agreed, chain([output], outputs)
        agreed, offset = agreed + output.size, offset + len(chunk)
    is_at_the_end = len(reference) - offset < _MOST_CLOSING_BYTES
    if agreed and is_at_the_end and reference[offset:].strip(b" \t\r\n") == b"]":
        return agreed, None
    return agreed, iter(())


def read_reference(case: Case, options: Options) -> Sequence[Json]:
    """The entries of a large reference stay in its file."""
    return read_output(case.reference, open_content(case.reference, options.max_bytes), options.max_bytes)


def _goes_on_with(expected: Sequence[Json], start: int, games: Iterable[list[Json]], leeway: Leeway) -> bool:
    """Whether the entries from `start` to the end are those of `games`. It stops at a difference."""
    for entries in games:
        window = Window(start, len(expected))
        if not same_outputs(expected[start : start + len(entries)], entries, leeway, window):
            return False
        start += len(entries)
    return start == len(expected)


def _compared(case: Case, scenario: AnyScenario, expected: Sequence[Json], options: Options) -> Result:
    mismatch = compare(expected, played_output(scenario), options.leeway)
    if mismatch is None:
        # The entries may be allowed in any order, or a user's code may not answer the same way twice.
        return Result(case)
    first = mismatch.edits[0]
    origin = find_origin(
        scenario, first.expected, None if first.kind == "extra" else expected[first.expected]
    )
    result = mismatch_result(case, mismatch, spot_of(scenario, origin))
    return result._replace(details=result.details + _other_reading(scenario, options, expected))


def expectation_result(case: Case, scenario: AnyScenario, options: Options) -> Result:
    first = scenario.failures[0]
    details = tuple(line for failure in scenario.failures for line in str(failure).split("\n"))
    _, game, _, step, *_ = first.path or ()
    line = first.place.line if first.place else None
    hint = _other_reading(scenario, options, expected=None)
    return Result(case, FAILED, "expectation", details + hint, case.input, line, int(game), int(step))


def missing_reference(case: Case) -> Result:
    detail = f"{printable(case.reference)} does not exist; --update writes it"
    return Result(case, FAILED, "missing-reference", (detail,), case.input)


def mismatch_result(case: Case, mismatch: Mismatch, spot: Spot | None) -> Result:
    details = tuple(mismatch.describe())
    if spot is None:
        return Result(case, FAILED, "mismatch", details, case.input)
    details = (spot.in_file(case.input), *details)
    return Result(case, FAILED, "mismatch", details, case.input, spot.line, spot.game, spot.step)


def _other_reading(
    scenario: AnyScenario, options: Options, expected: Sequence[Json] | None
) -> tuple[str, ...]:
    """A hint, if the file would pass if it were read another way."""
    # Without the file's text, no memory is spent on placing errors that nobody will see.
    document = Document(scenario.document.name, scenario.document.value)
    for hint, reading in scenario.rules.other_readings(document, options).items():
        try:
            retold = read_settled(document, reading)
        except ScenarioError:
            continue
        if retold.failures:
            continue
        if expected is None or _goes_on_with(expected, 0, replay(retold), options.leeway):
            return (f"this file passes {hint}",)
    return ()
