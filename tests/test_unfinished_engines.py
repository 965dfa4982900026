"""What `check --engine` hands to an engine, and what it says of one that stops part of the way."""

import json
import sys
from pathlib import Path

import pytest

from gamebatch.tools.conformance.unfinished import read_beginning
from tests.faulty_engines import SOURCE
from tests.support import plain_scenario, read, write

PYTHON = f'"{sys.executable}" -S'
ENGINE = f"{PYTHON} engine.py {{input}} {{output}}"
TURNS = [{"command": "getPlayerTurn", "output": player} for player in (1, 2, 1)]
TWO_OF_THREE = json.dumps(TURNS)[:-10]
ENDINGS = {
    "crash": "os._exit(3)",
    "timeout": "time.sleep(60)",
    "endless-output": "while True: out.write('last words ' * 9999)",
    "malformed-output": "pass",
}


@pytest.fixture
def lines(cli):
    """Writes a suite that answers TURNS at commands 0, 2 and 4, and gives the line of each command."""
    scenario = plain_scenario(*["getPlayerTurn", "endPlayerTurn"] * 2, "getPlayerTurn")
    text = json.dumps(scenario, indent=1)
    write("input/a.json", text)
    write("ref/ref_a.json", TURNS)
    # A command's brace is on the line before its key.
    return [number for number, line in enumerate(text.split("\n")) if '"command"' in line]


def check(cli, text, cause="crash", to_file=True, stream="stderr"):
    write(
        "engine.py",
        "import os, sys, time\n"
        "out = open(sys.argv[2], 'w') if len(sys.argv) > 2 else sys.stdout\n"
        f"out.write({text!r}); out.flush()\n"
        f"print('last words', file=sys.{stream}, flush={not to_file})\n{ENDINGS[cause]}",
    )
    engine = ENGINE if to_file else f"{PYTHON} engine.py {{input}}"
    result = cli("check", "--json", "--engine", engine, "--timeout", 1.5 if cause == "timeout" else 60)
    (case,) = json.loads(result.stdout)["cases"]
    assert case["cause"] == cause
    return case, "\n".join(case["details"])


@pytest.mark.parametrize("cause", ENDINGS)
@pytest.mark.parametrize(("to_file", "stream"), [(True, "stdout"), (False, "stdout"), (True, "stderr")])
def test_the_report_has_the_last_words_and_the_place_reached(cli, lines, monkeypatch, cause, to_file, stream):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    case, details = check(cli, TWO_OF_THREE, cause, to_file, stream)
    assert "last words" in details.split("the end of its standard")[1]
    assert "right for 2 of 3 entries" in details
    assert f"a.json:{lines[2]}: game 0, command 2" in details
    assert f"a.json:{lines[4]}: game 0, command 4" in details
    assert (case["game"], case["step"], case["line"]) == (0, 2, lines[2])


def test_a_wrong_entry_before_the_crash_is_the_place_to_look(cli, lines):
    case, details = check(cli, TWO_OF_THREE.replace("2", "7"))
    assert "right for 1 of 3 entries, and then differs" in details
    assert "output: expected 2, got 7" in details
    assert "missing" not in details
    assert (case["step"], case["line"]) == (2, lines[2])


def test_a_crash_after_the_whole_output_does_not_quote_that_output(cli, lines):
    case, details = check(cli, json.dumps(TURNS, indent=1), to_file=False)
    assert "right for 3 of 3 entries" in details
    assert "standard output" not in details
    assert case["step"] == 4


def test_entries_past_the_end_are_extra(cli, lines):
    assert "entry 3 is extra" in check(cli, json.dumps(TURNS * 2)[:-1])[1]


def test_with_no_entry_no_place_is_guessed(cli, lines):
    case, details = check(cli, "")
    assert "wrote none" in details
    assert (case["game"], case["step"], case["line"]) == (None, None, None)


def test_last_words_show_at_the_end_of_a_long_line(cli, lines):
    assert "xlast words" in check(cli, '[{"a": "' + "x" * 50_000, to_file=False, stream="stdout")[1]


def test_a_result_file_that_is_cut_short(cli, lines):
    write("result/out_a.json", TWO_OF_THREE)
    assert "right for 2 of 3 entries" in cli("check", "--results", "result").stdout


def test_an_output_cut_at_any_byte_gives_its_whole_entries():
    entries = [{"a": 'é"}],'}, {"b": [{}, {}]}, {"c": "\U0001f600"}]
    parts = [json.dumps(entry, ensure_ascii=False).encode() for entry in entries]
    content = b"\xef\xbb\xbf [\r\n" + b" ,\n".join(parts) + b"]"
    for size in range(len(content) + 1):
        whole = sum(part in content[:size] for part in parts)
        assert read_beginning(content[:size]).entries == entries[:whole]


@pytest.mark.parametrize(
    "rest", [b"[" * 100_000, b"[" * 300 + b"]" * 300, b"NaN", b'"\\ud83d"', b'"\xff"', b"9" * 5000]
)
def test_reading_stops_at_what_no_output_may_hold(rest):
    assert read_beginning(b"[{}, " + rest + b", {}").entries == [{}]


def test_a_crash_long_after_the_last_entry_still_shrinks(cli):
    scenario = plain_scenario("getPlayerTurn", *["endPlayerTurn"] * 30, "getCardsOnTable", "getPlayerTurn")
    crash = (
        "import sys\nif 'getCardsOnTable' in open(sys.argv[1]).read():\n"
        f"    open(sys.argv[2], 'w').write({json.dumps(TURNS[:1])[:-1]!r}); sys.exit(1)\n"
    )
    write("engine.py", crash + SOURCE)
    cli("shrink", write("a.json", scenario), "--engine", ENGINE, "-o", "small.json", "--max-runs", 12)
    assert read("small.json")["games"][0]["actions"] == [{"command": "getCardsOnTable"}]


def handed_over(cli, folder):
    write("engine.py", "import sys; open('paths', 'a').write(sys.argv[1] + '\\n')")
    cli("check", folder, "--engine", ENGINE)
    return {Path(line).resolve() for line in Path("paths").read_text().splitlines()}


@pytest.mark.parametrize("edition", ["lite", "classic"])
def test_course_files_are_handed_over_themselves(cli, course, edition):
    assert handed_over(cli, course / edition) == set((course / edition / "input").resolve().iterdir())


@pytest.mark.parametrize("options", [(), ("--edition", "classic"), ("--pack", "expansion")])
def test_generated_files_are_handed_over_themselves(cli, options):
    cli("generate", "--out", ".", "--files", 2, *options)
    assert handed_over(cli, ".") == set(Path("input").resolve().iterdir())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_another_encoding_is_handed_over_as_plain_utf_8(cli, lines, encoding):
    write("input/a.json", Path("input/a.json").read_text().encode(encoding))
    write(
        "engine.py", SOURCE.replace("Path(sys.argv[1]).read_bytes()", "Path(sys.argv[1]).read_text('utf-8')")
    )
    assert cli("check", "--engine", ENGINE).stdout == "1 passed, 0 failed\n"
