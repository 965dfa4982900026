"""The points for other things than tests, and projects that have only a main method."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest

from gamebatch.system.sandbox import mechanism
from tests.faulty_engines import source_with
from tests.moodle import CHECKSTYLE, COURSE_CHECKS, ENGINE, RIGHT, column, feedback_page, grade, write_suite
from tests.support import ROOT, require, write

OWN_CHECK = "[checks.own]\npoints = 6\n"


@pytest.fixture
def java(tmp_path, monkeypatch):
    require(shutil.which("javac") and shutil.which("checkstyle"), "needs a JDK and Debian's checkstyle")
    monkeypatch.setenv("GAMEBATCH_CACHE", str(tmp_path / "cache"))


def write_project(folder, errors=0, copy="args[0]"):
    """It copies a file to args[1]. In Sun's style, each line that ends in a space is one error."""
    spaces = "//. \n" * errors
    write(f"{folder}/src/main/package-info.java", "/** The project. */\npackage main;\n")
    write(
        f"{folder}/src/main/Main.java",
        f"""package main;
{spaces}
import java.nio.file.Files;
import java.nio.file.Path;

/** Copies. */
public final class Main {{
    private Main() {{ }}

    /**
     * Copies.
     * @param args the files
     * @throws Exception if it cannot
     */
    public static void main(final String[] args) throws Exception {{
        byte[] content = Files.readAllBytes(Path.of({copy}));
        Files.write(Path.of(args[1]), content);
    }}
}}
""",
    )


def test_the_hundred_points_of_the_course(cli, java):
    write_suite(COURSE_CHECKS)
    for name, errors in (("full", 30), ("untidy", 31), ("wraps", 256), ("broken", 0)):
        write_project(f"class/{name}", errors)
    write("class/broken/src/main/Main.java", "class {")
    for paper in ("full/README.md", "full/git_log.txt", "untidy/src/readme", "broken/git_log.txt"):
        write(f"class/{paper}", "text")
    flags = ("--java-args", "{input} {output}", "--check", CHECKSTYLE)
    assert cli("grade", "suite", "class", "--out", "out", "--java", *flags).exit_code == 0
    assert column("score") == {"full": "100", "untidy": "85", "wraps": "80", "broken": "5"}
    assert set(column("max").values()) == {"100"}
    assert "31 errors, where 30 are allowed" in feedback_page("untidy")

    own = cli("check", "suite", "--java", "class/untidy", *flags)
    assert own.exit_code == 1
    assert "score: 85/100" in own.output
    assert "there is no git_log.txt" in own.output
    assert cli("check", "suite", "--java", "class/full", *flags).exit_code == 0
    assert "--check" in cli("check", "suite", "--java", "class/full", *flags[:2]).output


def test_a_checkstyle_that_cannot_work_is_no_students_fault(java):
    write_suite(COURSE_CHECKS)
    write_project("class/ana")
    flags = ("--check", "style=checkstyle -c absent.xml")
    assert "style fails on any source" in grade(*flags, submissions="class", roster=None, code=2)
    assert "style needs its program" in grade(submissions="class", roster=None, code=2)


def test_the_settings_name_the_input_folder_and_the_time_limit(cli, java):
    write_suite('inputFolder = "in"\ntimeout = 3')
    for name in "ab":
        os.renames(f"suite/input/{name}.json", f"suite/in/{name}.json")
    write_project("older", copy='"in", args[0]')
    assert "score: 80/80" in cli("check", "suite", "--java", "older", "--java-args", "{name} {output}").output
    write("main.py", "import time\ntime.sleep(60)")
    assert "after 3 s" in cli("check", "suite", "-k", "a", "--engine", ENGINE).output


def own_check(script):
    return "--check", f'own="{sys.executable}" -S "{write("tools/own.py", script).resolve()}"'


def test_a_check_of_the_teachers_own():
    write_suite(OWN_CHECK)
    answers = {"all": "", "part": "print('points: 2.5')", "greedy": "print('points: 99')", "none": "1 / 0"}
    answers |= {"less": "print('Points: -1')", "unclear": "print('points: 2/5')"}
    for name, answer in answers.items():
        write(f"class/{name}/main.py", RIGHT)
        write(f"class/{name}/answer.txt", answer)
    flag = own_check("import os\nos.remove('main.py')\nexec(open('answer.txt').read())")
    grade(*flag, submissions="class", roster=None)
    assert column("score") == {
        "all": "86",
        "part": "82.5",
        "greedy": "86",
        "none": "80",
        "less": "80",
        "unclear": "",
    }
    assert "ZeroDivisionError" in feedback_page("none")
    assert "none: from 80 to 86" in grade(*own_check(""), submissions="class", roster=None)


def test_a_mistyped_script_does_not_fail_the_class_in_silence():
    write_suite(OWN_CHECK)
    write("class/ana/main.py", RIGHT)
    absent = ("--check", f'own="{sys.executable}" "{os.path.abspath("absent.py")}"')
    assert "there is no file" in grade(*absent, submissions="class", roster=None, code=2)
    relative = ("--check", f'own="{sys.executable}" absent.py')
    assert "nobody earns a point of own" in grade(*relative, submissions="class", roster=None)


def test_a_check_runs_in_the_sandbox():
    require(mechanism(), "this machine has no sandbox")
    write_suite(OWN_CHECK)
    write("class/ana/main.py", RIGHT)
    reference = os.path.abspath("suite/ref/ref_a.json")
    grade(*own_check(f"open({reference!r})"), submissions="class", roster=None)
    assert column("check own") == {"ana": "0"}
    assert "PermissionError" in feedback_page("ana")


def test_a_settings_file_runs_nothing(cli):
    write_suite(f'{OWN_CHECK}command = "make"')
    result = cli("check", "suite")
    assert result.exit_code == 2
    assert "on the command line, as --check" in result.output


def test_a_check_that_did_not_run_is_said(cli):
    write_suite(OWN_CHECK)
    write("main.py", RIGHT)
    [check] = json.loads(cli("check", "suite", "--engine", ENGINE, "--json").stdout)["checks"]
    assert (check["name"], check["score"], check["max"]) == ("own", None, 6)
    assert "--check" in check["details"][0]


def test_a_faults_example_has_the_suites_input_folder(cli):
    shutil.copytree(ROOT / "input", "suite/in")
    shutil.copytree(ROOT / "ref", "suite/ref")
    write("suite/gamebatch.toml", 'inputFolder = "in"')
    write("mine.py", source_with("order of mana and a full row"))
    engine = ("--engine", f'"{sys.executable}" "{os.path.abspath("mine.py")}" {{input}} {{output}}')
    cli("check", "suite", *engine, "--html", "pages")
    [example] = Path("pages").rglob("fault-1/in/example.json")
    assert "0 passed, 1 failed" in cli("check", example.parents[1], *engine).output


def test_a_main_that_prints_its_output(cli, java):
    write_suite()
    write_project("project")
    source = Path("project/src/main/Main.java")
    write(source, source.read_text().replace("Files.write(Path.of(args[1]), ", "System.out.write("))
    assert "score: 80/80" in cli("check", "suite", "--java", "project", "--java-args", "{input}").output
