"""Checking another engine's output against a suite, with a first guess at each failure's fault."""

import os
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from gamebatch.documents.document import Document
from gamebatch.documents.errors import ScenarioError, file_error
from gamebatch.documents.leeway import EXACT, Leeway
from gamebatch.documents.long_lists import is_list, json_chunks
from gamebatch.documents.text import Json
from gamebatch.kit import Options
from gamebatch.kit.scenarios import AnyScenario
from gamebatch.replay.loading import read_settled
from gamebatch.replay.rules import has_no_game
from gamebatch.system.files import load
from gamebatch.system.large_files import CannotCopyError, open_content
from gamebatch.system.programs import MachineError
from gamebatch.tools.conformance.blame import GOES_ON, STOPS_EARLY, blame, guessed, own_entry, steps_to
from gamebatch.tools.conformance.engine import Answer, Engine, read_answer
from gamebatch.tools.conformance.form import has_wrong_form
from gamebatch.tools.conformance.no_game import find_command, first_difference
from gamebatch.tools.conformance.plain_copies import plain_copy
from gamebatch.tools.conformance.unfinished import Locate, with_progress
from gamebatch.tools.golden.check import (
    expectation_result,
    judged,
    mismatch_result,
    missing_reference,
    require_commands,
    with_remarks,
)
from gamebatch.tools.golden.compare import compare, same_outputs
from gamebatch.tools.golden.marking import unmatched
from gamebatch.tools.golden.origin import find_origin, spot_of
from gamebatch.tools.golden.outputs import (
    decode_output,
    our_output,
    output_entries,
    output_value,
    played_output,
)
from gamebatch.tools.golden.results import ERROR, FAILED, NO_ANSWER, Fault, Result, error_result
from gamebatch.tools.golden.rounding import rounded
from gamebatch.tools.golden.suite import Case, by_name, result_names

# Gives a case's answer, from its scenario (None with no game) and the size of the expected output.
Source = Callable[[Case, AnyScenario | None, int], Answer]
_WRONG_REFERENCE = Fault("mismatch", text="The engine agrees with gamebatch, and the reference does not")


def check_engine(
    cases: list[Case], options: Options, engine: Engine, jobs: int, updating: bool = False
) -> Generator[Result, None, None]:
    """With `updating`, a case with no usable reference is run too, and its result holds the output."""

    def run(case: Case, scenario: AnyScenario | None, expected_bytes: int) -> Answer:
        if scenario is None:
            return engine.run(case.input, None, expected_bytes, any_json=True)
        content = None
        remark: tuple[str, ...] = ()
        try:
            content = plain_copy(scenario, case.input)
        except CannotCopyError as error:
            raise MachineError(error.diagnostics) from None
        except ScenarioError as error:
            remark = (f"the file was handed over as written, since {error.diagnostics[0].message}",)
        answer = engine.run(case.input, content, expected_bytes)
        return answer._replace(details=answer.details + remark)

    def check(case: Case) -> Result:
        return judged(case, options, _Judge(case, run, updating).judge)

    pool = ThreadPoolExecutor(jobs)
    try:
        yield from pool.map(check, cases)
    finally:
        engine.cancelled.set()
        pool.shutdown(cancel_futures=True)
        engine.cancelled.clear()


def check_results(
    cases: list[Case], options: Options, folder: str, updating: bool = False
) -> Generator[Result, None, None]:
    if not os.path.isdir(folder):
        raise file_error(folder, "expected a folder of out_NAME.json files")
    found = by_name(folder)

    def path_of(case: Case) -> str:
        names = result_names(case.input, case.name)
        return next((found[name] for name in names if name in found), os.path.join(folder, names[0]))

    def read(case: Case, scenario: AnyScenario | None, expected_bytes: int) -> Answer:
        return read_answer(path_of(case), path_of(case), any_json=scenario is None)

    for case in cases:
        yield judged(case, options, _Judge(case, read, updating).judge)._replace(output_file=path_of(case))


