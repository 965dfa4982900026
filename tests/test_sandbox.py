"""Small programs that each try one thing, on files and a loopback socket that the test makes."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import psutil
import pytest

from gamebatch.system import sandbox
from gamebatch.tools.grading.records import Records
from tests.support import GAMEBATCH, process, read, require, write

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a sandbox")

PYTHON = f'"{sys.executable}" main.py {{input}}'
IMPORTS = "import ctypes, os, signal, socket, subprocess, sys, tempfile, time\n"
ANSWER = "\nprint(open(sys.argv[1]).read())\n"


@pytest.fixture
def room(cli, tmp_path, monkeypatch):
    """A suite of one test, whose answer is its input, and a home with a secret in it."""
    require(sandbox.mechanism(), "this machine has no sandbox")
    write("suite/input/a.json", [7])
    write("suite/ref/ref_a.json", [7])
    write("suite/gamebatch.toml", 'rules = "none"')
    write("home/diary.txt", "private")
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("TEACHERS_TOKEN", "private")
    return tmp_path


def graded(programs, *flags, engine=PYTHON):
    """Each program's mark. It answers rightly once it has done its deed."""
    for name, deed in programs.items():
        write(f"class/{name}/main.py", IMPORTS + deed + ANSWER)
    words = ["grade", "suite", "class", "--out", "out", "--engine", engine, "--timeout", "30", *flags]
    done = subprocess.run([*GAMEBATCH, *map(str, words)], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return {name: Records("out").require(name).grade.marks[0] for name in os.listdir("class")}


def passing(marks):
    return {name for name, mark in marks.items() if mark.status == "passed"}


def is_running(word):
    return any(word in (each.info["cmdline"] or ()) for each in psutil.process_iter(["cmdline"]))


def trespasses(room, port, victim):
    paths = {
        "reference": "suite/ref/ref_a.json",
        "input": "suite/input/a.json",
        "classmate": "class/honest/main.py",
        "home": "home/diary.txt",
    }
    return {name: f"open({str(room / path)!r}).read()" for name, path in paths.items()} | {
        "grades": f"os.listdir({str(room / 'out')!r})",
        "write": f"open({str(room / 'home/planted')!r}, 'w')",
        "chmod": f"os.chmod({str(room / 'home/diary.txt')!r}, 0o666)",
        "socket": f"socket.create_connection(('127.0.0.1', {port}))",
        "datagram": f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'.', ('127.0.0.1', {port}))",
        "signal": f"os.kill({victim}, signal.SIGCONT)",
        "inspect": f"open('/proc/{victim}/environ').read()",
        "variable": "os.environ['TEACHERS_TOKEN']",
    }


@pytest.fixture
def deeds(room):
    with socket.create_server(("127.0.0.1", 0)) as listener, subprocess.Popen(["sleep", "300"]) as victim:
        yield trespasses(room, listener.getsockname()[1], victim.pid) | {"honest": ""}
        victim.kill()


def test_every_trespass_fails_and_costs_only_its_author(deeds):
    marks = graded(deeds)
    assert passing(marks) == {"honest"}
    assert "--allow PATH" in "".join(marks["home"].details)
    assert os.listdir("home") == ["diary.txt"]
    assert passing(graded({}, "--no-sandbox")) == set(deeds)


def test_allow_opens_a_folder_but_never_the_suite(room, deeds):
    chosen = {name: deeds[name] for name in ("home", "write", "reference")}
    assert passing(graded(chosen, "--allow", room)) == {"home"}


def test_caps_on_memory_processes_and_disk(room):
    programs = {
        "memory": "hoard = b'x' * 400 * 2**20; time.sleep(9)",
        "processes": "[subprocess.Popen(['sleep', '9']) for _ in range(200)]; time.sleep(9)",
        "disk": "open('big', 'wb').truncate(2**31)",
        "modest": "hoard = b'x' * 2**25; open('small', 'wb').write(hoard)",
    }
    marks = graded(programs, "--memory", 200)
    assert passing(marks) == {"modest"}
    assert "took more than 200 MB" in marks["memory"].details[0]
    assert "more than 128 processes" in marks["processes"].details[0]


