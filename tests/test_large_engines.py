"""Another engine is judged the same whether the files are read in parts or held whole."""

import errno
import gc
import json
import re
import shutil
import sys
import tempfile
from functools import cache
from itertools import count
from pathlib import Path

import pytest

from benchmarks.workload import played_scenario
from gamebatch.documents import splitting
from gamebatch.system import files, large_files
from gamebatch.system.large_files import LargeFile
from gamebatch.tools.conformance import diagnosis, plain_copies, unfinished
from tests.faulty_engines import source_with
from tests.support import read, write

ENGINE = ("--engine", f'"{sys.executable}" engine.py {{input}} {{output}}')
RESULTS = ("--results", "results")
COPYING = """
import shutil, sys
shutil.copy(sys.argv[1], "handed.json")
shutil.copy("results/out_a.json", sys.argv[2])
"""
LARGE_FROM_BYTES = 20_000


@pytest.fixture(autouse=True)
def _small_parts(monkeypatch):
    monkeypatch.setattr(splitting, "PART_BYTES", 8000)
    monkeypatch.setattr(unfinished, "_WINDOW_BYTES", 300)


@cache
def _played():
    value = played_scenario(6, edition="lite")
    for game in value["games"]:
        # The plain format lacks this query.
        game["actions"] = [action for action in game["actions"] if action["command"] != "getChoice"]
    return json.dumps(value)


def suite(cli, change=len, encoding="utf-8"):
    """Writes a suite in the plain format, with an engine that passes, and gives the right entries."""
    assert cli("export", write("played.json", _played()), "-o", "plain.json").exit_code == 0
    value = read("plain.json")
    change(value)
    write("input/a.json", json.dumps(value, indent=1).encode(encoding))
    assert cli("check", "--update").exit_code == 0
    write("engine.py", COPYING)
    return read(write("results/out_a.json", Path("ref/ref_a.json").read_bytes()))


def same_both_ways(cli, *flags, holds_whole=False):
    """All that a check prints and writes, and the input that its engine got last."""

    def outcome():
        Path("handed.json").unlink(missing_ok=True)
        result = cli("check", *flags)
        written = {
            # The nonce is a hash of the page, with its time.
            path.name: re.sub(rb'<time.*?</time>|nonce[-="]+\w{64}', b"", path.read_bytes())
            for path in [*Path().glob("report/**/*.html"), *Path().glob("handed.json")]
        }
        return result.exit_code, result.stdout + result.stderr, written

    def only_if_small(file, name, limit, read_within=files.read_within):
        content = read_within(file, name, limit)
        assert len(content) < LARGE_FROM_BYTES, f"{name} was read whole"
        return content

    with pytest.MonkeyPatch.context() as patch:
        # The diagnosis holds only one game of a file that is too large, by a limit of its own.
        patch.setattr(diagnosis, "_MOST_BYTES", LARGE_FROM_BYTES)
        whole = outcome()
        patch.setattr(large_files, "LARGE_FROM_BYTES", LARGE_FROM_BYTES)
        if not holds_whole:
            patch.setattr(files, "read_within", only_if_small)
            patch.setattr(large_files, "read_within", only_if_small)
            patch.setattr(plain_copies, "held_whole", None)
            patch.setattr(large_files, "MAX_BYTES", 0)
        assert outcome() == whole
    return whole


def text(entries, **layout):
    return json.dumps(entries, **(layout or {"indent": 2}))


def one_changed(entries):
    late = max(index for index, entry in enumerate(entries) if type(entry.get("output")) is int)
    return [*entries[:late], entries[late] | {"output": 99}, *entries[late + 1 :]]


def nested_too_deep(entries):
    return text(entries)[:-1] + ', {"command": ' + "[" * 900 + "]" * 900 + "}]"


OUTPUTS = {
    "right": (lambda entries: text(entries, sort_keys=True).encode("utf-16"), "1 passed"),
    "one changed": (lambda entries: text(one_changed(entries)), "got 99"),
    "compact": (lambda entries: text(one_changed(entries), sort_keys=True), "got 99"),
    "one missing": (lambda entries: text(entries[:-9] + entries[-8:]), "is missing"),
    "one more": (lambda entries: text([*entries, entries[0]]), "is extra"),
    "all changed": (lambda entries: text([entry | {"x": 0} for entry in entries]), "x: extra 0"),
    "cut short": (lambda entries: text(entries)[:-30_000], "the next entry is due"),
    "wrong and cut": (lambda entries: text(one_changed(entries))[:-1], "and then differs"),
    "damaged": (lambda entries: text(entries)[:40_000] + "\0" + text(entries)[40_000:], "is right for"),
    "a log": (lambda entries: "starting\n" + text(entries), "wrote none"),
    "bad UTF-16": (lambda entries: text(entries).encode("utf-16")[:-1], "save it as UTF-8"),
    "too deep": (nested_too_deep, "nesting is deeper"),
}


@pytest.mark.parametrize("flags", [RESULTS, ENGINE], ids=["results", "engine"])
@pytest.mark.parametrize("kind", OUTPUTS)
def test_reports_and_pages_are_the_same(cli, flags, kind):
    output, said = OUTPUTS[kind]
    write("results/out_a.json", output(suite(cli)))
    code, printed, written = same_both_ways(cli, *flags, "--html", "report")
    assert code == (kind != "right")
    assert said in printed
    assert ("a.html" in written) == (kind != "right")


