"""What a submission earned, as plain data that goes to and from JSON."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from gamebatch.documents.text import Json, plural
from gamebatch.tools.golden.results import NO_ANSWER, PASSED, Fault, Result, Scored
from gamebatch.tools.golden.scores import given_back, total
from gamebatch.tools.grading.terms import Terms

OK = "ok"
SKIPPED = "skipped"
# With these the fault is not the student's, so there is no score and every run tries again.
NOT_GRADED, ERROR = "not-graded", "error"
MISSING = "missing"
TESTS, LATE, ADJUSTED = "tests", "lateness", "adjustments"


class Mark(NamedTuple):
    """One submission's result in one test."""

    test: str
    points: float
    max: float
    hidden: bool = False
    # "passed", "failed" for a wrong output, "skipped", or a cause such as "crash" or "timeout".
    status: str = PASSED
    # The headings of its faults, which students with the same fault share.
    faults: tuple[str, ...] = ()
    details: tuple[str, ...] = ()
    # True if it is right once its faults are granted.
    is_excused: bool = False
    # True if a busy machine may be why it failed, so that it is run again.
    is_doubtful: bool = False

    @property
    def fault(self) -> str:
        return "; ".join(self.faults)

    def for_student(self) -> "Mark":
        """Of a hidden test, only the name, the points and whether it passed or was skipped."""
        if not self.hidden:
            return self
        # An engine that has read the test can choose how to fail, so even that is kept back.
        status = self.status if self.status in (PASSED, SKIPPED) else "failed"
        return Mark(self.test, self.points, self.max, True, status)

    def worth(self, points: float) -> "Mark":
        """The same verdict, for what the test is worth now."""
        return self._replace(points=points if self.status == PASSED else 0.0, max=points)

    def to_json(self) -> dict[str, Json]:
        return self._asdict()

    @classmethod
    def from_json(cls, value: Json) -> "Mark":
        return cls(**{**value, "details": tuple(value["details"]), "faults": tuple(value["faults"])})


class Grade(NamedTuple):
    submission: str
    # "ok", or why tests were not run or got no answer, such as "build-failed" or "crash".
    status: str = OK
    cause: tuple[str, ...] = ()
    # One for each test, also if it was not run.
    marks: tuple[Mark, ...] = ()
    # Those that the marks name, with their lessons.
    faults: tuple[Fault, ...] = ()
    # The most that one explained fault may cost.
    cap: float | None = None
    checks: tuple[Scored, ...] = ()
    terms: Terms = Terms()

    @property
    def was_graded(self) -> bool:
        return self.status not in (NOT_GRADED, ERROR, MISSING)

    @property
    def has_score(self) -> bool:
        return (self.was_graded and not self.terms.is_time_unknown) or self.terms.final is not None

    @property
    def is_doubtful(self) -> bool:
        return any(mark.is_doubtful for mark in self.marks)

    @property
    def score(self) -> float:
        return self.terms.score(self.earned)

    @property
    def earned(self) -> float:
        """Before lateness and adjustments."""
        return total([self.test_score, self.given_back, *(check.points for check in self.checks)])

    def parts(self) -> dict[str, float]:
        """What the score is the sum of, by the names of the gradebook's columns."""
        late = self.terms.late_cost(self.earned)
        earned = {
            TESTS: total([self.test_score, self.given_back]),
            **{f"check {check.name}": check.points for check in self.checks},
            LATE: 0.0 - late,
        }
        return (earned if self.was_graded else {}) | {ADJUSTED: total([self.score, -self.earned, late])}

    @property
    def test_score(self) -> float:
        """For the tests that pass."""
        return total(mark.points for mark in self.marks)

    @property
    def given_back(self) -> float:
        return given_back(((mark.max, mark.faults) for mark in self.marks if mark.is_excused), self.cap)

    @property
    def max(self) -> float:
        return total([*(mark.max for mark in self.marks), *(check.max for check in self.checks)])

    def as_shown(self) -> "Grade":
        """Where every test was run but some got no answer, the commonest cause becomes the status."""
        if self.was_graded and not self.has_score:
            cause = "it fits nobody on the roster, so it has no time to hold against the deadline"
            return self._replace(status=NOT_GRADED, cause=(cause, *self.cause))
        causes = Counter(mark.status for mark in self.marks if mark.status in NO_ANSWER).most_common()
        if self.status != OK or not causes:
            return self
        told = ", ".join(f"{NO_ANSWER[cause]} in {plural(count, 'test')}" for cause, count in causes)
        return self._replace(status=causes[0][0], cause=(f"the engine {told}", *self.cause))

    def to_json(self) -> dict[str, Json]:
        marks, faults = ([each.to_json() for each in part] for part in (self.marks, self.faults))
        others = {"checks": list(map(list, self.checks)), "terms": self.terms.to_json()}
        return self._asdict() | {"marks": marks, "faults": faults} | others

    @classmethod
    def from_json(cls, value: Json) -> "Grade":
        marks, faults = (
            tuple(map(Mark.from_json, value["marks"])),
            tuple(map(Fault.from_json, value["faults"])),
        )
        checks = tuple(Scored(*check)._replace(details=tuple(check[3])) for check in value["checks"])
        terms = Terms.from_json(value["terms"])
        return cls(**value)._replace(
            cause=tuple(value["cause"]), marks=marks, faults=faults, checks=checks, terms=terms
        )


# Gives the class's grades afresh at each call, so that they are never all in memory.
Grades = Callable[[], Iterator[Grade]]


def mark_of(result: Result, points: float, hidden: bool) -> Mark:
    if result.status == PASSED:
        return Mark(result.case.name, points, points, hidden)
    status = "failed" if result.cause in (None, "mismatch") else str(result.cause)
    faults = tuple(map(str, result.faults))
    return Mark(
        result.case.name,
        0.0,
        points,
        hidden,
        status,
        faults,
        result.details,
        result.is_excused,
        result.is_doubtful,
    )
