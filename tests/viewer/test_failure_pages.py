"""The pages of `check --html`."""

import shlex
import sys
from datetime import datetime
from pathlib import Path

import pytest

from gamebatch.documents.text import shell_line
from tests.packs import END
from tests.support import plain_scenario, position, posix_only, read, write

TURN = {"command": "getPlayerTurn"}


def case(name, turn=2):
    """A case that passes if `turn` is 2: player 1 starts, and ends their turn."""
    write(f"input/{name}.json", plain_scenario(END, TURN))
    path = Path("ref", name)
    write(path.with_name(f"ref_{path.name}.json"), [TURN | {"output": turn}])


def engine(source):
    return shell_line(sys.executable, str(write("engine.py", source)))


def pages():
    return sorted(path.relative_to("pages").as_posix() for path in Path("pages").rglob("*.html"))


def index():
    return Path("pages/index.html").read_text("utf-8")


@pytest.fixture
def check(cli):
    return lambda *flags: cli("check", "--html", "pages", *flags).exit_code


@pytest.fixture
def failed_before(check):
    case("first", turn=1)
    case("deep/second", turn=1)
    assert check() == 1
    assert pages() == ["cases/deep/second.html", "cases/first.html", "index.html"]


@pytest.mark.usefixtures("failed_before")
class TestRerun:
    def test_after_a_fix(self, check):
        case("deep/second")
        assert check() == 1
        assert pages() == ["cases/first.html", "index.html"]
        assert "second" not in index()

    def test_with_a_filter(self, check):
        assert check("-k", "second") == 1
        assert pages() == ["cases/deep/second.html", "index.html"]
        assert "do not match the filter were not checked" in index()

    def test_with_an_engine_that_cannot_start(self, check):
        assert check("--engine", "./absent") == 2
        assert pages() == ["index.html"]
        assert "cannot start ./absent" in index()

    def test_with_a_folder_that_is_not_there(self, check):
        assert check("absent") == 2
        assert pages() == ["index.html"]
        assert "expected a folder" in index()

    def test_that_is_interrupted(self, check, monkeypatch):
        def interrupt(*arguments):
            raise KeyboardInterrupt

        monkeypatch.setattr("gamebatch.tools.golden.check.check_case", interrupt)
        assert check() == 130
        assert pages() == ["index.html"]
        assert "The check is unfinished" in index()

    def test_that_rewrites_references_names_them(self, check, open_page):
        case("untouched")
        assert check("--update") == 0
        page = open_page("pages/index.html")
        written = set(map(Path, page.locator("#rewritten li").all_inner_texts()))
        assert written == {Path("ref/ref_first.json"), Path("ref/deep/ref_second.json")}
        assert page.inner_text("#verdict h2") == "Passed, after writing 2 references"


def test_only_a_checks_own_pages_are_removed_or_replaced(cli, check):
    case("a", turn=1)
    cli("view", "input/a.json", "-o", "pages/cases/viewed.html")
    mine = [write(f"pages/cases/{name}", "<title>a - gamebatch</title>") for name in ("a.html", "b.txt")]
    before = {path: path.read_bytes() for path in (*mine, Path("pages/cases/viewed.html"))}
    assert [check(), check()] == [1, 1]
    assert {path: path.read_bytes() for path in before} == before
    assert pages() == ["cases/a-2.html", "cases/a.html", "cases/viewed.html", "index.html"]
    assert 'href="cases/a-2.html#' in index()


def test_an_index_that_only_has_our_title_is_kept(check):
    case("a")
    write("pages/index.html", "<title>gamebatch check</title>")
    assert check() == 2
    assert index() == "<title>gamebatch check</title>"


@posix_only
def test_links_lead_to_nothing_being_removed_or_written_elsewhere(cli, check):
    case("a", turn=1)
    case("deep/b", turn=1)
    cli("check", "--html", "other")
    before = {path: path.read_bytes() for path in Path("other").rglob("*.html")}
    Path("pages/cases").mkdir(parents=True)
    for name in ("a.html", "deep"):
        Path("pages/cases", name).symlink_to(Path("other/cases", name).resolve())
    assert check() == 1
    assert {path: path.read_bytes() for path in Path("other").rglob("*.html")} == before
    assert "There is no replay" in index()