def test_a_crash_is_followed_as_far(cli):
    write("results/out_a.json", text(suite(cli))[:-30_000] + "\nlast words")
    write("engine.py", "import sys; print(open('results/out_a.json').read()); sys.exit(3)")
    printed = same_both_ways(cli, "--engine", f'"{sys.executable}" engine.py')[1]
    assert "last words" in printed
    assert "it reached" in printed


def test_an_output_cut_anywhere_has_the_same_beginning(cli, monkeypatch):
    monkeypatch.setattr(splitting, "PART_BYTES", 400)
    entries = [
        {"command": "\u0219" * 60, "output": [{"command": number}] * (number // 3)} for number in range(9)
    ]
    content = text(entries, ensure_ascii=False).encode()
    for at in range(0, len(content), 3):
        for damaged in (
            content[:at],
            content[:at] + b"\xff" + content[at:],
            content[:at] + b"]" + content[at:],
        ):
            found = unfinished.read_beginning(LargeFile("x", str(write("x", damaged))))
            with monkeypatch.context() as patch:
                patch.setattr(unfinished, "_WINDOW_BYTES", len(damaged) + 1)
                whole = unfinished.read_beginning(damaged)
            assert (list(found.entries), found.size) == (list(whole.entries), whole.size)


def with_comments(value):
    value["games"][3]["actions"][0]["comment"] = "not for the engine"


def with_a_late_choice(value):
    with_comments(value)
    value["games"][4]["actions"].append({"command": "getChoice"})


def with_one_long_seed(value):
    value["games"][3]["startGame"]["shuffleSeed"] = 1 << 40


@pytest.mark.parametrize(
    ("change", "encoding", "is_as_written"),
    [
        (len, "utf-8", True),
        (len, "utf-8-sig", False),
        (len, "utf-16", False),
        (with_comments, "utf-8", False),
        (with_a_late_choice, "utf-8", True),
        (with_one_long_seed, "utf-8", False),
    ],
)
def test_the_engine_is_handed_the_same_file(cli, change, encoding, is_as_written):
    suite(cli, change, encoding)
    code, _, written = same_both_ways(cli, *ENGINE, holds_whole=change is with_one_long_seed)
    assert code == 0
    assert (written["handed.json"] == Path("input/a.json").read_bytes()) == is_as_written


def test_a_graded_engine_sees_no_comments(cli):
    suite(cli, with_a_late_choice)
    code, _, written = same_both_ways(cli, *ENGINE, "--gradescope", "results.json", "--no-sandbox")
    assert code == 0
    assert b"not for the engine" not in written["handed.json"]


@pytest.mark.parametrize(
    ("fault", "heading"),
    [
        ("no thaw", "The wrong minions thaw at the end of a turn (rule 3.2)"),
        ("decks stay shuffled for the next game", "State is kept from one game to the next (rule 2.1)"),
    ],
)
def test_a_faulty_engine_is_diagnosed_by_its_failing_game(cli, fault, heading):
    suite(cli)
    write("engine.py", source_with(fault))
    code, printed, _ = same_both_ways(cli, *ENGINE)
    assert code == 1
    assert f"FAULT {heading}" in printed
    assert "to shrink it" in printed


def test_a_wrong_reference_and_none_at_all(cli):
    def standing_alone(value):
        value["games"][0]["actions"].insert(0, {"command": "getTotalGamesPlayed", "expect": {"output": 0}})

    entries = suite(cli, standing_alone)
    write("ref/ref_a.json", one_changed(entries))
    assert "to shrink it" not in same_both_ways(cli, *ENGINE)[1]
    write("ref/ref_a.json", text(entries)[:-1])
    assert same_both_ways(cli, *ENGINE)[0] == 2
    shutil.rmtree("ref")
    write("input/a.json", read("input/a.json") | {"reference": False})
    assert same_both_ways(cli, *ENGINE)[0] == 0
    write("results/out_a.json", one_changed(entries))
    assert "got 99" in same_both_ways(cli, *RESULTS, "--decimals", 2)[1]


def test_an_update_writes_the_engines_output_and_leaves_no_copy(cli, monkeypatch):
    output = write("results/out_a.json", one_changed(suite(cli, with_comments)))
    Path("scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(Path("scratch").resolve()))
    monkeypatch.setattr(large_files, "LARGE_FROM_BYTES", LARGE_FROM_BYTES)
    assert cli("check", *ENGINE, "--update").exit_code == 0
    assert Path("ref/ref_a.json").read_bytes() == output.read_bytes()
    gc.collect()
    assert not list(Path("scratch").iterdir())


@pytest.mark.parametrize("copies_that_fit", [0, 1], ids=["the plain copy", "the output"])
def test_a_full_temporary_folder_is_no_fault_of_the_engine(cli, monkeypatch, copies_that_fit):
    copies = count()

    def filling(file, mode):
        opened = open(file, mode)  # noqa: SIM115
        if mode == "wb" and next(copies) == copies_that_fit:
            opened.close()
            raise OSError(errno.ENOSPC, "No space left on device")
        return opened

    suite(cli, with_comments)
    monkeypatch.setattr(large_files, "LARGE_FROM_BYTES", LARGE_FROM_BYTES)
    monkeypatch.setattr(large_files, "open", filling, raising=False)
    result = cli("check", *ENGINE)
    assert result.exit_code == 2
    assert "No space left" in result.stderr
    assert "FAULT" not in result.stdout


def test_an_entry_is_held_only_up_to_the_limit(cli, monkeypatch):
    monkeypatch.setattr(unfinished, "MAX_BYTES", 1200)
    file = LargeFile("x", str(write("x", text([{"output": 1}, {"output": "x" * 2000}, {}])[:-1])))
    assert list(unfinished.read_beginning(file).entries) == [{"output": 1}]
