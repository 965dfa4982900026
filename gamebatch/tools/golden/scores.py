"""What a suite's cases are worth, and the score that a check earns."""

import os
import posixpath
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import NamedTuple

from gamebatch.documents.document import Document
from gamebatch.documents.errors import Diagnostic
from gamebatch.documents.text import JsonPath, plural, show
from gamebatch.replay.settings import Settings, name_fits, settings_for
from gamebatch.tools.golden.results import PASSED, Result, Score, Scored
from gamebatch.tools.golden.suite import Case, Suite

# Every choice among so many faults is tried.
_MOST_GRANTED = 12


class Worth(NamedTuple):
    points: float
    hidden: bool


def worth_of(case: Case) -> Worth:
    """By the settings of the case's own suite, whichever folder it was found from."""
    settings = settings_for(case.input)
    name = _own_name(case, settings)
    return Worth(settings.points_of(name), settings.is_hidden(name))


def _own_name(case: Case, settings: Settings) -> str:
    if settings.document is None:
        return case.name
    inputs = os.path.join(os.path.dirname(settings.document.name), settings.input_folder)
    folder, file_name = posixpath.split(os.path.relpath(case.input, inputs).replace(os.sep, "/"))
    return posixpath.join(folder, settings.case_name(file_name) or file_name)


def total(points: Iterable[float]) -> float:
    """A sum in which 0.1 and 0.2 make 0.3."""
    return round(float(sum(points)), 9)


def plain_number(points: float) -> float:
    """A whole number as an int, so that it is written with no ".0"."""
    return int(points) if points == int(points) else points


def points_text(points: float) -> str:
    return f"{points:.6f}".rstrip("0").removesuffix(".")


def fault_cap(suite: Suite) -> float | None:
    """The most that one explained fault may cost. Of several suites, the lowest counts."""
    return min(
        (each.max_fault_cost for each in suite.settings if each.max_fault_cost is not None), default=None
    )


def given_back(excused: Iterable[tuple[float, Iterable[str]]], cap: float | None) -> float:
    """What the cap returns, from the points and the faults of each test that is right once they are granted.

    To be granted a fault costs the cap, and a student is granted whichever faults pay best.
    """
    if cap is None:
        return 0.0
    lost: dict[frozenset[str], float] = defaultdict(float)
    for points, faults in excused:
        lost[frozenset(faults)] += points
    stakes = {
        fault: total(lost[each] for each in lost if fault in each) for faults in lost for fault in faults
    }
    worth_granting = [
        fault for fault in sorted(stakes, key=lambda fault: (-stakes[fault], fault)) if stakes[fault] > cap
    ]
    choices = (
        set(granted)
        for count in range(_MOST_GRANTED + 1)
        for granted in combinations(worth_granting[:_MOST_GRANTED], count)
    )
    return max(
        total([-cap * len(granted), *(lost[each] for each in lost if each <= granted)]) for granted in choices
    )


def score_of(suite: Suite, results: list[Result], checks: Sequence[Scored] = ()) -> Score | None:
    """None if the suite gives no points. Its cases that have no result count as left out."""
    if not suite.has_points and not checks:
        return None
    checked = {result.case for result in results}
    points = {case: worth_of(case).points for case in suite.cases}
    left_out = [points[case] for case in suite.cases if case not in checked]
    back = given_back_for(results, fault_cap(suite))
    run = [check for check in checks if check.was_run]
    return Score(
        total(
            [
                back,
                *(check.points for check in run),
                *(points[result.case] for result in results if result.status == PASSED),
            ]
        ),
        total([*(points[case] for case in checked), *(check.max for check in run)]),
        len(left_out),
        total(left_out),
        back,
    )


def given_back_for(results: Iterable[Result], cap: float | None) -> float:
    excused = (result for result in results if result.is_excused)
    return given_back(((worth_of(result.case).points, map(str, result.faults)) for result in excused), cap)


def score_line(score: Score) -> str:
    line = f"score: {points_text(score.earned)}/{points_text(score.max)}"
    if score.given_back:
        passed, back = points_text(total([score.earned, -score.given_back])), points_text(score.given_back)
        line += f" ({passed} as earned, and {back} given back by the cap on one fault's cost)"
    if score.left_out:
        line += f"; -k left out {plural(score.left_out, 'test')} worth {points_text(score.left_out_points)}"
    return line


def pattern_notes(suite: Suite) -> list[Diagnostic]:
    """A note for each pattern of [points] or `hidden` that has no effect."""
    return [
        document.diagnostic(path, cause, "note", at_key) for document, path, cause, at_key in _idle(suite)
    ]


def require_hidden_tests(suite: Suite) -> None:
    """A mistyped pattern would hand a hidden test to the students."""
    for document, path, cause, _ in _idle(suite):
        if path[0] == "hidden":
            raise document.error(path, f"{cause}; mend or remove it")


def _idle(suite: Suite) -> Iterable[tuple[Document, JsonPath, str, bool]]:
    for settings in suite.settings:
        if settings.document and (settings.points or settings.hidden):
            file = os.path.abspath(settings.document.name)
            names = [_own_name(case, settings) for case in suite.cases if _settings_file(case) == file]
            yield from ((settings.document, *idle) for idle in _idle_patterns(settings, names))


def _settings_file(case: Case) -> str | None:
    document = settings_for(case.input).document
    return None if document is None else os.path.abspath(document.name)


def _idle_patterns(settings: Settings, names: list[str]) -> Iterable[tuple[JsonPath, str, bool]]:
    """Each with its place, what is wrong, and whether the place is a key."""
    for index, pattern in enumerate(settings.hidden):
        if not any(name_fits(name, pattern) for name in names):
            yield ("hidden", index), f"{show(pattern)} matches no test, so it hides nothing", False
    taken: set[str] = set()
    for pattern, _ in settings.points or ():
        matched = {name for name in names if name_fits(name, pattern)}
        if not matched:
            yield ("points", pattern), f"{show(pattern)} matches no test", True
        elif matched <= taken and pattern != "*":
            yield ("points", pattern), f"{show(pattern)} matches only tests that earlier patterns take", True
        taken |= matched
