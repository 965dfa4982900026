"""Adjustments, lateness, and the history of each score."""

import os
from datetime import datetime
from pathlib import Path

import pytest

from gamebatch.tools.grading.lateness import read_time
from tests.moodle import (
    ON_TIME,
    RIGHT,
    WRONG,
    column,
    feedback_page,
    grade,
    rows_of,
    write_download,
    write_rows,
    write_suite,
    write_worksheet,
)
from tests.support import write

ANA, ION, OTHER_ION = "Ana Știr (7001)", "Ion Dan (7002)", "Ion Dan (7003)"
LATE = '[late]\ndeadline = 2026-11-02 23:59:00\ntimeZone = "Europe/Bucharest"\nperDay = 10\ncap = 25\n'


@pytest.fixture(autouse=True)
def _class(_in_an_empty_folder):
    write_suite()
    write_download({"Ana Știr_7001": RIGHT, "Ion Dan_7002": WRONG})
    handed_in(ON_TIME)


def handed_in(anas_time):
    write_worksheet((7001, "Ana Știr", anas_time), (7002, "Ion Dan", ON_TIME), (7003, "Ion Dan", "-"))


def adjust(*rows, **form):
    write_rows("out/adjustments.csv", [["submission", "points", "reason"], *rows], **form)


@pytest.mark.parametrize(
    "form", [{}, {"delimiter": ";"}, {"encoding": "utf-8"}, {"encoding": "utf-16", "delimiter": "\t"}]
)
def test_adjustments_as_a_spreadsheet_saves_them(form):
    rows = [["ana \u015ftir ", "-2,5", "<b>long</b>; methods"], ["7001", "+1", ""], ["", "", ""]]
    adjust(*rows, [ION, "-99", "copied"], ["7003", "final 40", "oral exam"], **form)
    before = Path("out/adjustments.csv").read_bytes()
    grade()
    assert column("score") == {ANA: "78.5", ION: "0", OTHER_ION: "40"}
    assert "&lt;b&gt;long&lt;/b&gt;; methods" in feedback_page(ANA)
    assert [row["Grade"] for row in rows_of("out/upload/worksheet.csv")] == ["98.13", "0.00", "50.00"]
    assert Path("out/adjustments.csv").read_bytes() == before


@pytest.mark.parametrize(
    ("row", "error"),
    [
        (["Ion Dan", "1", ""], 'fits "Ion Dan (7002)" and "Ion Dan (7003)"; give the id'),
        (["Ana Stir", "1", ""], "is no student's id or name"),
        (["7001", "", "forgotten"], 'expected points such as 5, -2.5 or "final 85", found ""'),
        (["7001", "nan", ""], "expected points"),
        (["7001", "2", "5", "a bare decimal comma"], "this row has 4 cells"),
        (["7001", "2", "5"], "put 2,5 in double quotes"),
        (["7002", "final 2", ""], "the final score of Ion Dan (7002) is set twice"),
    ],
)
def test_a_bad_adjustment_stops_everything(row, error):
    adjust(["7002", "final 1", ""], row)
    printed = grade(code=2)
    assert "adjustments.csv:3: error: " in printed
    assert error in printed
    assert os.listdir("out") == ["adjustments.csv"]


def test_a_bonus_stops_at_the_worksheets_maximum():
    adjust(["7001", "10", ""], ["7003", "10", ""])
    assert "Ion Dan (7003) has no score to adjust" in grade()
    assert column("score")[ANA] == "90"
    assert [row["Grade"] for row in rows_of("out/upload/worksheet.csv")] == ["100.00", "75.00", ""]


@pytest.mark.parametrize(
    ("time", "extension", "score"),
    [
        ("Monday, 2 November 2026, 11:59 PM", 0, "80"),
        ("Tuesday, 3 November 2026, 12:00 AM", 0, "70"),
        ("Wednesday, 4 November 2026, 12:00 AM", 0, "60"),
        ("Wednesday, 4 November 2026, 12:00 AM", 1, "70"),
        ("Wednesday, 4 November 2026, 12:00 AM", 2, "80"),
        ("Monday, 30 November 2026, 1:00 PM", 0, "55"),
        # Bucharest is two hours ahead in winter.
        ("2026-11-02T21:59:00Z", 0, "80"),
        ("2026-11-02T22:00:00Z", 0, "70"),
    ],
)
def test_lateness(time, extension, score):
    write_suite(LATE)
    handed_in(time)
    write_rows("out/extensions.csv", [["submission", "days"], ["7001", extension]])
    grade()
    assert column("score") == {ANA: score, ION: "60", OTHER_ION: ""}
    assert (" late" in feedback_page(ANA)) == (score != "80")


