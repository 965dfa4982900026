"""No mark is the machine's fault, and grading again loses nothing."""

import errno
import os
import shutil
import tarfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from gamebatch.system import programs
from gamebatch.tools.conformance.java.toolchain import find_jdk
from gamebatch.tools.grading import whole_class
from tests.support import posix_only, read, require, write
from tests.test_grade import PYTHON, RIGHT, but_on_b, feedback, grade, gradebook, zipped  # noqa: F401
from tests.test_java import MAPPER, POM, main, writing


@pytest.fixture
def run(grade):  # noqa: F811
    return grade


def test_a_time_out_without_the_processor_is_tried_again(run):
    # To gamebatch, a program that sleeps is like one that waits for a busy processor.
    waiting = f"import os, time\nif os.path.exists({os.path.abspath('gate/busy')!r}): time.sleep(60)\n"
    write("class/ana/main.py", waiting + RIGHT)
    flags = ("--timeout", 1, "--max-timeouts", 1, "--allow", write("gate/busy", "").parent)
    assert "the next run tries again" in run(*flags)
    assert gradebook() == {"ana": (0, "timed-out")}
    os.remove("gate/busy")
    run(*flags)
    assert gradebook() == {"ana": (7, "ok")}


def test_one_submission_is_graded_afresh_on_request(run):
    for name in ("ana", "bob"):
        write(f"class/{name}/main.py", RIGHT)
    run()
    assert "1 graded, 1 unchanged" in run("--regrade", "bob")
    assert 'did you mean "bob"' in run("--regrade", "bobo", code=2)


def test_a_failure_on_a_full_disk_is_no_mark(run, monkeypatch):
    def full(*arguments, **options):
        raise OSError(errno.ENOSPC, "No space left on device")

    write("class/ana/main.py", but_on_b("sys.exit(1)"))
    with monkeypatch.context() as patch:
        patch.setattr(programs.tempfile, "TemporaryFile", full)
        patch.setattr(whole_class, "Pool", ThreadPoolExecutor)
        patch.setattr(whole_class, "_in_worker", whole_class._bring_up_to_date)
        assert "No space left" in run()
    assert gradebook() == {"ana": (None, "error")}
    run()
    assert gradebook() == {"ana": (5, "crash")}


@posix_only
def test_a_missing_build_tool_gives_no_score(run):
    write("class/ana/build.sh", "no-such-compiler main.c")
    write("class/bob/build.sh", "")
    write("class/bob/main.py", RIGHT)
    assert "the build needs no-such-compiler" in run("--build", "sh build.sh")
    assert gradebook() == {"ana": (None, "not-graded"), "bob": (7, "ok")}
    assert read("out/grades.json")["submissions"][0]["score"] is None
    assert "Mean 7," in Path("out/index.html").read_text("utf-8")
    assert "no-such-compiler" not in feedback("ana")
    assert "cannot find the program" in run("--build", "no-such-compiler", code=2)


def test_too_old_a_jdk_gives_no_score(run, cli):
    require(shutil.which("javac"), "no JDK is installed")
    if find_jdk().release >= 21:
        pytest.skip("this JDK is new enough")
    write("class/ana/src/main/Main.java", main("new ArrayList<String>().getFirst();"))
    write("class/ana/pom.xml", POM)
    assert "the JDK is too old" in cli("grade", "suite", "class", "--out", "out", "--java").output
    assert gradebook() == {"ana": (None, "not-graded")}
    assert "JAVA_HOME" not in feedback("ana")


def test_archives_are_opened_whatever_lies_beside_them(run):
    zipped("class/ana/work.zip", {"main.py": RIGHT})
    write("class/ana/git_log.txt", "")
    zipped("class/ana/pictures.zip", {"cat.png": ""})
    with tarfile.open("class/bob.tar.gz", "w:gz") as archive:
        archive.add(write("tema/main.py", RIGHT))
    for name in ("old", "new"):
        zipped(f"class/eva/{name}.zip", {"main.py": RIGHT})
    assert "new.zip and old.zip each hold a project" in run()
    assert gradebook() == {"ana": (7, "ok"), "bob": (7, "ok"), "eva": (None, "not-graded")}


def test_a_hidden_pattern_that_hides_nothing_is_refused(run, cli):
    write("class/ana/main.py", RIGHT)
    write("suite/gamebatch.toml", 'rules = "none"\nhidden = ["secrets_*"]')
    assert '"secrets_*" matches no test' in run(code=2)
    assert cli("check", "suite", "--engine", f"{PYTHON} class/ana/main.py {{input}}").exit_code == 0


def test_earlier_marks_and_the_teachers_files_stay(run):
    write("class/ana/main.py", RIGHT)
    run()
    notes = write("out/feedback/ana/notes.txt", "Well done")
    shutil.rmtree("class")
    write("class/late/main.py", but_on_b("sys.exit(1)"))
    assert "kept the marks of 1 earlier submission" in run()
    assert gradebook() == {"ana": (7, "ok"), "late": (5, "crash")}
    run("--remove", "ana")
    assert gradebook() == {"late": (5, "crash")}
    assert list(notes.parent.iterdir()) == [notes]


def test_an_edited_gradebook_is_kept(run):
    write("class/ana/main.py", RIGHT)
    run()
    assert "seems edited" not in run()
    for kept in ("grades.csv", "grades (2).csv"):
        write("out/grades.csv", f"my edit of {kept}")
        assert f"kept as {Path('out/edited', kept)}" in run()
        assert Path("out/edited", kept).read_text() == f"my edit of {kept}"
    assert gradebook() == {"ana": (7, "ok")}


def test_a_name_with_a_joiner_stays_as_it_is(run):
    name = "\u0639\u0644\u06cc\u200c\u0631\u0636\u0627"
    write(f"class/{name}/main.py", RIGHT)
    run()
    assert gradebook() == {name: (7, "ok")}
    assert name in Path("out/index.html").read_text("utf-8")


def test_a_forgotten_classpath_gives_no_score(run, cli):
    require(shutil.which("javac"), "no JDK is installed")
    write("class/ana/src/main/Main.java", main(writing("1"), imports=MAPPER))
    assert "give --classpath" in cli("grade", "suite", "class", "--out", "out", "--java").output
    assert gradebook() == {"ana": (None, "not-graded")}
