"""Every score that a student has had, and why it changed."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gamebatch.documents.text import printable
from gamebatch.tools.golden.results import PASSED
from gamebatch.tools.golden.scores import points_text
from gamebatch.tools.grading.marks import Grade

_MOST_NAMED = 8
FIRST = "first graded"


class Change(NamedTuple):
    # When the run began, in ISO 8601.
    time: str
    # None for no score.
    before: float | None
    after: float | None
    why: str
    # What the new score was made of, and the tests that it failed.
    parts: str
    failed: str

    def __str__(self) -> str:
        before, after = (
            "no score" if each is None else points_text(each) for each in (self.before, self.after)
        )
        return printable(f"from {before} to {after}: {self.why}")


def with_change(
    history: Sequence[Change], old: Grade | None, new: Grade, time: str, causes: Sequence[str]
) -> tuple[Change, ...]:
    """`causes` say what else than the two grades has changed."""
    before, after = _score(old) if old else None, _score(new)
    why = [*causes, *_differences(old, new)] if old else [FIRST]
    if history and history[-1].time == time:
        # A busy machine has had it graded twice in one run.
        *history, first_try = history
        before, why = first_try.before, [first_try.why, *why * (first_try.why != FIRST)]
    if before == after:
        return tuple(history)
    parts = "; ".join(f"{name} {points_text(points)}" for name, points in new.parts().items())
    failed = " ".join(mark.test for mark in new.marks if new.was_graded and mark.status != PASSED)
    return *history, Change(time, before, after, "; ".join(why), parts, failed)


def _score(grade: Grade) -> float | None:
    return grade.score if grade.has_score else None


def _differences(old: Grade, new: Grade) -> Iterator[str]:
    if old.as_shown().status != new.as_shown().status:
        yield f"its status is {new.as_shown().status}, and was {old.as_shown().status}"
    before, after = ({mark.test: mark for mark in grade.marks} for grade in (old, new))
    passes = {
        name: (before[name].status == PASSED, after[name].status == PASSED)
        for name in after
        if name in before
    }
    tests = {
        "now passes": [name for name in passes if passes[name] == (False, True)],
        "now fails": [name for name in passes if passes[name] == (True, False)],
        "has other points for": [name for name in passes if before[name].max != after[name].max],
        "the suite has gained": [name for name in after if name not in before],
        "the suite has lost": [name for name in before if name not in after],
    }
    for words, names in tests.items():
        if names and old.was_graded and new.was_graded:
            more = f" and {len(names) - _MOST_NAMED} more" * (len(names) > _MOST_NAMED)
            yield f"{words} {', '.join(names[:_MOST_NAMED])}{more}"
    if old.given_back != new.given_back:
        yield f"the cap now gives back {points_text(new.given_back)}, not {points_text(old.given_back)}"
    had, has = ({check.name: check.points for check in grade.checks} for grade in (old, new))
    for name in had | has:
        if had.get(name, 0) != has.get(name, 0):
            yield f"{name} now earns {points_text(has.get(name, 0))}, not {points_text(had.get(name, 0))}"
    if old.terms.penalty != new.terms.penalty:
        yield f"lateness now costs {points_text(new.terms.penalty)}, not {points_text(old.terms.penalty)}"
    gained, lost = Counter(new.terms.adjustments), Counter(old.terms.adjustments)
    yield from (f"adjusted, {each}" for each in (gained - lost).elements())
    yield from (f"no longer adjusted, {each}" for each in (lost - gained).elements())