@pytest.mark.parametrize(
    "written",
    [
        ON_TIME,
        "Monday, November 2, 2026, 11:58\N{NARROW NO-BREAK SPACE}PM",
        "luni, 2 noiembrie 2026, 23:58",
        "Luni, 2 noiembrie 2026, 11:58 PM",
        "Montag, 2. November 2026, 23:58",
        "lundi 2 novembre 2026, 23:58",
        "lunes, 2 de noviembre de 2026, 23:58",
        "segunda-feira, 2 nov. 2026, 23:58",
        "poniedziałek, 2 listopada 2026, 23:58",
        "понедельник, 2 ноября 2026, 23:58",
        "maanantai 2. marraskuuta 2026, 23.58",
        "2026. november 2., hétfő, 23:58",
        "2026年11月2日 星期一 23:58",
        "2026-11-02 23:58",
    ],
)
def test_a_time_in_any_language(written):
    assert read_time(written) == datetime(2026, 11, 2, 23, 58)


@pytest.mark.parametrize(
    "written",
    [
        "yesterday",
        "02/11/2026 23:58",
        "2 November 2026",
        "2 November, 23:58",
        "31 November 2026, 23:58",
        "2 Smarch 2026, 23:58",
        "2 November 2026, 25:58",
        "2026-11-02",
        "46328.99",
    ],
)
def test_a_time_that_is_unclear(written):
    assert read_time(written) is None


@pytest.mark.parametrize(("time", "error"), [("soon", 'cannot read the time "soon"'), ("-", "but no time")])
def test_no_time_is_never_on_time(time, error):
    write_suite(LATE)
    handed_in(time)
    printed = grade(code=2)
    assert "worksheet.csv:2: error: " in printed
    assert error in printed


def test_a_deadline_needs_times_and_a_zone():
    write_suite(LATE)
    assert "the times of a roster are needed" in grade(roster=None, code=2)
    write_worksheet((7002, "Ion Dan", ON_TIME))
    grade()
    assert (column("score")[ANA], column("status")[ANA]) == ("", "not-graded")
    write_suite(LATE.replace("Bucharest", "Bucarest"))
    assert 'did you mean "Europe/Bucharest"' in grade(code=2)


def test_a_run_says_what_changed_and_keeps_what_was():
    assert " from " not in grade()
    adjust(["7002", "5", "design"])
    printed = grade()
    assert f"{ION}: from 60 to 65: adjusted, +5: design" in printed
    assert "0 graded" in printed
    assert ANA not in printed
    write_download({"Ana Știr_7001": RIGHT, "Ion Dan_7002": RIGHT})
    assert (
        f"{ION}: from 65 to 85: the submission has changed, but not its time on the roster; now passes b"
        in grade()
    )
    write("suite/ref/ref_a.json", ["other"])
    assert f"{ANA}: from 80 to 20: the suite has changed; now fails a" in grade()
    assert " from " not in grade()
    history = [
        (row["after"], row["failed tests"]) for row in rows_of("out/history.csv") if row["submission"] == ION
    ]
    assert history == [("60", "b"), ("65", "b"), ("85", ""), ("25", "a")]


def test_a_kept_submission_follows_a_corrected_time_but_not_a_later_one():
    write_suite(LATE)
    handed_in("2026-11-03 10:00")
    grade()
    write_download({"Ion Dan_7002": WRONG})
    handed_in("2026-11-09 10:00")
    assert f"{ANA} keeps the marks of what was handed in at" in grade()
    assert column("score")[ANA] == "70"
    handed_in(ON_TIME)
    grade()
    assert column("score")[ANA] == "80"


def test_what_was_typed_in_moodle():
    adjust(["7003", "final 8", "oral"])
    grade()
    rows = rows_of("out/upload/worksheet.csv")
    rows[0] |= {"Grade": "77.00", "Feedback comments": "Nice design"}
    write_rows("worksheet.csv", [rows[0].keys(), *(row.values() for row in rows)])
    adjust(["7002", "1", ""])
    printed = grade()
    assert f"{ANA} has the grade 77 in Moodle, which the upload replaces" in printed
    assert f"{OTHER_ION} has the grade 10 in Moodle, but no score now" in printed
    assert f"{ION} has" not in printed
    os.replace("out/upload/worksheet.csv", "worksheet.csv")
    grade()
    assert (
        rows_of("out/upload/worksheet.csv")[0]["Feedback comments"]
        == "Score 80 of 80: tests 80 | Nice design"
    )
