"""Moodle's files, and a suite whose task is to print its input."""

import csv
import io
import sys
import zipfile
from pathlib import Path

from tests.support import invoke, write

ENGINE = f'"{sys.executable}" -S main.py {{input}}'
RIGHT = "import sys\nprint(open(sys.argv[1]).read())\n"
# It fails the test b.
WRONG = "import sys\nprint(open(sys.argv[1]).read().replace('b', 'x'))\n"
ON_TIME = "Monday, 2 November 2026, 11:58 PM"
HEADER = [
    "Identifier",
    "Full name",
    "Email address",
    "Status",
    "Grade",
    "Maximum Grade",
    "Grade can be changed",
    "Last modified (submission)",
    "Last modified (grade)",
    "Feedback comments",
]


CHECKSTYLE = "style=checkstyle -c /usr/share/checkstyle/sun_checks.xml"
# The 20 points that the course gives for other things than tests.
COURSE_CHECKS = """
[checks.style]
points = 10
maxErrors = 30
[checks.readme]
points = 5
files = ["README", "README.md", "README.txt"]
[checks.git]
points = 5
files = ["git_log.txt"]
"""


def write_suite(settings=""):
    """The tests a and b are worth 60 and 20."""
    for name in "ab":
        write(f"suite/input/{name}.json", [name])
        write(f"suite/ref/ref_{name}.json", [name])
    write("suite/gamebatch.toml", f'rules = "none"\n{settings}\n[points]\na = 60\nb = 20\n')


def zip_of(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def write_download(programs):
    """`programs` has each student's main.py by "NAME_ID"."""
    files = {f"{who}_assignsubmission_file/tema.zip": zip_of({"main.py": programs[who]}) for who in programs}
    Path("download.zip").write_bytes(zip_of(files))


def write_rows(path, rows, encoding="utf-8-sig", **dialect):
    Path(path).parent.mkdir(exist_ok=True)
    with open(path, "w", encoding=encoding, newline="") as file:
        csv.writer(file, **dialect).writerows(rows)


def write_worksheet(*students, maximum="100.00"):
    """Each student is a number, a name and a time."""
    rows = [
        [f"Participant {number}", name, f"{number}@example.org", "", "", maximum, "Yes", time, "-", ""]
        for number, name, time in students
    ]
    write_rows("worksheet.csv", [HEADER, *rows])


def rows_of(path, **dialect):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, **dialect))


def column(name):
    return {row["submission"]: row[name] for row in rows_of("out/grades.csv")}


def grade(*flags, submissions="download.zip", roster="worksheet.csv", code=0):
    listed = ("--roster", roster) if roster else ()
    result = invoke("grade", "suite", submissions, "--out", "out", "--engine", ENGINE, *listed, *flags)
    assert result.exit_code == code, result.output
    return result.output


def feedback_page(name):
    return Path("out/feedback", name, "index.html").read_text("utf-8")