class _Judge(NamedTuple):
    case: Case
    source: Source
    updating: bool

    def judge(self, document: Document, options: Options) -> Result:
        if has_no_game(options):
            return self._against_reference(document, None, options)._replace(has_game=False)
        scenario = read_settled(document, options)
        require_commands(scenario)
        if scenario.failures:
            return with_remarks(expectation_result(self.case, scenario, options), scenario)
        return with_remarks(self._against_reference(document, scenario, options), scenario)

    def _against_reference(
        self, document: Document, scenario: AnyScenario | None, options: Options
    ) -> Result:
        case = self.case
        if os.path.lexists(case.reference):
            try:
                expected = _read_expected(case.reference, scenario is None, options.max_bytes)
            except ScenarioError as error:
                return self._without_reference(error_result(case, ERROR, "bad-reference", error), scenario)
        elif scenario is None or scenario.needs_reference:
            return self._without_reference(missing_reference(case), scenario)
        else:
            expected = our_output(scenario)
        answer = self.source(case, scenario, sum(map(len, json_chunks(expected))))
        idle = unmatched(options.leeway, [expected, answer.output])
        if scenario is None:
            return judge_without_game(case, document, expected, answer, options.leeway)._replace(
                unmatched=idle
            )
        result = judge_answer(case, scenario, expected, answer, options.leeway)._replace(unmatched=idle)
        if result.cause == "mismatch" and same_outputs(
            played_output(scenario), answer.entries, options.leeway
        ):
            return result._replace(agrees_with_us=True, faults=(_WRONG_REFERENCE,), blamed_step=None)
        return result

    def _without_reference(self, result: Result, scenario: AnyScenario | None) -> Result:
        if not self.updating:
            return result
        answer = self.source(self.case, scenario, 0)
        return (
            _failure(self.case, answer) if answer.entries is None else result._replace(actual=answer.content)
        )


def _read_expected(path: str, any_json: bool, max_bytes: int | None) -> Json:
    if any_json:
        return output_value(load(path, max_bytes))
    return output_entries(decode_output(path, open_content(path, max_bytes), max_bytes))


def judge_answer(
    case: Case, scenario: AnyScenario, expected: Sequence[Json], answer: Answer, leeway: Leeway = EXACT
) -> Result:
    if answer.entries is None:
        return _unfinished(
            case,
            answer,
            expected,
            lambda index, entry: spot_of(scenario, find_origin(scenario, index, entry)),
            leeway,
        )
    mismatch = compare(expected, answer.entries, leeway)
    if mismatch is None:
        return Result(case)
    first = mismatch.edits[0]
    theirs = mismatch.actual[first.actual] if first.actual < len(mismatch.actual) else None
    origin = find_origin(scenario, first.expected, theirs)
    result = mismatch_result(case, mismatch, spot_of(scenario, origin))._replace(actual=answer.content)
    if origin is None:
        return result._replace(faults=(guessed(GOES_ON),))
    # One absent entry of a move may be a rule that the engine lacks, but a query always has an answer.
    is_silent = not answer.entries and isinstance(expected[0], dict) and "output" in expected[0]
    if is_silent or (first.actual >= len(answer.entries) and first.expected + 1 < len(expected)):
        return result._replace(faults=(guessed(STOPS_EARLY),))
    steps = steps_to(scenario, origin.game, origin.step)
    other = own_entry(scenario, steps[-1], rounded(theirs, leeway.decimals))
    blamed = blame(scenario, steps, other, has_wrong_form(rounded(steps[-1].entry, leeway.decimals), other))
    return result._replace(faults=(guessed(blamed.wordings[0], blamed.command),), blamed_step=blamed.step)


def judge_without_game(
    case: Case, document: Document, expected: Json, answer: Answer, leeway: Leeway = EXACT
) -> Result:
    """Like `judge_answer`, where the input `document` and the outputs are any JSON."""
    # An entry's echo of its command has been rounded, so the command must be too.
    document = Document(document.name, rounded(document.value, leeway.decimals), document.content)
    if answer.entries is None:
        if not is_list(expected):
            return _failure(case, answer)
        entries = rounded(expected, leeway.decimals)
        return _unfinished(case, answer, expected, lambda at, _: find_command(document, entries, at), leeway)
    mismatch = compare(expected, answer.output, leeway)
    if mismatch is None:
        return Result(case)
    difference = first_difference(*mismatch.outputs())
    result = mismatch_result(case, mismatch, find_command(document, difference.entries, difference.position))
    return result._replace(faults=(difference.fault(),), actual=answer.content)


def failure_of(answer: Answer) -> Fault:
    """The fault of an engine that gave no output."""
    text = f"The engine {NO_ANSWER[answer.cause]}" + (f": {answer.signature}" if answer.signature else "")
    return Fault(answer.cause, signature=answer.signature, text=text)


def _failure(case: Case, answer: Answer) -> Result:
    fault = failure_of(answer)
    return Result(
        case,
        FAILED,
        answer.cause,
        answer.details,
        case.input,
        faults=(fault,),
        is_doubtful=answer.is_doubtful,
    )


def _unfinished(
    case: Case, answer: Answer, expected: Sequence[Json], locate: Locate, leeway: Leeway
) -> Result:
    result = _failure(case, answer)
    if answer.cause == "missing-output":
        return result
    return with_progress(result, locate, expected, answer.written, leeway)
