"""The keys of gamebatch.toml that give marks for more than tests: scored checks, and lateness."""

from datetime import datetime
from typing import NamedTuple

from gamebatch.documents.records import Field, Record
from gamebatch.documents.report import Report
from gamebatch.documents.shapes import COUNT, TEXT, ListOf, MapOf, Pattern, Shape, expected
from gamebatch.documents.text import Json, JsonPath

_MAX_NUMBER = 1_000_000


class Amount(Shape[float]):
    """A number of points or seconds."""

    def read(self, value: Json, path: JsonPath, report: Report) -> float | None:
        if type(value) in (int, float) and 0 <= value <= _MAX_NUMBER:
            return float(value)
        if type(value) is float:
            # JSON, in which values are shown, has no nan or inf.
            report.error(path, f"expected a number from 0 to {_MAX_NUMBER}, found {value:g}")
        else:
            expected(f"a number from 0 to {_MAX_NUMBER}", value, path, report)
        return None


class Check(NamedTuple):
    """With no `files`, it is a program that --check gives. With `max_errors`, that is Checkstyle."""

    name: str
    points: float
    # One of them must exist.
    files: tuple[str, ...] = ()
    max_errors: int | None = None


class Late(NamedTuple):
    deadline: datetime
    # Of the deadline and the roster's times, unless they state an offset.
    time_zone: str
    per_day: float
    cap: float


_CHECK = Record(
    {
        "points": Field(Amount(), required=True),
        "files": Field(ListOf(Pattern(r"[^/\\:\x00]+", "a file's name, with no folder"), least=1)),
        "maxErrors": Field(COUNT),
    },
    closed=True,
    misplaced=dict.fromkeys(("command", "run"), "on the command line, as --check, since it runs code"),
)


class Checks(Shape[tuple[Check, ...]]):
    def read(self, value: Json, path: JsonPath, report: Report) -> tuple[Check, ...] | None:
        name = Pattern(r"\w([\w. -]{0,38}\w)?", "a name of up to 40 letters and digits")
        checks = []
        for key, fields in (MapOf(name, _CHECK).read(value, path, report) or {}).items():
            if "files" in fields and "maxErrors" in fields:
                report.error((*path, key), 'give "files" or "maxErrors", not both')
            files = tuple(fields.get("files", ()))
            checks.append(Check(key, fields.get("points", 0), files, fields.get("maxErrors")))
        return tuple(checks)


class _Moment(Shape[datetime]):
    def read(self, value: Json, path: JsonPath, report: Report) -> datetime | None:
        if isinstance(value, datetime):
            return value
        expected("a date with a time and no quotes, such as 2026-11-02 23:59:00", value, path, report)
        return None


class Lateness(Shape[Late]):
    _record = Record(
        {
            "deadline": Field(_Moment(), required=True),
            "timeZone": Field(TEXT, required=True),
            "perDay": Field(Amount(), required=True),
            "cap": Field(Amount(), required=True),
        },
        closed=True,
        misplaced={"extensions": "in extensions.csv in the grades folder, since students read this file"},
    )

    def read(self, value: Json, path: JsonPath, report: Report) -> Late | None:
        fields = self._record.read(value, path, report) or {}
        keys = self._record.fields
        return Late(*(fields[key] for key in keys)) if fields.keys() == keys.keys() else None
