"""What the roster and the teacher's own files say of one student."""

from typing import NamedTuple

from gamebatch.documents.text import Json, plural
from gamebatch.tools.golden.scores import points_text, total


class Adjustment(NamedTuple):
    points: float
    # Whether it sets the score, and does not add to it.
    is_final: bool
    reason: str

    def __str__(self) -> str:
        amount = points_text(self.points)
        words = f"the score is set to {amount}" if self.is_final else f"{'+' * (self.points >= 0)}{amount}"
        return f"{words}: {self.reason}" if self.reason else words


class Terms(NamedTuple):
    id: str = ""
    name: str = ""
    # Of the submission in Moodle's download.
    folder: str = ""
    # The roster's time for the submission that was graded, as it is written.
    listed_time: str = ""
    # These four are for a suite with a deadline. The time is in ISO 8601.
    submitted: str = ""
    is_time_unknown: bool = False
    days_late: int = 0
    penalty: float = 0.0
    adjustments: tuple[Adjustment, ...] = ()

    @property
    def final(self) -> float | None:
        return next((each.points for each in self.adjustments if each.is_final), None)

    def late_cost(self, earned: float) -> float:
        return min(self.penalty, earned)

    def score(self, earned: float) -> float:
        if self.final is not None:
            return self.final
        return max(0.0, total([earned, -self.late_cost(earned), *(each.points for each in self.adjustments)]))

    def lateness(self) -> str:
        if not self.days_late:
            return ""
        return f"handed in at {self.submitted.replace('T', ' ')}, {plural(self.days_late, 'day')} late"

    @classmethod
    def from_json(cls, value: Json) -> "Terms":
        return cls(**value)._replace(
            adjustments=tuple(Adjustment(*each) for each in value.get("adjustments", ()))
        )

    def to_json(self) -> dict[str, Json]:
        return self._asdict() | {"adjustments": list(map(list, self.adjustments))}
