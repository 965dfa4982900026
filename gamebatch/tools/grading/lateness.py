"""Reading the time of a submission, and what it costs to be late."""

import re
from contextlib import suppress
from datetime import datetime, timedelta
from math import ceil
from zoneinfo import ZoneInfo, available_timezones

from gamebatch.documents.text import show, suggestion
from gamebatch.replay.settings import Settings
from gamebatch.tools.grading.roster import Roster, Student


class Deadline:
    """All times are those on the wall clock of its zone, so a day is a day also when the clocks change."""

    def __init__(self, settings: Settings) -> None:
        """Raises ScenarioError."""
        assert settings.late
        assert settings.document
        self._late = late = settings.late
        if late.time_zone not in (zones := available_timezones()):
            hint = suggestion(late.time_zone, sorted(zones)) or '; give one such as "Europe/Bucharest"'
            raise settings.document.error(
                ("late", "timeZone"), f"unknown time zone {show(late.time_zone)}{hint}"
            )
        self._zone = ZoneInfo(late.time_zone)

    def time_of(self, student: Student, roster: Roster) -> datetime:
        """Raises ScenarioError."""
        if roster.time is None:
            raise roster.table.error(1, "the suite has a deadline, so the roster needs the column submitted")
        if not (written := roster.time_of(student)):
            cause = f"{show(student.name)} has a submission, but no time; write one here, or take it out"
            raise roster.table.error(student.row.line, cause)
        if (moment := read_time(written)) is None:
            cause = f"cannot read the time {show(written, 100)}; write it as 2026-11-02 23:58"
            raise roster.table.error(student.row.line, cause)
        return self._on_the_clock(moment)

    def days_late(self, submitted: datetime, extension: float) -> int:
        """A day counts once it has begun."""
        days = (submitted - self._on_the_clock(self._late.deadline)) / timedelta(days=1)
        return max(0, ceil(round(days - extension, 9)))

    def penalty(self, days: int) -> float:
        return min(days * self._late.per_day, self._late.cap)

    def _on_the_clock(self, moment: datetime) -> datetime:
        return moment.astimezone(self._zone).replace(tzinfo=None) if moment.tzinfo else moment


def read_time(written: str) -> datetime | None:
    """In ISO 8601, or with the month's name in any language. "02/11/2026" could mean two days: None."""
    if re.match(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d", written):
        with suppress(ValueError):
            return datetime.fromisoformat(written)
    import dateparser

    has_a_clock = re.search(r"\d ?[:h时時] ?\d\d|\b\d\d?\.\d\d$", written)
    if not has_a_clock or re.search(r"\d\d?[-/.] ?\d\d?[-/.] ?\d", written):
        return None
    clock = re.sub(r"\b(\d\d?)\.(\d\d)$", r"\1:\2", written)
    moment = dateparser.parse(clock, settings={"STRICT_PARSING": True, "PARSERS": ["absolute-time"]})
    # The library skips what it does not understand.
    numbers = set(map(int, re.findall(r"\d{1,4}", written)))
    return moment if moment and {moment.year, moment.day, moment.minute} <= numbers else None
