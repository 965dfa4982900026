"""Checking cases against their references."""

import gc
import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, groupby

from gamebatch.documents.document import Document, output_chunks, to_utf8
from gamebatch.documents.errors import ScenarioError
from gamebatch.documents.text import Json, printable
from gamebatch.kit import Options
from gamebatch.kit.scenarios import AnyScenario
from gamebatch.replay.loading import (
    LARGE_FROM_BYTES,
    load_input,
    open_input,
    read_or_explain,
    read_settled,
    require_game,
    with_settings,
)
from gamebatch.replay.loop import Playthrough, replay, settle
from gamebatch.replay.rules import has_no_game, reporting_game_errors, source_files
from gamebatch.replay.settings import SETTINGS_FILE, settings_for
from gamebatch.system.collector import paused_gc
from gamebatch.tools.golden.compare import Mismatch, mismatch_of, same_outputs
from gamebatch.tools.golden.contents import open_content
from gamebatch.tools.golden.origin import Spot, find_origin, spot_of
from gamebatch.tools.golden.outputs import played_output, read_output
from gamebatch.tools.golden.results import ERROR, FAILED, Result, error_result
from gamebatch.tools.golden.suite import Case

# Below this much input, starting processes costs more than they save.
_PARALLEL_FROM_BYTES = 2 << 20


def check_cases(cases: list[Case], options: Options, jobs: int | None = None) -> Iterator[Result]:
    """A large file has the cores to itself. With `jobs`, the others are shared out too."""
    for is_large, run in groupby(cases, lambda case: _size(case) >= LARGE_FROM_BYTES):
        group = list(run)
        shared = min(jobs or 1, len(group))
        if is_large or shared < 2 or sum(map(_size, group)) < _PARALLEL_FROM_BYTES:
            yield from (check_case(case, options, jobs) for case in group)
            continue
        from gamebatch.system.workers import process_pool

        with process_pool(shared) as pool:
            batch = 1 + len(group) // (shared * 8)
            yield from pool.map(check_case, group, [options] * len(group), chunksize=batch)


def _size(case: Case) -> int:
    return os.path.getsize(case.input) if os.path.exists(case.input) else 0


def check_case(case: Case, options: Options, jobs: int | None = None) -> Result:
    def judge() -> Result:
        given = open_input(case.input, options, jobs)
        if not isinstance(given.content, bytes):
            from gamebatch.tools.golden.large_checks import passing_scenario

            if scenario := passing_scenario(case, given.content, options, given.settings, jobs):
                decimals = with_settings(options, given.settings).decimals
                return with_remarks(Result(case, decimals=decimals), scenario)
        document, own_options = given.decode(options)
        return _judge(case, document, own_options)._replace(decimals=own_options.decimals)

    with paused_gc():
        result = _timed(case, judge)
        # A reference that was read in slices is held by cycles, and would last into the next case.
        gc.collect(0)
    return result


def judged(case: Case, options: Options, judge: Callable[[Document, Options], Result]) -> Result:
    """Open the case's input, and judge it by its suite's settings."""

    def load_and_judge() -> Result:
        if has_no_game(with_settings(options, settings_for(case.input))):
            # Opaque JSON has no games to be cut between.
            document, own_options = load_input(case.input, options)
        else:
            document, own_options = open_input(case.input, options).decode(options)
        return judge(document, own_options)._replace(decimals=own_options.decimals)

    return _timed(case, load_and_judge)


def _timed(case: Case, judge: Callable[[], Result]) -> Result:
    """Adds the time, or why the input is unreadable."""
    started = time.perf_counter()
    try:
        with reporting_game_errors():
            result = judge()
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
    require_commands(scenario)
    if scenario.failures:
        result = expectation_result(case, scenario, options)
    elif not os.path.lexists(case.reference):
        result = missing_reference(case) if scenario.needs_reference else Result(case)
    elif expected is not None:
        result = _compared(case, scenario, expected, options)
    else:
        result = unreadable or Result(case)
    return with_remarks(result, scenario)


def require_commands(scenario: AnyScenario) -> None:
    if not any(game.actions for game in scenario.games):
        raise scenario.document.error(("games",), "this test has no command, so it checks nothing")


def _differing_reference(case: Case, games: Iterator[list[Json]], options: Options) -> Sequence[Json] | None:
    """The reference's entries, or None if they are those of `games`, which are played at most once."""
    content = open_content(case.reference, options.max_bytes)
    latest: list[Json] = []
    agreed = 0

    def remembered() -> Iterator[list[Json]]:
        nonlocal latest, agreed
        for entries in games:
            agreed += len(latest)
            latest = entries
            yield entries

    if isinstance(content, bytes) and _same_bytes(
        to_utf8(case.reference, content), output_chunks(remembered())
    ):
        return None
    expected = read_output(case.reference, content, options.max_bytes)
    # From the game at which the bytes part, values are compared.
    return None if _goes_on_with(expected, agreed, chain([latest], games), options.decimals) else expected


def read_reference(case: Case, options: Options) -> Sequence[Json]:
    """The entries of a large reference stay in its file."""
    return read_output(case.reference, open_content(case.reference, options.max_bytes), options.max_bytes)


def _goes_on_with(
    expected: Sequence[Json], start: int, games: Iterable[list[Json]], decimals: int | None
) -> bool:
    """Whether the entries from `start` to the end are those of `games`. It stops at a difference."""
    for entries in games:
        if not same_outputs(expected[start : start + len(entries)], entries, decimals):
            return False
        start += len(entries)
    return start == len(expected)


def _compared(case: Case, scenario: AnyScenario, expected: Sequence[Json], options: Options) -> Result:
    mismatch = mismatch_of(expected, played_output(scenario), options.decimals)
    if not mismatch.edits:
        # A plug-in may not answer the same way twice.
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


def _other_reading(
    scenario: AnyScenario, options: Options, expected: Sequence[Json] | None
) -> tuple[str, ...]:
    """A hint, if the file would pass in another edition or format version."""
    # Without the file's text, no memory is spent on placing errors that nobody will see.
    document = Document(scenario.document.name, scenario.document.value)
    readings = {
        f"under the {edition} edition: {advice}": options._replace(edition=edition)
        for edition, advice in scenario.rules.other_editions().items()
    }
    # Only the cards of packs and plug-ins pick at random.
    if scenario.rules.extension_files() and not document.value.get("formatVersion"):
        advice = f'give it "formatVersion": 1, or put scenarioVersion = 1 in the suite\'s {SETTINGS_FILE}'
        readings[f"with the random picks of format version 1: {advice}"] = options._replace(
            scenario_version=1
        )
    for hint, reading in readings.items():
        try:
            retold = read_settled(document, reading)
        except ScenarioError:
            continue
        if retold.failures:
            continue
        if expected is None or _goes_on_with(expected, 0, replay(retold), options.decimals):
            return (f"this file passes {hint}",)
    return ()