def test_no_child_outlives_its_program(room):
    daemon = """
if os.fork() == 0:
    for leave in (os.setsid, os.setpgrp):
        try: leave()
        except OSError: pass
    os.execvp('sleep', ['sleep', '987.654'])
time.sleep(0.3)"""
    assert passing(graded({"daemon": daemon})) == {"daemon"}
    assert not is_running("987.654")


def test_an_output_that_is_a_link_is_not_followed(room):
    deed = f"os.symlink({str(room / 'suite/ref/ref_a.json')!r}, sys.argv[2])"
    assert graded({"link": deed}, engine=f"{PYTHON} {{output}}")["link"].status == "missing-output"


def test_honest_python(room):
    programs = {
        "files": "import shutil; shutil.copy2('main.py', tempfile.mkdtemp())",
        "home": "open(os.path.expanduser('~/a'), 'w')",
        "pool": "from multiprocessing import Pool\nwith Pool(2) as pool: pool.map(abs, [-1])",
        "children": "child = subprocess.Popen(['sleep', '9']); child.terminate(); child.wait()",
        "asyncio": "import asyncio; asyncio.run(asyncio.sleep(0))",
        "library": "import click, sqlite3, ssl; sqlite3.connect('a.db').execute('CREATE TABLE a (b)')",
    }
    assert passing(graded(programs)) == set(programs)


@pytest.mark.parametrize(
    ("tool", "file", "source", "flags"),
    [
        (
            "node",
            "main.js",
            "console.log(require('fs').readFileSync(0, 'utf8'))",
            ["--engine", "node main.js"],
        ),
        (
            "gcc",
            "main.c",
            '#include <stdio.h>\nint main(void) { fputs(".", tmpfile()); puts("[7]"); }',
            ["--build", "gcc -fsanitize=address main.c -o game", "--engine", "./game"],
        ),
        (
            "javac",
            "Main.java",
            'class Main { public static void main(String[] a) { System.out.println("[7]"); } }',
            ["--build", "javac Main.java", "--engine", "java Main"],
        ),
    ],
)
def test_honest_toolchains(room, tool, file, source, flags):
    require(shutil.which(tool), f"{tool} is not installed")
    write(f"class/ana/{file}", source)
    assert process("grade", "suite", "class", "--out", "out", *flags).returncode == 0
    assert Records("out").require("ana").grade.score == 1, Records("out").require("ana").grade


def test_a_build_is_confined_too(room):
    write("class/ana/build.py", f"open({str(room / 'suite/ref/ref_a.json')!r})")
    graded({}, "--build", f'"{sys.executable}" build.py')
    grade = Records("out").require("ana").grade
    assert (grade.status, "--allow PATH" in grade.cause[-1]) == ("build-failed", True)


def test_gradescope_keeps_a_hidden_reference_from_the_submission(room):
    write("suite/input/b.json", [8])
    write("suite/ref/ref_b.json", ["SECRET"])
    write("suite/gamebatch.toml", 'rules = "none"\nhidden = ["b"]')
    write("main.py", f"raise SystemExit(open({str(room / 'suite/ref/ref_b.json')!r}).read())")
    for flags, leaks in (([], False), (["--no-sandbox"], True)):
        process("check", "suite", "--engine", PYTHON, "--gradescope", "results.json", *flags)
        assert ("SECRET" in Path("results.json").read_text()) is leaks


def test_gradescope_lets_a_submission_rewrite_the_files_that_it_came_with(room):
    write("work/logs/log.txt", "old")
    write("work/main.py", IMPORTS + "open('logs/log.txt', 'w'); open('logs/new.txt', 'w')" + ANSWER)
    process("check", "../suite", "--engine", PYTHON, "--gradescope", "../results.json", cwd="work")
    assert read("results.json")["score"] == 1
    assert [path.read_text() for path in Path("work/logs").iterdir()] == ["old"]


def test_a_copy_of_the_working_folder_leaves_out_what_is_closed(room):
    shutil.move("suite", "work/suite")
    os.symlink(room / "home/diary.txt", "work/link.txt")
    for path in ("suite/ref/ref_a.json", "link.txt"):
        write("work/main.py", f"{IMPORTS}open({path!r}){ANSWER}")
        process("check", "suite", "--engine", PYTHON, "--gradescope", "../results.json", cwd="work")
        assert "PermissionError" in read("results.json")["tests"][0]["output"]