def test_a_crash_has_its_trace_and_the_runs_facts_on_both_pages(check, open_page):
    case("deep/a")
    command = engine("def play():\n    raise KeyError('<b>no card</b>')\nplay()")
    started = datetime.now().astimezone().replace(microsecond=0)
    assert check("--engine", command, "-k", "de*a") == 1
    page = open_page("pages/index.html")
    for link in ("deep/a", "All results"):
        assert command in page.inner_text(".facts")
        assert "-k de*a" in page.inner_text(".facts")
        time = datetime.fromisoformat(page.get_attribute("time", "datetime"))
        assert started <= time <= datetime.now().astimezone()
        for words in ("The engine crashed", "line 2, in play", "KeyError: '<b>no card</b>'"):
            assert words in page.inner_text("body")
        page.get_by_role("link", name=link).click()
        page.wait_for_load_state()
    assert page.url == Path("pages/index.html").resolve().as_uri()


@pytest.mark.parametrize(
    ("source", "heading", "advice"),
    [
        ("raise SystemExit(3)", "crashed", "stack trace"),
        ("import time; time.sleep(60)", "timed out", "--timeout"),
        ("while True: print('x' * 2**20)", "without end", "a loop that prints"),
        ("", "no output", "{output}"),
        ("print('hello')", "cannot be read", "one JSON list"),
        ("print([])", "", "correct the engine"),
    ],
)
def test_each_failure_of_an_engine_has_its_own_advice(check, source, heading, advice):
    case("a")
    assert check("--engine", engine(source), "--timeout", 0.2 if "sleep" in source else 60) == 1
    assert heading in index()
    assert advice in index()
    assert "gamebatch shrink" in index() or "A small example" in index()


def test_shrinking_is_advised_only_where_it_can_help(check):
    case("a")
    case("b")
    assert check("--engine", engine("raise SystemExit('no such jar')")) == 1
    assert "make sure that the engine is built" in index()
    assert "gamebatch shrink" not in index()
    write("input/a.json", position(END, TURN))
    assert check("--engine", engine("print([])"), "-k", "a.json") == 1
    assert "gamebatch shrink" not in index()


def every_kind_of_failure():
    case("changed", turn=1)
    case("bad reference")
    write("ref/ref_bad reference.json", "[")
    write("input/bad input.json", "{")
    write(f"input/{'new' * 40}.json", position(TURN))
    write("input/hopeful.json", position(TURN | {"expect": {"output": 2}}))
    write("ref/ref_orphan.json", [])


@pytest.mark.parametrize("width", [320, 1280])
def test_each_problem_says_what_where_and_what_to_do(check, open_page, width):
    every_kind_of_failure()
    assert check() == 2
    page = open_page("pages/index.html", viewport={"width": width, "height": 800})
    assert page.inner_text("#verdict h2") == "5 of 5 scenarios did not pass"
    for what, where, advice in [
        ("output differs", "ref_changed.json", "--review"),
        ("reference cannot be read", "ref_bad reference.json, line 1", "version control"),
        ("scenario cannot be read", "bad input.json, line 1", "gamebatch validate"),
        ("There is no reference", "newnew.json", "--review"),
        ("expectation failed", "hopeful.json, line", "never changes it"),
        ("has no input", "ref_orphan.json", "delete the reference"),
    ]:
        group = page.locator(".group", has=page.locator("h2", has_text=what))
        assert where in group.inner_text()
        assert advice in group.locator(".advice").inner_text()
    assert page.evaluate("document.documentElement.scrollWidth") <= width


@posix_only
def test_the_advised_command_mends_the_check(cli, check, open_page):
    case("it's", turn=1)
    case("other", turn=1)
    assert check("-k", "it's", "--edition", "lite") == 1
    words = shlex.split(open_page("pages/index.html").inner_text(".advice pre"))
    assert words[-2:] == ["--edition", "lite"]
    assert cli(*words[1:], stdin="y\ny\n").exit_code == 0
    assert read("ref/ref_it's.json") == [TURN | {"output": 2}]
    assert read("ref/ref_other.json") == [TURN | {"output": 1}]


def test_a_check_of_nothing_is_not_shown_as_a_pass(check):
    case("a")
    assert check("-k", "zzz") == 1
    assert "Failed: nothing was checked" in index()


@posix_only
def test_a_path_that_was_left_out_is_named(check, open_page):
    case("a")
    Path("elsewhere").symlink_to("absent")
    assert check() == 0
    assert "elsewhere" in open_page("pages/index.html").inner_text("#notes")


def test_odd_spaces_and_look_alike_letters_can_be_seen(check, open_page):
    query = {"command": "getCardAtPosition", "x": 0, "y": 0}
    write("input/a.json", position(query))
    write("ref/ref_a.json", [query | {"output": "No c\u0430rd  available at that position. "}])
    assert check() == 1
    shown = r'"No c\u0430rd\u0020\u0020available at that position.\u0020"'
    page = open_page("pages/index.html")
    assert shown in page.inner_text("section")
    page.click("section a")
    assert shown in page.inner_text("#detail li")
    assert page.locator(".sides mark").first.text_content() == f'  "output": {shown}\n'
