"""Gradescope's zip, unpacked and run as Gradescope does it."""

import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest

from tests.moodle import CHECKSTYLE, COURSE_CHECKS, write_suite
from tests.support import read, require, write
from tests.test_scored_checks import write_project


def test_the_zip_leaves_out_what_else_is_in_the_suites_folder(cli):
    write_suite()
    write("suite/solution/main.py", "")
    result = cli("autograder", "suite", "-o", "a.zip", "--engine", "python3 main.py {input}")
    assert "2 tests; set the autograder's points to 80" in result.output
    with zipfile.ZipFile("a.zip") as archive:
        names = {name for name in archive.namelist() if not name.startswith("gamebatch/")}
    tests = {f"suite/{folder}{name}.json" for folder in ("input/", "ref/ref_") for name in "ab"}
    assert names == {"setup.sh", "run_autograder", "requirements.txt", "suite/gamebatch.toml", *tests}


def test_a_broken_suite_makes_no_zip(cli):
    write_suite()
    os.remove("suite/ref/ref_a.json")
    assert cli("autograder", "suite", "-o", "a.zip", "--java").exit_code == 2
    assert not os.path.exists("a.zip")


@pytest.fixture
def top():
    """Like /autograder, it is a folder that any user can enter."""
    require(sys.platform == "linux" and os.geteuid() == 0, "Gradescope's scripts run as root")
    programs = ("apt-cache", "/usr/bin/python3", "javac", "checkstyle")
    require(all(map(shutil.which, programs)), "needs Debian with Python, a JDK and checkstyle")
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        yield Path(folder)


def test_both_scripts_work_where_python3_is_too_old(cli, top):
    write_suite(f'hidden = ["b"]\n{COURSE_CHECKS}')
    flags = ("--java", "--java-args", "{input} {output}", "--check", CHECKSTYLE, "--apt", "checkstyle")
    assert cli("autograder", "suite", "-o", "a.zip", *flags, "--show-hidden", "after_due_date").exit_code == 0
    shutil.unpack_archive("a.zip", top / "source")
    (top / "results").mkdir()
    # The packages are here already. Any use of the image's own Python is a failure.
    write(top / "bin/apt-get", f'#!/bin/sh\necho "$@" >> {top}/apt.log').chmod(0o755)
    for name in ("python", "python3", "pip", "pip3"):
        write(top / "bin" / name, "#!/bin/sh\nexit 1").chmod(0o755)
    environment = os.environ | {"AUTOGRADER": str(top), "PATH": f"{top}/bin:/usr/bin:/bin", "PYTHONPATH": ""}

    def run(script):
        done = subprocess.run(
            ["sh", top / "source" / script], env=environment, capture_output=True, check=False
        )
        assert done.returncode == 0, done.stderr.decode()

    run("setup.sh")
    assert "checkstyle" in (top / "apt.log").read_text()
    write_project(top / "submission")
    write(top / "submission/README", "")
    run("run_autograder")
    results = read(top / "results/results.json")
    assert results["score"] == 95
    assert [(test["name"], test["score"], test["visibility"]) for test in results["tests"]] == [
        ("a", 60, "visible"),
        ("b", 20, "after_due_date"),
        ("style", 10, "visible"),
        ("readme", 5, "visible"),
        ("git", 0, "visible"),
    ]

    write_project(top / "submission", copy=f'\n"{top}/source/suite/ref/ref_a.json"')
    run("run_autograder")
    assert read(top / "results/results.json")["score"] == 15
