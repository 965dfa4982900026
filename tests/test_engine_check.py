import json
import signal
import subprocess
import sys
import time
from pathlib import Path
from xml.etree import ElementTree

import pytest

from gamebatch.tools.conformance.engine import Engine
from tests.faulty_engines import SOURCE, source_with
from tests.support import GAMEBATCH, has_ended, minion, plain_scenario, posix_only, read, write

PYTHON = f'"{sys.executable}" -S'
ENGINE = f"{PYTHON} engine.py {{input}} {{output}}"


@pytest.fixture
def suite(cli):
    for name in ("good", "-bad $(x) {output} &"):
        write(f"input/{name}.json", plain_scenario("getPlayerTurn"))
    cli("check", "--update")


def misbehaving(code):
    """An engine that does this for the bad file, and is right for the other."""
    write(
        "engine.py",
        f"import sys, os, time, subprocess\nif 'bad $' in sys.argv[1]:\n    {code}\n    sys.exit()\n{SOURCE}",
    )


@pytest.mark.parametrize(
    ("code", "cause", "text"),
    [
        ("print('\\x1b[2Jlast words', file=sys.stderr); sys.exit(3)", "crash", "\\u001b[2Jlast words"),
        ("time.sleep(60)", "timeout", "timed out after 2 s"),
        ("while True: print('x' * 99999)", "endless-output", "wrote over 32 MiB"),
        ("while True: print('x' * 99999, file=sys.stderr)", "endless-output", "wrote over 32 MiB"),
        ("pass", "missing-output", "{output} was not written"),
        ("open(sys.argv[2], 'w').write('[{')", "malformed-output", "the file ends too early"),
        ("open(sys.argv[2], 'w').write('{}')", "malformed-output", "a list of entries"),
        ("open(sys.argv[2], 'w').write('[null, 7]')", "mismatch", "entry 0"),
    ],
)
def test_each_failure_fails_its_file_alone(cli, suite, code, cause, text):
    misbehaving(code)
    timeout = 2 if cause == "timeout" else 60
    result = cli("check", "--engine", ENGINE, "--timeout", timeout, "--json", "--junit", "r.xml", "--jobs", 2)
    bad, good = json.loads(result.stdout)["cases"]
    assert (result.exit_code, bad["cause"], good["status"]) == (1, cause, "passed")
    assert text in "\n".join(bad["details"])
    assert ElementTree.parse("r.xml").find(".//failure").get("message") == cause


@pytest.mark.parametrize("ending", ["time.sleep(60)", "sys.exit(1)"])
def test_an_engines_children_end_with_it(cli, suite, ending):
    child = "subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(60)'])"
    misbehaving(f"Path = __import__('pathlib').Path; Path('pid').write_text(str({child}.pid)); {ending}")
    cli("check", "--engine", ENGINE, "--timeout", 2)
    assert has_ended(int(Path("pid").read_text()))


def test_standard_streams_short_forms_and_a_missing_program(cli):
    cli("init")
    write("engine.py", SOURCE.replace("Path(sys.argv[1]).read_bytes()", "sys.stdin.buffer.read()"))
    assert cli("check", "-k", "opening", "--engine", f"{PYTHON} engine.py").stdout == "1 passed, 0 failed\n"
    assert "handed over as written" in cli("check", "-k", "tank", "--engine", f"{PYTHON} engine.py").stdout
    missing = cli("check", "--engine", "no-such-program {input}")
    assert (missing.exit_code, missing.stderr.count("cannot start no-such-program")) == (2, 1)


def test_shrink_names_a_missing_program(cli, suite):
    result = cli("shrink", "input/good.json", "--engine", "no-such-program {input}", "-o", "small.json")
    assert (result.exit_code, result.stderr.count("cannot start no-such-program")) == (2, 1)


def test_results_that_are_already_written(cli, suite):
    cli("run", "input", "--out", "result")
    assert cli("check", "--results", "result").exit_code == 0
    Path("result/out_good.json").unlink()
    assert "out_good.json was not written" in cli("check", "--results", "result").stdout


def test_many_failures_read_as_the_few_faults_they_are(cli):
    cli("generate", "--out", ".", "--files", 14)
    write(
        "engine.py",
        source_with("a minion stays at 0 health", "heroes are free", "exact mana is too little"),
    )
    report = json.loads(cli("check", "--engine", ENGINE, "--json").stdout)
    assert report["failed"] > 10
    assert sorted(fault["rule"] for fault in report["faults"]) == ["1.3", "5.1.2", "5.5"]


