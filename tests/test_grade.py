"""Grading a class whose task is to print its input, and one that plays GwentStone."""

import csv
import os
import shutil
import signal
import stat
import subprocess
import sys
import time
import zipfile
from functools import partial
from pathlib import Path

import pytest

from gamebatch.tools.grading.archives import unpack
from gamebatch.tools.grading.records import Records
from tests.faulty_engines import source_with
from tests.support import ROOT, family_once_it_runs, has_ended, plain_scenario, position, read, require, write

PYTHON = f'"{sys.executable}" -S'
ECHO = "import sys\ntext = open(sys.argv[1]).read()\n"
RIGHT = ECHO + "print(text)\n"
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs links and signals")


def but_on_b(statement):
    return f"{ECHO}if 'b' in text:\n    {statement}\nprint(text)\n"


def zipped(path, files):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)


def gradebook():
    with open("out/grades.csv", encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    return {row["submission"]: (float(row["score"]) if row["score"] else None, row["status"]) for row in rows}


def feedback(name):
    files = [path for path in Path("out/feedback", name).rglob("*") if path.is_file()]
    assert files
    return "".join(path.read_text("utf-8") for path in files)


def statuses(name):
    return [mark.status for mark in Records("out").require(name).grade.marks]


@pytest.fixture
def grade(cli):
    """The tests a, b and c are worth 1, 2 and 4."""
    for name in "abc":
        write(f"suite/input/{name}.json", [name])
        write(f"suite/ref/ref_{name}.json", [name])
    write("suite/gamebatch.toml", 'rules = "none"\n[points]\n"b*" = 2\n"c*" = 4\n')

    def run(*flags, engine=f"{PYTHON} main.py {{input}}", out="out", jobs=1, code=0):
        result = cli("grade", "suite", "class", "--out", out, "--engine", engine, "--jobs", jobs, *flags)
        assert result.exit_code == code, result.output
        return result.output

    return run


def test_each_scores_what_it_earned(grade):
    write("class/Ștefan/main.py", RIGHT)
    write("class/wrong/main.py", but_on_b("text = '[]'"))
    write("class/crashes/main.py", but_on_b("raise KeyError('lost')"))
    write("class/floods/main.py", but_on_b("while True: print('x' * 99999)"))
    write("class/broken.zip", "not a zip")
    write("class/late.rar", "")
    assert "late.rar is of a kind that you must unpack yourself" in grade(jobs=2)
    fives = {"wrong": (5, "ok"), "crashes": (5, "crash"), "floods": (5, "endless-output")}
    assert gradebook() == {
        "Ștefan": (7, "ok"),
        "broken": (0, "bad-zip"),
        "late": (None, "not-graded"),
        **fives,
    }
    assert statuses("floods") == ["passed", "endless-output", "passed"]
    assert "KeyError" in feedback("crashes")
    assert "Ștefan" not in feedback("crashes")


def test_the_forms_of_a_submission(grade):
    write("class/ana/project/main.py", but_on_b("sys.exit(1)"))
    zipped("class/ana.zip", {"tema/main.py": RIGHT, "__MACOSX/tema/._main.py": "", ".DS_Store": ""})
    zipped("class/windows.ZIP", {"tema\\main.py": RIGHT})
    zipped("class/moodle/sent.zip", {"main.py": RIGHT})
    write("class/moodle/onlinetext.html", "")
    zipped("class/papers.zip", {"tema/main.py": RIGHT, "README": "", "report.pdf": ""})
    assert "graded as ana.zip" in grade()
    right = dict.fromkeys(["ana.zip", "windows", "moodle", "papers"], (7, "ok"))
    assert gradebook() == {"ana": (5, "crash"), **right}


def test_a_folder_that_the_command_names_is_no_wrapper(grade):
    write("class/ana/tema/src/main.py", RIGHT)
    grade(engine=f"{PYTHON} src/main.py {{input}}")
    assert gradebook() == {"ana": (7, "ok")}


def test_utf8_names_that_a_zip_does_not_mark(tmp_path):
    zipped(path := tmp_path / "a.zip", {"XXir.txt": ""})
    path.write_bytes(path.read_bytes().replace(b"XXir", "șir".encode()))
    unpack(str(path), str(tmp_path / "copy"), 100)
    assert os.listdir(tmp_path / "copy") == ["șir.txt"]


def test_zips_that_escape_or_are_too_large(grade, tmp_path):
    escapes = {"up": "../x", "back": "a\\..\\..\\x", "root": str(tmp_path / "x"), "drive": "C:x"}
    for name, path in escapes.items():
        zipped(f"class/{name}.zip", {"main.py": RIGHT, path: ""})
    zipped("class/large.zip", {"main.py": RIGHT, "pad": "0" * (1025 - len(RIGHT))})
    zipped("class/fits.zip", {"main.py": RIGHT, "pad": "0" * (1024 - len(RIGHT))})
    grade("--max-unpacked", "1K")
    assert gradebook() == {"fits": (7, "ok"), **dict.fromkeys([*escapes, "large"], (0, "bad-zip"))}
    assert not (tmp_path / "x").exists()


@posix_only
def test_links_are_not_followed_out(grade):
    right = write("right.py", RIGHT)
    write("class/inside/real.py", RIGHT)
    os.symlink(os.path.abspath("class/inside/real.py"), "class/inside/main.py")
    os.mkdir("class/outside")
    os.symlink(os.path.abspath(right), "class/outside/main.py")
    link = zipfile.ZipInfo("main.py")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    zipped("class/packed.zip", {link: os.path.abspath(right)})
    grade()
    for name in ("outside", "packed"):
        assert "left out, as links or special files: main.py" in feedback(name)
    assert gradebook() == {"inside": (7, "ok"), "outside": (0, "crash"), "packed": (0, "crash")}


def test_a_build_runs_in_a_copy(grade):
    write("class/good/make.py", f"open('main.py', 'w').write({RIGHT!r})")
    write("class/bad/make.py", "raise SystemExit('no semicolon')")
    grade("--build", f"{PYTHON} make.py")
    assert gradebook() == {"good": (7, "ok"), "bad": (0, "build-failed")}
    assert "no semicolon" in feedback("bad")
    assert os.listdir("class/good") == ["make.py"]


def test_a_build_that_hangs_and_a_program_that_is_missing(grade):
    write("class/ana/make.py", "import time; time.sleep(60)")
    assert "build timed out" in grade("--build", f"{PYTHON} make.py", "--build-timeout", "0.1")
    grade(engine="./game")
    assert gradebook() == {"ana": (0, "cannot-start")}
    assert "cannot find the program" in grade(engine="no-such-program", code=2)


def test_time_outs_in_a_row_skip_the_rest(grade):
    write("class/ana/main.py", "import time; time.sleep(60)")
    grade("--timeout", "0.1", "--max-timeouts", "2")
    assert gradebook() == {"ana": (0, "timed-out")}
    assert statuses("ana") == ["timeout", "timeout", "skipped"]


def test_a_rerun_grades_only_what_changed(grade):
    for name in ("ana", "bob", "eva"):
        write(f"class/{name}/main.py", RIGHT)
    assert "3 graded, 0 unchanged" in grade()
    write("class/bob/main.py", but_on_b("sys.exit(1)"))
    shutil.rmtree("class/eva")
    assert "1 graded, 1 unchanged" in grade("--remove", "eva")
    assert sorted(os.listdir("out/feedback")) == ["ana", "bob"]
    write("suite/gamebatch.toml", 'rules = "none"\n[points]\n"*" = 111\n')
    assert "0 graded" in grade()
    assert gradebook() == {"ana": (333, "ok"), "bob": (222, "crash")}
    assert "222" in feedback("bob")
    assert "2 graded" in grade("--timeout", "20")
    write("suite/ref/ref_a.json", [])
    grade("--timeout", "20")
    assert gradebook() == {"ana": (222, "ok"), "bob": (111, "crash")}


def test_a_rerun_runs_only_the_tests_that_changed(grade, tmp_path):
    log = tmp_path / "log"
    grade = partial(grade, "--no-sandbox")
    write("class/ana/main.py", f"{RIGHT}open({str(log)!r}, 'a').write(''.join(filter(str.isalpha, text)))")
    grade()
    write("suite/ref/ref_b.json", [])
    write("suite/input/d.json", ["d"])
    write("suite/ref/ref_d.json", ["d"])
    os.remove("suite/input/a.json")
    os.remove("suite/ref/ref_a.json")
    grade()
    assert log.read_text() == "abc" + "bd"
    assert gradebook() == {"ana": (4 + 1, "ok")}
    grade(engine=f"{PYTHON} ./main.py {{input}}")
    assert log.read_text() == "abc" + "bd" + "bcd"


def test_a_skipped_test_is_run_once_the_time_outs_are_gone(grade):
    write("class/ana/main.py", but_on_b("import time; time.sleep(60)"))
    grade("--timeout", "1", "--max-timeouts", "1")
    assert statuses("ana") == ["passed", "timeout", "skipped"]
    write("suite/input/b.json", [])
    write("suite/ref/ref_b.json", [])
    grade("--timeout", "1", "--max-timeouts", "1")
    assert gradebook() == {"ana": (7, "ok")}


def test_how_a_hidden_test_failed_is_for_the_teacher_alone(grade):
    write("suite/gamebatch.toml", 'hidden = ["b"]')
    write("class/ana/main.py", but_on_b("sys.exit(1)"))
    assert "crashed in 1 test" in grade("--rules", "none")
    assert gradebook() == {"ana": (2, "crash")}
    assert "crash" not in feedback("ana")


def test_the_same_crash_is_one_fault_of_the_class(grade):
    for name in ("ana", "bob"):
        write(f"class/{name}/main.py", but_on_b("raise KeyError('lost')"))
    grade()
    [fault] = {Records("out").require(name).grade.marks[1].fault for name in ("ana", "bob")}
    assert "KeyError" in fault


def test_odd_outputs_cost_only_their_test(grade):
    odd = {"deep": "'[' * 5000 + ']' * 5000", "nested": "'[' * 900 + ']' * 900", "huge": "'[1e999]'"}
    for name, text in {**odd, "surrogate": ascii(r'["\ud800"]'), "nothing": "''"}.items():
        write(f"class/{name}/main.py", but_on_b(f"text = {text}"))
    grade()
    assert [score for score, _ in gradebook().values()] == [5] * 5


def test_java_projects(grade, cli, monkeypatch, tmp_path):
    require(shutil.which("javac"), "no JDK is installed")
    monkeypatch.setenv("GAMEBATCH_CACHE", str(tmp_path / "cache"))
    source = """package main; import java.nio.file.*;
    public class Main { public static void action(String name, String out) throws Exception {
        Files.write(Paths.get(out), Files.readAllBytes(Paths.get("input", name)));
    } }"""
    zipped("class/ana.zip", {"tema/src/main/Main.java": source, "tema/input/a.json": "[]"})
    write("class/bob/src/main/Main.java", source.replace(")));", ")))"))
    assert cli("grade", "suite", "class", "--out", "out", "--java").exit_code == 0
    assert gradebook() == {"ana": (7, "ok"), "bob": (0, "build-failed")}
    assert "Main.java:3" in feedback("bob")


@posix_only
@pytest.mark.parametrize("jobs", ["-j1", "-j2"])
def test_a_kill_leaves_no_engine_and_the_next_run_resumes(grade, tmp_path, jobs):
    write("class/ana/main.py", RIGHT)
    write("class/bob/main.py", "import subprocess\nsubprocess.run(['sleep', '61'])")
    words = ["grade", "suite", "class", "--out", "out", jobs, "--engine", f"{PYTHON} main.py {{input}}"]
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    command = [sys.executable, "-m", "gamebatch", *words]
    with subprocess.Popen(command, env=environment, start_new_session=True) as runner:
        family = family_once_it_runs(runner, "61")
        while runner.poll() is None and not Records("out").load("ana"):
            time.sleep(0.05)
        os.killpg(runner.pid, signal.SIGKILL)
    assert all(has_ended(process.pid) for process in family)
    write("class/bob/main.py", RIGHT)
    assert "1 graded, 1 unchanged" in grade()


def test_a_broken_suite_is_one_error(grade):
    write("class/ana/main.py", RIGHT)
    os.remove("suite/ref/ref_a.json")
    write("suite/input/b.json", "{")
    assert "nobody was graded, since the suite has 2 problems" in grade(code=2)
    assert not os.path.exists("out")


@pytest.mark.parametrize("out", ["suite/out", "class/out", "class", ".", "mine", "mine/grades.csv"])
def test_out_is_apart_and_ours(grade, out):
    write("class/ana/main.py", RIGHT)
    write("mine/grades.csv", "kept")
    before = sorted(Path().rglob("*"))
    grade(out=out, code=2)
    assert sorted(Path().rglob("*")) == before
    assert Path("mine/grades.csv").read_text() == "kept"


def test_a_submission_is_shown_no_answers(grade, tmp_path):
    shutil.rmtree("suite")
    asked = {"command": "getPlayerTurn", "expect": {"output": 1}}
    write("suite/input/plain.json", plain_scenario("getPlayerTurn"))
    write("suite/ref/ref_plain.json", [{"command": "getPlayerTurn", "output": 1}])
    write("suite/input/expects.json", {**plain_scenario(asked), "reference": False})
    write("suite/input/setup.json", {**position(asked), "reference": False})
    seen = tmp_path / "seen"
    write("class/ana/main.py", f"{ECHO}print(sys.argv[1], text, file=open({str(seen)!r}, 'a'))")
    grade("--no-sandbox")
    assert seen.read_text().count('"getPlayerTurn"') >= 3
    assert '"expect"' not in seen.read_text()
    assert str(tmp_path / "suite") not in seen.read_text()


def test_examples_come_only_from_tests_that_are_shown(grade, cli):
    shutil.rmtree("suite")
    for name, actions in {"secret": [], "shown": ["getPlayerTurn"] * 3}.items():
        write(f"suite/input/{name}.json", plain_scenario(*actions, "getTotalGamesPlayed"))
    cli("check", "suite", "--update")
    write("suite/gamebatch.toml", 'hidden = ["secret"]')
    write("class/ana/right.py", source_with())
    fault = "assert 'getTotalGamesPlayed' not in text"
    write("class/ana/main.py", f"{ECHO}{fault}\nimport runpy\nrunpy.run_path('right.py', None, '__main__')")
    grade("--shrink", engine=f"{PYTHON} main.py {{input}} {{output}}")
    [fault] = Records("out").require("ana").grade.faults
    [game] = read(write("example.json", fault.lesson.example))["games"]
    assert game["actions"] == [{"command": "getTotalGamesPlayed"}]
