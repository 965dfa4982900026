"""The examples in the docs, run in order in a folder with the project's suite and a faulty engine.

A block whose fence says `file=NAME` is saved under that name, and one with `append=NAME` is added to it.
In a `console` block each `$ gamebatch` line is run, and what follows must be its output, where `...` stands
for anything. `pycon` blocks are doctests.
"""

import doctest
import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest

from tests.faulty_engines import source_with
from tests.moodle import ON_TIME, write_worksheet, zip_of
from tests.support import ROOT, require, write
from tests.test_java import JACKSON

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*)(?: (file|append)=(\S+))?\n(.*?)^```$", re.MULTILINE | re.DOTALL)
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def has_examples(page):
    return re.search(r"^```(console|pycon)", page.read_text("utf-8"), re.MULTILINE)


@pytest.mark.parametrize("page", list(filter(has_examples, PAGES)), ids=lambda page: page.name)
def test_examples(page, cli, tmp_path, monkeypatch):
    for folder in ("input", "ref"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    write("mine.py", source_with("order of mana and a full row"))
    names = {}
    if page.name == "teachers.md":
        monkeypatch.setenv("GAMEBATCH_CACHE", str(tmp_path / "cache"))
        write_a_class()
    for language, how, file, body in BLOCK.findall(page.read_text("utf-8")):
        if file:
            write(file, Path(file).read_text("utf-8") + body if how == "append" else body)
        elif language == "console":
            for example in re.split(r"^\$ ", body, flags=re.MULTILINE)[1:]:
                run_console_example(cli, *example.split("\n", 1))
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(body, names, page.name, None, 0)
            assert doctest.DocTestRunner(optionflags=FLAGS).run(test, clear_globs=False).failed == 0
            names = test.globs


def write_a_class():
    """Both pass the tests. Ștefan is a day late and has no git log. Ion hands in nothing."""
    require(shutil.which("javac") and shutil.which("checkstyle"), "needs a JDK and Debian's checkstyle")
    engine = ROOT / "benchmarks" / "java_engine"
    sources = {
        path.relative_to(engine).as_posix(): path.read_text("utf-8") for path in engine.rglob("*.java")
    }
    project = {name: re.sub(r"\b30\b", "25", text) for name, text in sources.items()}
    project |= {"README.md": "", **{f"lib/{jar.name}": jar.read_bytes() for jar in JACKSON}}
    download = {
        "Ana Pop_7001_assignsubmission_file/tema.zip": zip_of(project | {"git_log.txt": ""}),
        "Ștefan Rusu_7002_assignsubmission_file/tema.zip": zip_of(project),
    }
    write("download.zip", zip_of(download))
    late = "Tuesday, 3 November 2026, 9:15 AM"
    write_worksheet((7001, "Ana Pop", ON_TIME), (7002, "Ștefan Rusu", late), (7003, "Ion Dan", "-"))


def run_console_example(cli, line, wanted):
    program, *arguments = shlex.split(line.replace("'python ", f'\'"{sys.executable}" '))
    assert program == "gamebatch"
    printed = cli(*arguments).output
    if sys.platform == "win32":
        printed = printed.replace("\\", "/")
    assert doctest.OutputChecker().check_output(wanted, printed, FLAGS), f"$ {line}\n{printed}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", BLOCK.sub("", page.read_text("utf-8"))):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
            ]
