"""An index of a check's failures, and a page for each: a replay, or with no game the two outputs.

`begin` replaces the report of an earlier check with a page that says that this one is unfinished. So
however a check ends, no old result passes for a new one.
"""

import glob
import os
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import quote

from gamebatch.documents.errors import ScenarioError, file_error
from gamebatch.kit import Options
from gamebatch.replay.loading import open_input, read_settled
from gamebatch.replay.settings import SETTINGS_FILE
from gamebatch.system.collector import paused_gc
from gamebatch.system.files import read_bytes, write_file
from gamebatch.tools.golden.check import read_reference
from gamebatch.tools.golden.compare import compare
from gamebatch.tools.golden.hints import Hints
from gamebatch.tools.golden.outputs import read_any_output, read_output
from gamebatch.tools.golden.reports import summary
from gamebatch.tools.golden.results import ERROR, Fault, Outcome, Result
from gamebatch.tools.viewer.html import document, fill
from gamebatch.tools.viewer.ownership import CHECK, generator_of, is_page_by, page_names
from gamebatch.tools.viewer.replay_page import Outputs, replay_page
from gamebatch.tools.viewer.side_by_side import rows
from gamebatch.tools.viewer.skin import Skin

_INDEX = "index.html"
_CASES = "cases"
# A file with more games than this has only its failing game on the page.
_FEW_GAMES = 3


class Failure(NamedTuple):
    result: Result
    # The address of its page, from the index.
    link: str | None = None
    # Why a page could not be written.
    problem: str | None = None


class Group(NamedTuple):
    """Failures that need the same thing done."""

    cause: str | None
    fault: Fault | None
    failures: list[Failure]
    # The folder of the fault's example, from the index, if it has one.
    example: str | None


def begin(outcome: Outcome, folder: str) -> None:
    """Clear away the report of an earlier check. Call it before anything is checked."""
    _refuse_another_index(folder)
    _write_index("check/unfinished.html", outcome, folder, error=None)
    _remove_pages(os.path.join(folder, _CASES))


def stopped(outcome: Outcome, folder: str) -> None:
    """Say on the index what ended the check early."""
    _refuse_another_index(folder)
    _write_index("check/unfinished.html", outcome, folder, error=outcome.error)


def finish(hints: Hints, folder: str) -> str:
    """Write the failures' pages and then the index, and return the index's path."""
    outcome, options = hints.outcome, hints.options
    skin = Skin()
    failing = (result for result in outcome.results if result.has_failed)
    failures = {result.case: _failure(result, outcome, folder, skin, options) for result in failing}
    groups = [
        Group(
            fault.cause if fault else results[0].cause,
            fault,
            [failures[result.case] for result in results],
            _write_example(fault, number, folder),
        )
        for number, (fault, results) in enumerate(_grouped(outcome), 1)
    ]
    return _write_index(
        "check/index.html",
        outcome,
        folder,
        groups=groups,
        summary=summary(outcome),
        warnings=[str(warning) for result in outcome.results for warning in result.warnings],
        hints=hints,
        folder=folder.replace(os.sep, "/").rstrip("/"),
    )


def _refuse_another_index(folder: str) -> None:
    index = os.path.join(folder, _INDEX)
    # The user named only the folder, so its index may be a page that they did not have in mind.
    if os.path.lexists(index) and generator_of(index) != CHECK:
        raise file_error(index, "this page is not from an earlier check, so it is kept; use another folder")


def _write_index(template_name: str, outcome: Outcome, folder: str, /, **values: object) -> str:
    index = os.path.join(folder, _INDEX)
    body = fill(template_name, title=CHECK, outcome=outcome, **values)
    write_file(index, document(CHECK, body, generator=CHECK))
    return index


def _remove_pages(cases: str) -> None:
    homes = os.path.join(glob.escape(cases), "examples", "fault-*")
    examples = glob.glob(os.path.join(homes, "*", "*example.json")) + glob.glob(
        os.path.join(homes, SETTINGS_FILE)
    )
    for parent, _, names in os.walk(cases):
        paths = (os.path.join(parent, name) for name in names)
        for path in (path for path in paths if path in examples or is_page_by(path, CHECK)):
            try:
                os.unlink(path)
            except OSError as error:
                raise file_error(
                    path, f"cannot remove this page of an earlier check: {error.strerror}"
                ) from None


