"""The gradebook, the class page and the feedback folders."""

import csv
import json
import re
from pathlib import Path

import pytest

from gamebatch.tools.conformance.java.calling import BY_ACTION
from gamebatch.tools.golden.results import Fault, Lesson
from gamebatch.tools.golden.suite import find_suite
from gamebatch.tools.grading.assignment import Assignment, Method
from gamebatch.tools.grading.class_page import write_class_page
from gamebatch.tools.grading.feedback import write_feedback
from gamebatch.tools.grading.gradebook import write_gradebook
from gamebatch.tools.grading.marks import Grade, Mark
from gamebatch.tools.grading.records import Records
from gamebatch.tools.grading.redaction import redacted
from tests.support import write

pytestmark = pytest.mark.usefixtures("cli")

TESTS = ["a", "b", "c"]
OUT = Records("out")


def student(name, *faults):
    """The tests are worth 0.1, 0.2 and 0.7. An empty fault is a pass."""
    marks = [
        Mark(test, 0, worth, False, "failed", (fault,), ("differs",)) if fault else Mark(test, worth, worth)
        for test, worth, fault in zip(TESTS, (0.1, 0.2, 0.7), faults, strict=True)
    ]
    return Grade(name, marks=tuple(marks))


def rows():
    with open("out/grades.csv", encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def everything_in(folder):
    files = [path for path in Path(folder).rglob("*") if path.is_file()]
    return "".join(path.as_posix() + path.read_text("utf-8") for path in files)


def test_a_grade_survives_json():
    grade = student("Ana", "", "x", "")._replace(cause=("why",))
    assert Grade.from_json(json.loads(json.dumps(grade.to_json()))) == grade


def test_the_gradebook():
    write_gradebook(OUT.own_files(), TESTS, lambda: iter([student('Țurcanu, "Ștefan"', "", "", "x")]))
    assert (
        Path("out/grades.csv").read_bytes().startswith(b"\xef\xbb\xbfsubmission,score,max,status,a,b,c\r\n")
    )
    assert rows()[1] == ['Țurcanu, "Ștefan"', "0.3", "1", "ok", "0.1", "0.2", "0"]
    book = json.loads(Path("out/grades.json").read_bytes())
    assert book["formatVersion"] == 1
    [row] = book["submissions"]
    assert (row["submission"], row["score"], row["max"]) == ('Țurcanu, "Ștefan"', 0.3, 1)
    assert [test["fault"] for test in row["tests"]] == [None, None, "x"]


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", " =1"])
def test_a_formula_stays_text(name):
    write_gradebook(OUT.own_files(), [name], lambda: iter([Grade(name)]))
    header, row = rows()
    assert header[4] == row[0] == f"'{name}"


def test_names_that_a_spreadsheet_would_misread():
    grades = [Grade("a;=1+1"), Grade("S\N{COMBINING COMMA BELOW}tefan")]
    write_gradebook(OUT.own_files(), ["score"], lambda: iter(grades))
    assert rows()[0] == ["submission", "score", "max", "status", "score (test)"]
    assert [row[0] for row in rows()[1:]] == ["a;=1+1", "\N{LATIN CAPITAL LETTER S WITH COMMA BELOW}tefan"]
    assert b'\n"a;=1+1",' in Path("out/grades.csv").read_bytes()


def test_an_empty_class():
    write_gradebook(OUT.own_files(), TESTS, lambda: iter([]))
    write_class_page(OUT.own_files(), TESTS, lambda: iter([]))
    assert json.loads(Path("out/grades.json").read_bytes())["submissions"] == []
    assert "0 submissions" in Path("out/index.html").read_text("utf-8")


def test_the_class_page_counts_students_and_not_failures():
    grades = [
        student("<b>Ana", "own", "own", "own"),
        student("Bo", "shared", "", ""),
        student("Cy", "", "", "shared"),
        student("Di", "", "", ""),
    ]
    write_class_page(OUT.own_files(), TESTS, lambda: iter(grades), lambda name: f"feedback/{name}/index.html")
    page = Path("out/index.html").read_text("utf-8")
    assert re.findall(
        r"<b>(\w+)</b> <small>(\d) students?, points of the tests that it fails: ([\d.]+)", page
    ) == [
        ("shared", "2", "0.8"),
        ("own", "1", "1"),
    ]
    # The scores are 0, 0.9, 0.3 and 1.
    assert "".join(re.findall(r"<div><b>(\d)</b>", page)) == "10010000011"
    assert "Mean 0.55, median 0.6" in page
    assert "<b>Ana" not in page
    assert 'href="feedback/%3Cb%3EAna/index.html"' in page


def test_feedback_shows_public_failures_and_nothing_of_hidden_ones(tmp_path):
    for name, content in (("a", "[1]"), ("b", '["SECRET"]'), ("c", "[3]")):
        write(f"my suite/input/{name}.json", content)
    suite = find_suite(str(tmp_path / "my suite"))
    assignment = Assignment(suite, [], None, Method(None, None, None, BY_ACTION, *[None] * 5), None, "")
    fault = Fault("mismatch", text="placeCard", lesson=Lesson("", "", {}, [], "", "", "", "", "[0]", "[1]"))
    details = (f"{suite.cases[0].input}:1: <script>", f'File "{tmp_path / "copy" / "main.py"}", line 3')
    public = Mark("a", 0, 2, False, "failed", ("placeCard",), details)
    hidden = Mark("b", 0, 3, True, "crash", ("SECRET",), ("SECRET",))
    write_feedback(
        OUT.own_files("Ana"), Grade("Ana", "ok", (), (public, hidden, Mark("c", 1, 1)), (fault,)), assignment
    )
    text = everything_in("out/feedback/Ana")
    for unwanted in ("SECRET", "crash", "<script>", "my suite", tmp_path.name):
        assert unwanted not in text
    assert "<b>1</b> of 6 points" in text
    assert "input/a.json:1: &lt;script&gt;" in text
    assert "main.py" in text
    assert [path.name for path in Path("out/feedback/Ana/input").iterdir()] == ["a.json"]
    assert Path("out/feedback/Ana/examples/fault-1/input/example.json").read_text() == "[0]"

    write_feedback(
        OUT.own_files("Ana"), Grade("Ana", marks=(public._replace(hidden=True),), faults=(fault,)), assignment
    )
    assert [path.name for path in Path("out/feedback/Ana").iterdir()] == ["index.html"]


def test_text_that_is_no_path_of_this_machine_is_kept():
    lines = ('expected "/api/users/1", got "a/b/c"', "at java.base/java.util.List.get", "https://a.org/b/c")
    assert redacted(lines) == lines
    assert redacted([r"C:\Users\teacher\Main.java:3"]) == (".../Main.java:3",)