def test_a_java_trace_is_grouped_by_its_exception_and_own_frame(cli):
    def answer(index):
        trace = [f'Exception in thread "main" java.lang.IndexOutOfBoundsException: Index {index}']
        trace += [
            "\tat java.base/java.util.ArrayList.get(ArrayList.java:427)",
            "\tat game.Row.at(Row.java:9)",
        ]
        write(
            "engine.py",
            f"import sys; sys.exit({chr(10).join(trace + [chr(9) + 'at a.B.c(B.java:1)'] * 30)!r})",
        )
        return Engine(ENGINE, 60).run("a.json", b"{}")

    assert (
        answer(1).signature
        == answer(2).signature
        == "java.lang.IndexOutOfBoundsException at game.Row.at(Row.java:9)"
    )
    assert "Index 1" in answer(1).details[2]


def test_shrink_refuses_a_file_that_passes(cli, suite):
    write("engine.py", SOURCE)
    result = cli("shrink", "input/good.json", "--engine", ENGINE, "-o", "small.json")
    assert (result.exit_code, "nothing to shrink" in result.stderr, Path("small.json").exists()) == (
        2,
        True,
        False,
    )


@posix_only
def test_ctrl_c_keeps_the_best_so_far(cli):
    cli("generate", "--out", ".", "--files", 1)
    stall = "import os, time\nopen('runs', 'a').write('.')\nif os.path.getsize('runs') > 2: time.sleep(60)\n"
    write("engine.py", stall + source_with("heroes are free"))
    command = [
        *GAMEBATCH,
        "shrink",
        "input/lite_0_000.json",
        "--engine",
        ENGINE,
        "-o",
        "small.json",
        "--timeout",
        "99",
    ]
    restore = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, preexec_fn=restore
    ) as child:
        while child.poll() is None and not (Path("runs").exists() and Path("runs").stat().st_size > 2):
            time.sleep(0.02)
        child.send_signal(signal.SIGINT)
        assert (b"rule 5.5" in child.communicate()[0], child.returncode) == (True, 130)
    sizes = [
        sum(len(game["actions"]) for game in read(path)["games"])
        for path in ("small.json", "input/lite_0_000.json")
    ]
    assert 0 < sizes[0] < sizes[1]


def test_a_crash_is_traced_back_to_a_state_that_was_already_wrong(cli):
    hero = {"command": "useHeroAbility", "affectedRow": 0}
    deck = [minion(mana=0)]
    scenario = plain_scenario(
        "endPlayerTurn",
        {"command": "placeCard", "handIdx": 0},
        "endPlayerTurn",
        hero,
        "endPlayerTurn",
        "endPlayerTurn",
        "endPlayerTurn",
        {"command": "useAttackHero", "cardAttacker": {"x": 0, "y": 0}},
        deck=deck,
    )
    write(
        "engine.py",
        source_with("no thaw").replace(
            'refuse(striker["frozen"], FROZEN)', 'assert not striker["frozen"] or self.round < 3'
        ),
    )
    printed = cli("shrink", write("a.json", scenario), "--engine", ENGINE, "-o", "small.json").stdout
    assert ("AssertionError" in printed, printed.splitlines()[-1]) == (
        True,
        "A guess: The wrong minions thaw at the end of a turn (rule 3.2)",
    )


def test_cards_shared_between_games_are_blamed_on_the_fresh_copy(cli):
    cli("generate", "--out", ".", "--files", 6)
    write(
        "engine.py",
        SOURCE.replace(
            'return {**card, "frozen": False, "spent": False}',
            "card.update(frozen=False, spent=False)\n    return card",
        ),
    )
    assert json.loads(cli("check", "--engine", ENGINE, "--json").stdout)["faults"][0]["rule"] == "2.1"


def test_a_crash_that_prints_only_a_path_has_a_plain_heading(cli, suite):
    write("engine.py", "import sys; sys.exit(sys.argv[2])")
    assert (
        "FAULT The engine crashed in startGame. This explains 2 failing tests."
        in cli("check", "--engine", ENGINE).stdout
    )


@pytest.mark.skipif(sys.platform != "win32", reason="batch files are Windows' own")
def test_a_file_name_is_no_command_to_a_batch_file(cli):
    write("input/a&md,made&%OS%.json", plain_scenario("getPlayerTurn"))
    cli("check", "--update")
    write("engine.py", SOURCE)
    write("engine.bat", f"@{PYTHON} engine.py %1 %2\r\n")
    assert cli("check", "--engine", ".\\engine.bat {input} {output}").stdout == "1 passed, 0 failed\n"
    assert not Path("made").exists()


@pytest.mark.parametrize(
    "arguments",
    [
        ("check", "--results", "result", "--junit", "result/out_good.json"),
        ("check", "--engine", ENGINE, "--junit", "engine.py"),
        ("shrink", "input/good.json", "--engine", ENGINE, "-o", "engine.py"),
    ],
)
def test_an_engine_and_its_results_are_never_overwritten(cli, suite, arguments):
    write("engine.py", "raise SystemExit(1)")
    cli("run", "input", "--out", "result")
    before = Path(arguments[-1]).read_bytes()
    result = cli(*arguments)
    assert (result.exit_code, "never overwritten" in result.stderr) == (2, True)
    assert Path(arguments[-1]).read_bytes() == before
