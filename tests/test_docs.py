"""The examples in the docs, run in order in a folder with the project's suite and a faulty engine.

A block whose fence says `file=NAME` is saved under that name. In a `console` block each `$ gamebatch` line
is run, and what follows must be its output, where `...` stands for anything. `pycon` blocks are doctests.
"""

import doctest
import re
import shlex
import shutil
import sys

import pytest

from tests.faulty_engines import source_with
from tests.support import ROOT, write

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*)(?: file=(\S+))?\n(.*?)^```$", re.MULTILINE | re.DOTALL)
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def has_examples(page):
    return re.search(r"^```(console|pycon)", page.read_text("utf-8"), re.MULTILINE)


@pytest.mark.parametrize("page", list(filter(has_examples, PAGES)), ids=lambda page: page.name)
def test_examples(page, cli, tmp_path):
    for folder in ("input", "ref"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    write("mine.py", source_with("order of mana and a full row"))
    names = {}
    for language, file, body in BLOCK.findall(page.read_text("utf-8")):
        if file:
            write(file, body)
        elif language == "console":
            for example in re.split(r"^\$ ", body, flags=re.MULTILINE)[1:]:
                run_console_example(cli, *example.split("\n", 1))
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(body, names, page.name, None, 0)
            assert doctest.DocTestRunner(optionflags=FLAGS).run(test, clear_globs=False).failed == 0
            names = test.globs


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
