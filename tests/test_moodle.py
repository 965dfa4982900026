"""From Moodle's download and a roster to the files that are uploaded."""

import os
import zipfile
from pathlib import Path

import openpyxl
import pytest

from tests.moodle import (
    HEADER,
    ON_TIME,
    RIGHT,
    WRONG,
    column,
    grade,
    rows_of,
    write_download,
    write_rows,
    write_suite,
    write_worksheet,
    zip_of,
)
from tests.support import write

ANA, STEFAN = "Ana Pop_7001_assignsubmission", "Ștefan Rusu_7002_assignsubmission"
LAYOUTS = {
    "new": {
        f"{ANA}_file/tema.zip": zip_of({"tema/main.py": RIGHT}),
        f"{ANA}_onlinetext/onlinetext.html": "<p>hello</p>",
        f"{STEFAN}_file/main.py": WRONG,
    },
    "old": {
        f"{ANA}_file_/tema.zip": zip_of({"main.py": RIGHT}),
        f"{ANA}_onlinetext_/onlinetext.html": "<p>hello</p>",
        f"{STEFAN}_file_/main.py": WRONG,
    },
    "flat": {
        f"{ANA}_file_tema.zip": zip_of({"main.py": RIGHT}),
        f"{ANA}_onlinetext_onlinetext.html": "<p>hello</p>",
        f"{STEFAN}_file_main.py": "import helper",
        f"{STEFAN}_file_helper.py": WRONG,
    },
}
LAYOUTS["packed again"] = {f"download/{name}": content for name, content in LAYOUTS["new"].items()}


@pytest.fixture(autouse=True)
def _suite(_in_an_empty_folder):
    write_suite()


def uploaded():
    return {row["Identifier"].split()[1]: row["Grade"] for row in rows_of("out/upload/worksheet.csv")}


def feedback_folders():
    with zipfile.ZipFile("out/upload/feedback.zip") as archive:
        return sorted(name.removesuffix("/index.html") for name in archive.namelist() if "index.html" in name)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_one_student_is_one_row(layout):
    Path("download.zip").write_bytes(zip_of(LAYOUTS[layout]))
    write_worksheet((7001, "Ana Pop", ON_TIME), (7002, "Ștefan Rusu", ON_TIME), (7003, "Ion Dan", "-"))
    assert "2 graded, 0 unchanged; 1 handed in nothing" in grade()
    assert column("score") == {"Ana Pop (7001)": "80", "Ion Dan (7003)": "", "Ștefan Rusu (7002)": "60"}
    assert column("status")["Ion Dan (7003)"] == "missing"
    assert uploaded() == {"7001": "100.00", "7002": "75.00", "7003": ""}
    end = "_" * (layout in ("old", "flat"))
    assert feedback_folders() == [f"{ANA}_file{end}", f"{STEFAN}_file{end}"]
    assert "0 graded, 2 unchanged" in grade()


def test_namesakes_are_told_apart_by_their_numbers():
    write_download({"Ana Pop_7002": RIGHT, "Ana Pop_7001": WRONG})
    write_worksheet((7001, "Ana Pop", ON_TIME), (7002, "Ana Pop", ON_TIME), maximum="10.00")
    grade()
    assert uploaded() == {"7001": "7.50", "7002": "10.00"}


def test_whoever_is_not_graded_is_in_no_upload():
    files = {
        f"{ANA}_onlinetext/onlinetext.html": "a link",
        "Ion Dan_7009_assignsubmission_file/main.py": RIGHT,
    }
    Path("download.zip").write_bytes(zip_of(files | {f"{STEFAN}_file/main.py": RIGHT}))
    write_worksheet((7001, "Ana Pop", ON_TIME), (7002, "Ștefan Rusu", ON_TIME), (7003, "Ion Dan", "-"))
    printed = grade()
    assert "Ion Dan (7009) fits nobody on the roster" in printed
    assert "only online text" in printed
    assert uploaded() == {"7001": "", "7002": "100.00", "7003": ""}
    assert feedback_folders() == [f"{STEFAN}_file"]


def test_a_worksheet_in_another_language_changes_only_in_grades_and_comments():
    header = ["ID", "Vollständiger Name", "E-Mail-Adresse", "Status", "Gruppe", "Bewertung", "Bestwertung"]
    header += [
        "Änderbar",
        "Zuletzt geändert (Abgabe)",
        "Texteingabe",
        "Zuletzt geändert (Bewertung)",
        "Kommentar",
    ]
    time = "Montag, 2. November 2026, 23:58"
    ana = ["Teilnehmer/in7001", "Ana Pop", "a@example.org", "Abgegeben", "321", "", "30,00", "Ja", time]
    ana += ['<p>one;\r\n"two"</p>', "-", ""]
    ion = ["Teilnehmer/in7003", "Ion Dan", "i@example.org", "Nichts", "321", "4,00", "30,00", "Ja", "-"]
    ion += ["", time, "oral"]
    write_rows("worksheet.csv", [header, ana, ion], delimiter=";")
    write_download({"Ana Pop_7001": WRONG})
    write_rows("out/adjustments.csv", [["submission", "points", "reason"], ["7001", "1", "uses List<Card>"]])
    grade()
    # 61 of 80 is 22.875 of 30.
    ana[5], ana[-1] = "22,88", "Score 61 of 80: tests 60, adjustments 1. uses List&lt;Card&gt;"
    write_rows("wanted.csv", [header, ana, ion], delimiter=";")
    assert Path("out/upload/worksheet.csv").read_bytes() == Path("wanted.csv").read_bytes()


