"""The suites and the grades folder of release e9e179a open, and go on."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from gamebatch.tools.grading.records import Records
from tests.release.comparing import NEW_PROMPTS, assert_keeps
from tests.stored.observing import load, write_files

SUITES, GRADES = load("suites", "e9e179a"), load("grades", "e9e179a")


@pytest.mark.parametrize("name", SUITES)
def test_a_suite_passes_after_its_upgrade_step(run, name):
    stored = SUITES[name]
    write_files(stored["files"])
    words = ("check", name, "--json", *stored["flags"])
    settings = Path(name, "gamebatch.toml")
    own = stored["files"].get(settings.as_posix(), "")
    own = (NEW_PROMPTS if any('"prompt"' in text for text in stored["files"].values()) else "") + own
    write_files({str(settings): own})
    for case in json.loads(run(*words)[1])["cases"]:
        assert case["status"] == "passed" or "scenarioVersion = 1" in case["details"][-1]
    write_files({str(settings): "scenarioVersion = 1\n" + own})
    assert_keeps(stored["report"], json.loads(run(*words)[1]))


def test_a_grades_folder_keeps_every_mark_and_takes_a_late_one(run):
    write_files(GRADES["inputs"] | GRADES["grades"])
    before = json.loads(Path("grades/grades.json").read_bytes())["submissions"]
    shutil.copytree("class/Ana", "late/Zoe")
    assert run("grade", "suite", "late", "--engine", f'"{sys.executable}" main.py', "--out", "grades")[0] == 0
    after = {
        each["submission"]: each
        for each in json.loads(Path("grades/grades.json").read_bytes())["submissions"]
    }
    assert after.pop("Zoe")["score"] == 5
    assert_keeps(before, list(after.values()))
    assert all(Path(name).exists() for name in GRADES["grades"])


def test_a_grades_folder_takes_adjustments_and_remembers_its_scores(run):
    write_files(GRADES["inputs"] | GRADES["grades"])
    write_files({"grades/adjustments.csv": "submission,points,reason\nBogdan,1,design\n"})
    printed = run("grade", "suite", "class", "--engine", f'"{sys.executable}" main.py', "--out", "grades")[1]
    assert "Bogdan: from 2 to 3: " in printed


def test_the_two_rows_of_a_moodle_student_become_one(run):
    write_files(GRADES["inputs"] | GRADES["grades"])
    records = Records("grades")
    records.rename("Bogdan", "Bogdan_7_assignsubmission_file")
    records.rename("Ștefan", "Bogdan_7_assignsubmission_onlinetext")
    shutil.copytree("class/Ana", "download/Bogdan_7_assignsubmission_file")
    words = ("grade", "suite", "download", "--engine", f'"{sys.executable}" main.py', "--out", "grades")
    assert "Bogdan (7): from 2 to 5: " in run(*words)[1]
    assert sorted(records.earlier()) == ["Ana", "Bogdan (7)"]
