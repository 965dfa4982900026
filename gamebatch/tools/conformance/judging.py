"""Checking another engine's output against a suite, and grouping its failures into faults."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor

import orjson

from gamebatch.documents.encoding import indented
from gamebatch.documents.errors import ScenarioError, file_error
from gamebatch.documents.text import Json
from gamebatch.kit import Options
from gamebatch.kit.scenarios import AnyScenario
from gamebatch.replay.loop import all_entries
from gamebatch.system.files import load, read_bytes
from gamebatch.tools.conformance.blame import blame
from gamebatch.tools.conformance.engine import Answer, Engine, read_answer
from gamebatch.tools.conformance.unfinished import with_progress
from gamebatch.tools.golden.check import expectation_result, judged, mismatch_result, missing_reference
from gamebatch.tools.golden.compare import compare, output_entries, same_values
from gamebatch.tools.golden.origin import find_origin
from gamebatch.tools.golden.results import ERROR, FAILED, Fault, Result, error_result
from gamebatch.tools.golden.suite import Case, by_name, with_prefix

Source = Callable[[Case, AnyScenario, list[Json]], Answer]


def check_engine(cases: list[Case], options: Options, engine: Engine, jobs: int) -> Iterator[Result]:
    def run(case: Case, scenario: AnyScenario, expected: list[Json]) -> Answer:
        content = None
        remark: tuple[str, ...] = ()
        try:
            content = _plain_copy(case, scenario)
        except ScenarioError as error:
            remark = (f"the file was handed over as written, since {error.diagnostics[0].message}",)
        answer = engine.run(case.input, content, len(orjson.dumps(expected)))
        return answer._replace(details=answer.details + remark)

    pool = ThreadPoolExecutor(jobs)
    try:
        yield from pool.map(lambda case: _check(case, options, run), cases)
    finally:
        engine.cancelled.set()
        pool.shutdown(cancel_futures=True)


def _plain_copy(case: Case, scenario: AnyScenario) -> bytes | None:
    """The scenario in the plain format and in UTF-8, or None if its file is that already."""
    plain, document = scenario.rules.tester().export(scenario), scenario.document
    if same_values(plain, document.value) and read_bytes(case.input) == document.content:
        return None
    return indented(plain)


def check_results(cases: list[Case], options: Options, folder: str) -> Iterator[Result]:
    if not os.path.isdir(folder):
        raise file_error(folder, "expected a folder of out_NAME.json files")
    found = by_name(folder)

    def read(case: Case, scenario: AnyScenario, expected: list[Json]) -> Answer:
        name = with_prefix(case.name, "out_")
        path = found.get(name, os.path.join(folder, name))
        return read_answer(path, path)

    return (_check(case, options, read) for case in cases)


def _check(case: Case, options: Options, source: Source) -> Result:
    def judge(scenario: AnyScenario) -> Result:
        if scenario.failures:
            return expectation_result(case, scenario, options)
        if os.path.lexists(case.reference):
            try:
                expected = output_entries(load(case.reference, options.max_bytes))
            except ScenarioError as error:
                return error_result(case, ERROR, "bad-reference", error)
        elif scenario.needs_reference:
            return missing_reference(case)
        else:
            expected = all_entries(scenario)
        return judge_answer(case, scenario, expected, source(case, scenario, expected))

    return judged(case, options, judge)


def judge_answer(case: Case, scenario: AnyScenario, expected: list[Json], answer: Answer) -> Result:
    if answer.entries is None:
        fault = Fault(answer.cause, signature=answer.signature)
        result = Result(case, FAILED, answer.cause, answer.details, case.input, fault=fault)
        if answer.cause == "missing-output":
            return result
        return with_progress(result, scenario, expected, list(answer.written))
    mismatch = compare(expected, answer.entries)
    if mismatch is None:
        return Result(case)
    first = mismatch.edits[0]
    theirs = answer.entries[first.actual] if first.actual < len(answer.entries) else None
    origin = find_origin(scenario, first.expected, theirs)
    result = mismatch_result(case, scenario, mismatch, origin)._replace(actual=orjson.dumps(answer.entries))
    if origin is None:
        return result._replace(fault=Fault("mismatch", signature="output after the last command"))
    blamed = blame(scenario, origin, theirs)
    return result._replace(fault=Fault("mismatch", blamed.command, blamed.rule), blamed_step=blamed.step)