def test_a_plain_roster_finds_folders_by_id_or_whole_name():
    for folder in ("hw-apop", "hw-ștefan  rusu", "hw-Ion Dan", "hw-Ana"):
        write(f"class/{folder}/main.py", RIGHT)
    students = [["apop", "Ana Pop"], ["srusu", "Ștefan Rusu"], ["id1", "Ion Dan"], ["id2", "Ion Dan"]]
    write_rows("roster.csv", [["ID", "Name"], *students])
    printed = grade(submissions="class", roster="roster.csv")
    assert "hw-Ana fits nobody" in printed
    assert "hw-Ion Dan fits several students" in printed
    assert column("id") == {
        "hw-Ana": "",
        "hw-apop": "apop",
        "hw-Ion Dan": "",
        "hw-ștefan  rusu": "srusu",
        "Ion Dan (id1)": "id1",
        "Ion Dan (id2)": "id2",
    }
    assert not os.path.exists("out/upload")


def test_a_late_submission_takes_the_place_of_the_empty_row():
    write("class/apop/main.py", RIGHT)
    write_rows("roster.csv", [["id", "name"], ["apop", "Ana Pop"], ["idan", "Ion Dan"]])
    grade(submissions="class", roster="roster.csv")
    write("late/idan/main.py", WRONG)
    assert "idan: from no score to 60" in grade(submissions="late", roster="roster.csv")
    assert column("score") == {"apop": "80", "idan": "60"}


@pytest.mark.parametrize(
    ("rows", "error"),
    [
        ([["student", "mail"], ["Ana", "a"]], "worksheet.csv:1: error: expected Moodle's grading worksheet"),
        ([["id", "name"], ["1", "Ana"], ["1", "Ion"]], 'worksheet.csv:3: error: the id "1" is on line 2 too'),
        ([["id", "name"], ["", "Ana"]], "worksheet.csv:2: error: this student has no id"),
        ([["id", "name"], ["1", "Pop", "Ana"]], "worksheet.csv:2: error: this row has 3 cells"),
        ([HEADER], "the roster has no students"),
    ],
)
def test_a_bad_roster_stops_everything(rows, error):
    write_download({"Ana Pop_7001": RIGHT})
    write_rows("worksheet.csv", rows)
    assert error in grade(code=2)
    assert not os.path.exists("out")


def test_a_download_that_is_cut_short():
    write_download({"Ana Pop_7001": RIGHT})
    Path("download.zip").write_bytes(Path("download.zip").read_bytes()[:-30])
    assert "download.zip: error: the zip cannot be read: it is cut short" in grade(roster=None, code=2)


def test_the_workbook_has_numbers_as_numbers_and_names_as_text():
    write_download({"=1+1_007": WRONG})
    grade(roster=None)
    header, row = openpyxl.load_workbook("out/grades.xlsx").active.rows
    cells = {name.value: (cell.value, cell.data_type) for name, cell in zip(header, row, strict=True)}
    assert (cells["name"], cells["id"], cells["score"]) == (("=1+1", "s"), ("007", "s"), (60, "n"))


def test_projects_are_left_unpacked_for_another_tool():
    Path("download.zip").write_bytes(zip_of(LAYOUTS["new"]))
    grade("--unpacked", "plain", roster=None)
    found = {path.parent.name: path.read_text("utf-8") for path in Path("plain").glob("*/main.py")}
    assert found == {"Ana Pop (7001)": RIGHT, "Ștefan Rusu (7002)": WRONG}
    write("mine/notes.txt", "")
    assert "files that grade did not write" in grade("--unpacked", "mine", roster=None, code=2)


def test_the_same_number_under_another_name_is_another_person():
    write_download({"Ana Pop_7001": RIGHT})
    write_worksheet((7001, "Ion Dan", ON_TIME))
    assert "Ana Pop (7001) fits nobody" in grade()
    assert uploaded() == {"7001": ""}
    write_rows("roster.csv", [["id", "name"], ["7001", "Ion Dan"], ["5", "Ana Pop"]])
    grade(roster="roster.csv")
    assert column("id") == {"Ana Pop (7001)": "5", "Ion Dan (7001)": "7001"}


def test_a_blind_worksheet_and_one_with_due_dates():
    write_download({"Participant_7001": WRONG})
    ends = ["", "100.00", "Yes", ON_TIME, "-", ""]
    write_rows("worksheet.csv", [[HEADER[0], *HEADER[3:]], ["Participant 7001", "Submitted", *ends]])
    grade()
    assert (uploaded(), list(column("name").values())) == ({"7001": "75.00"}, ["Participant"])
    row = ["Participant 7001", "Participant", "", "Submitted", ON_TIME, *ends]
    write_rows("worksheet.csv", [[*HEADER[:4], "Due date", *HEADER[4:]], row])
    grade()
    assert uploaded() == {"7001": "75.00"}