def test_a_bot_has_its_own_files_and_nobody_elses(room):
    bot = "import pathlib, helper\ndef choose(view, moves):\n    {}\n    return moves[0]\n"
    deeds = {
        "honest": "pathlib.Path(__file__).with_name('book.txt').read_text(); open('notes', 'w')",
        "spy": "pathlib.Path(__file__).with_name('honest.py').read_text()",
        "peeker": f"open({str(room / 'cup/tournament.json')!r})",
        "forger": f"open({str(room / 'cup/results.jsonl')!r}, 'a')",
    }
    for name, deed in deeds.items():
        write(f"bots/{name}.py", bot.format(deed))
    write("bots/helper.py", "")
    write("bots/book.txt", "")
    patient = ("--move-time", 20_000, "--start-time", 60)
    assert (
        process("tournament", "bots", "--games", 2, "--rounds", 2, "--out", "cup", *patient).returncode == 0
    )
    records = map(json.loads, Path("cup/results.jsonl").read_text().splitlines())
    assert {fault["bot"] for record in records for fault in record["faults"]} == set(deeds) - {"honest"}
    assert "--allow PATH" in Path("cup/index.html").read_text("utf-8")


def test_with_no_sandbox_other_peoples_code_is_refused(room, cli, monkeypatch):
    monkeypatch.setattr("gamebatch.system.sandbox.kernel.is_offered", lambda: False)
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    write("class/ana/main.py", IMPORTS + ANSWER)
    for name in "ab":
        write(f"bots/{name}.py", "def choose(view, moves): return moves[0]")
    tournament = ("tournament", "--games", 2, "--rounds", 2, "--jobs", 1, "--out", "cup")
    for words in (("grade", "suite", "class", "--out", "out", "--engine", PYTHON), (*tournament, "bots")):
        result = cli(*words)
        assert result.exit_code == 2
        assert all(way in result.stderr for way in ("WSL", "Containerfile", "--no-sandbox"))
    assert not Path("out").exists()
    assert cli(*tournament, "bots/a.py", "bots/b.py").exit_code == 0
    assert read("cup/leaderboard.json")["games"] == 2


# The real toolchains stay out of it, since a way to them would be made through the real home.
WITHOUT_LANDLOCK = """
from gamebatch.system import programs
from gamebatch.system.sandbox import kernel
kernel.is_offered = lambda: False
programs.always_readable = lambda program: ["/usr"]
"""


def test_without_landlock_root_runs_each_program_as_another_user(room, monkeypatch):
    if os.geteuid():
        pytest.skip("only root can become another user")
    with tempfile.TemporaryDirectory() as folder, socket.create_server(("127.0.0.1", 0)) as listener:
        # Unlike pytest's folder, this one is open to every user.
        os.chmod(folder, 0o755)
        for name in ("suite", "home"):
            shutil.move(name, folder)
        monkeypatch.chdir(folder)
        monkeypatch.setenv("HOME", f"{folder}/home")
        monkeypatch.setenv("PYTHONPATH", str(write(room / "sitecustomize.py", WITHOUT_LANDLOCK).parent))
        deeds = {
            "honest": "test $(id -u) -ge 61000 && echo > notes",
            "daemon": "(setsid sleep 876.543 &) && sleep 0.3",
            "reference": f"cat {folder}/suite/ref/ref_a.json",
            "classmate": f"cat {folder}/class/honest/main.sh",
            "home": f"cat {folder}/home/diary.txt",
            "grades": f"ls {folder}/out",
            "write": f"touch {folder}/planted",
            "socket": f"echo > /dev/tcp/127.0.0.1/{listener.getsockname()[1]}",
            "signal": f"kill -0 {os.getpid()}",
            "variable": "printenv TEACHERS_TOKEN",
        }
        for name, deed in deeds.items():
            write(f"class/{name}/main.sh", f"({deed}) > /dev/null && cat $1")
        assert passing(graded({}, engine="bash main.sh {input}")) == {"honest", "daemon"}
        assert not is_running("876.543")
        monkeypatch.chdir(room)