def _grouped(outcome: Outcome) -> list[tuple[Fault | None, list[Result]]]:
    """Another engine's failures by fault, then all others by cause."""
    by_cause: dict[str | None, list[Result]] = {}
    for result in outcome.results:
        if result.has_failed and not result.fault:
            by_cause.setdefault(result.cause, []).append(result)
    return [*outcome.faults(), *((None, results) for results in by_cause.values())]


def _write_example(fault: Fault | None, number: int, folder: str) -> str | None:
    if not (fault and fault.lesson and fault.lesson.example):
        return None
    home = f"{_CASES}/examples/fault-{number}"
    for name, content in fault.lesson.example_files().items():
        write_file(os.path.join(folder, home, name), content)
    # The pages may lie in the suite, whose next check must not take the examples for tests.
    write_file(
        os.path.join(folder, _CASES, "examples", SETTINGS_FILE), b'exclude = ["*"]\n', replaces_input=True
    )
    return home


def _failure(result: Result, outcome: Outcome, folder: str, skin: Skin, options: Options) -> Failure:
    if result.status == ERROR:
        return Failure(result)
    try:
        with paused_gc():
            if not result.has_game:
                return Failure(result, link=_write_outputs(result, outcome, folder, options))
            return Failure(result, link=_write_replay(result, outcome, folder, skin, options))
    except ScenarioError as error:
        return Failure(result, problem=str(error))


def _write_outputs(result: Result, outcome: Outcome, folder: str, options: Options) -> str | None:
    """The link to a page with the two outputs side by side, if there are two."""
    if result.cause != "mismatch" or not isinstance(result.actual, bytes):
        return None
    case = result.case
    expected = read_any_output(case.reference, read_bytes(case.reference, options.max_bytes))
    actual = read_any_output(case.name, result.actual)
    mismatch = compare(expected, actual, result.leeway)
    if mismatch is None:
        raise file_error(case.reference, "this file changed while the check ran")
    relative = _free_name(folder, case.name)
    body = fill(
        "check/outputs.html",
        title=case.name,
        outcome=outcome,
        result=result,
        index="../" * relative.count("/") + _INDEX,
        rows=rows(expected, actual, mismatch),
    )
    write_file(os.path.join(folder, relative), document(case.name, body, generator=CHECK))
    return quote(os.fsencode(relative))


def _write_replay(result: Result, outcome: Outcome, folder: str, skin: Skin, options: Options) -> str | None:
    """The link to the page, if the scenario has anything to show."""
    scenario = read_settled(*open_input(result.case.input, options))
    if not scenario.games:
        return None
    relative = _free_name(folder, result.case.name)
    reference = None
    with suppress(ScenarioError):
        reference = read_reference(result.case, options)
    outputs = Outputs(
        reference, read_output(result.case.name, result.actual) if result.actual else None, result.leeway
    )
    games = [result.game] if result.game is not None and len(scenario.games) > _FEW_GAMES else []
    index = "../" * relative.count("/") + _INDEX
    banner = fill("check/banner.html", outcome=outcome, result=result, index=index)
    page = replay_page(scenario, skin, games, outputs, banner=banner, generator=CHECK)
    write_file(os.path.join(folder, relative), page.content)
    link = quote(os.fsencode(relative))
    return link if result.step is None else f"{link}#game={result.game}&step={result.step}"


def _free_name(folder: str, case_name: str) -> str:
    """A path for a replay, relative to the index, at which nothing stands and which `begin` will clear."""
    parent = os.path.join(folder, _CASES)
    for part in case_name.split("/")[:-1]:
        parent = os.path.join(parent, part)
        if os.path.islink(parent):
            raise file_error(parent, "this is a link to another folder, so no page is written there")
    names = page_names(f"{_CASES}/{case_name}")
    return next(name for name in names if not os.path.lexists(os.path.join(folder, name)))
