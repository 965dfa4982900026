from datetime import datetime

import pytest
from markdown_it import MarkdownIt

from gamebatch.tools.golden import github
from gamebatch.tools.golden.results import ERROR, FAILED, Outcome, Result
from gamebatch.tools.golden.suite import Case

MIB = 1024 * 1024


@pytest.fixture
def summary(tmp_path, monkeypatch):
    """The summary file of a step that runs in the repository's folder `sub`."""
    (tmp_path / "repository" / "sub").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "repository" / "sub")
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path / "repository"))
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary.md"))
    return tmp_path / "summary.md"


def failure(name, *details):
    case = Case(name, f"input/{name}.json", f"ref/ref_{name}.json")
    return Result(case, FAILED, "mismatch", details, case.input, 7)


def report(results, orphans=(), updated=()):
    return list(github.report(Outcome(".", results, list(orphans), None, list(updated), datetime.now())))


def test_annotations_name_files_from_the_top_of_the_repository(summary):
    assert report([failure("a,b", "100%", "next")], ["ref/ref_old.json"], ["ref/ref_new.json"]) == [
        "::error file=sub/input/a%2Cb.json,line=7,title=gamebatch::100%25%0Anext",
        "::error file=sub/ref/ref_old.json,title=gamebatch::this reference has no input",
        "::notice file=sub/ref/ref_new.json,title=gamebatch::this reference was rewritten",
    ]
    assert "sub/ref/ref_old.json: this reference has no input" in summary.read_text()
    assert "sub/ref/ref_new.json: this reference was rewritten" in summary.read_text()


def test_a_file_outside_the_repository_keeps_its_path(summary):
    (annotation,) = report([failure("a")._replace(file="../../pack.json")])
    assert annotation.startswith("::error file=../../pack.json,")


def test_cases_that_fail_on_one_shared_file_are_each_named(summary):
    report([failure(name)._replace(status=ERROR, file="pack.json") for name in "ab"])
    assert "sub/input/a.json" in summary.read_text()
    assert "sub/input/b.json" in summary.read_text()


def test_an_empty_suite_is_an_error_in_both(summary):
    assert report([]) == ["::error title=gamebatch::no scenario found under input/"]
    assert "no scenario found" in summary.read_text()


def test_the_summary_is_appended_and_users_text_stays_text(summary):
    summary.write_text("- earlier")
    text = "```\n\n# big\r<img src=x> [a](b) | @someone"
    assert len(report([failure(text, text, "```", "</pre>")])[0].splitlines()) == 1
    tokens = MarkdownIt().parse(summary.read_text())
    assert [token.content for token in tokens if token.type == "inline"] == [
        "earlier",
        "gamebatch: 0 passed, 1 failed",
        "Details",
    ]
    assert {token.type for token in tokens if "<img" in token.content} == {"code_block"}


def test_details_give_way_so_that_every_failure_is_listed(summary):
    summary.write_bytes(b"x" * (MIB // 2))
    report([failure(f"case{number}", "é" * 500) for number in range(2000)])
    text = summary.read_text("utf-8")
    assert summary.stat().st_size <= MIB
    assert all(f"sub/input/case{number}.json:7" in text for number in range(2000))
    assert f"no room for the details of {2000 - text.count('é' * 500):,} failures" in text


def test_a_list_that_cannot_fit_says_how_much_is_missing(summary):
    summary.write_bytes(b"x" * (MIB - 5000))
    assert len(report([failure(f"case{number}") for number in range(500)])) == 500
    text = summary.read_text()
    assert summary.stat().st_size <= MIB
    assert f"no room for {500 - text.count('sub/input/')} more lines" in text


def test_a_summary_that_cannot_be_written_is_a_warning(summary):
    summary.mkdir()
    assert report([failure("a")])[-1].startswith("::warning title=gamebatch::no job summary was written")
