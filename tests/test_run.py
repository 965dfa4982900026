import gc
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import gamebatch
from gamebatch.system.files import write_file
from tests.support import GAMEBATCH, plain_scenario, posix_only, process, read, write

TURN = [{"command": "getPlayerTurn", "output": 1}]
DECK = {"command": "getPlayerDeck", "playerIdx": 1}


def test_prints_the_output_indented_with_no_last_newline(cli):
    result = cli("run", write("a.json", plain_scenario("getPlayerTurn")))
    assert result.stdout == '[\n  {\n    "command": "getPlayerTurn",\n    "output": 1\n  }\n]'
    assert cli("run", write("a.json", plain_scenario("endPlayerTurn"))).stdout == "[]"


def test_version_and_module_form():
    assert process("--version").stdout.decode().split()[:2] == ["gamebatch", gamebatch.__version__]


def test_a_program_that_runs_the_module_goes_on_after_it(tmp_path):
    source = write(tmp_path / "a.json", plain_scenario("endPlayerTurn"))
    command = [sys.executable, "-m", "cProfile", "-m", "gamebatch", "run", source]
    assert b"function calls" in subprocess.run(command, capture_output=True).stdout


def test_a_plain_run_keeps_its_exit_code_and_calls_exit_handlers(tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import atexit; atexit.register(print, 'goodbye')")
    source = write(tmp_path / "a.json", {"games": 1})
    path = os.pathsep.join(filter(None, [str(tmp_path), os.environ.get("PYTHONPATH")]))
    done = process("run", source, env=os.environ | {"PYTHONPATH": path})
    assert done.returncode == 2
    assert done.stdout.strip() == b"goodbye"


def test_one_bad_file_does_not_stop_the_others(cli):
    write("in/a.json", "{")
    write("in/deep/b.JSON", plain_scenario("getPlayerTurn"))
    result = cli("run", "in", "--out", "out")
    assert result.exit_code == 2
    assert "a.json:1:" in result.stderr
    assert read("out/deep/out_b.json") == TURN
    assert not Path("out/out_a.json").exists()


def test_a_folder_of_suites_is_read_as_check_reads_it(cli):
    cli("init", "all/a")
    cli("init", "all/deep/b")
    write("all/loose.json", plain_scenario(DECK))
    assert cli("validate", "all").stdout == "5 files: 0 errors, 0 warnings\n"
    assert cli("run", "all", "--out", "result").exit_code == 0
    assert Path("result/out_loose.json").exists()
    assert cli("check", "all", "--results", "result").stdout == "4 passed, 0 failed\n"


def test_colliding_names_are_refused_before_any_output(cli):
    files = [write(name, plain_scenario()) for name in ("x/a.json", "y/A.json")]
    result = cli("run", *files, "--out", "out")
    assert (result.exit_code, "collide" in result.stderr, Path("out").exists()) == (2, True, False)


def test_fail_on_refusal_names_the_move(cli):
    source = write("a.json", plain_scenario("getPlayerTurn", {"command": "placeCard", "handIdx": 7}))
    assert cli("run", source).exit_code == 0
    result = cli("run", source, "--fail-on-refusal")
    assert result.exit_code == 1
    assert "$.games[0].actions[1]: placeCard was refused by rule 5.0.2" in result.stderr


def test_the_input_is_never_overwritten(cli):
    source = write("a.json", plain_scenario())
    os.link(source, "link.json")
    for target in ("./a.json", "link.json"):
        assert cli("run", source, "-o", target).exit_code == 2
    assert read(source) == plain_scenario()


def test_an_output_file_survives_bad_input(cli):
    write("out.json", "old")
    assert cli("run", write("a.json", plain_scenario("nonsense")), "-o", "out.json").exit_code == 2
    assert Path("out.json").read_text() == "old"


def test_an_output_file_survives_ctrl_c(tmp_path):
    def chunks():
        yield b"new"
        raise KeyboardInterrupt

    target = write(tmp_path / "out.json", "old")
    with pytest.raises(KeyboardInterrupt):
        write_file(str(target), chunks())
    assert (target.read_text(), os.listdir(tmp_path)) == ("old", ["out.json"])


@posix_only
def test_an_output_file_survives_a_full_disk(tmp_path):
    import resource

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    source, target = (
        write(tmp_path / "a.json", plain_scenario(*[DECK] * 50)),
        write(tmp_path / "o.json", "old"),
    )
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    result = process("run", source, "-o", target, preexec_fn=limit_file_size, env=environment)
    assert (result.returncode, b"cannot write the file" in result.stderr) == (2, True)
    assert (target.read_text(), sorted(os.listdir(tmp_path))) == ("old", ["a.json", "o.json"])


def test_a_closed_pipe_ends_quietly(tmp_path):
    source = write(tmp_path / "a.json", plain_scenario(*[DECK] * 3000))
    with subprocess.Popen(
        [*GAMEBATCH, "run", source], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as child:
        child.stdout.read(10)
        child.stdout.close()
        assert (child.stderr.read(), child.wait()) == (b"", 0)


def test_the_size_limit_can_be_changed(cli):
    source = write("a.json", plain_scenario())
    assert "over the limit of 100 bytes; --max-size" in cli("run", source, "--max-size", "100").stderr
    assert cli("run", "-", "--max-size", "100", stdin=source.read_bytes()).exit_code == 2
    assert cli("run", source, "--max-size", "2G").exit_code == 0


def test_library_results_share_nothing_and_the_collector_is_restored():
    scenario = plain_scenario(DECK, DECK)
    untouched = json.dumps(scenario)
    first, second = gamebatch.run(scenario)
    first["output"][0]["colors"].append("Plaid")
    assert second["output"][0]["colors"] == first["output"][1]["colors"] == ["Red"]
    assert (json.dumps(scenario), gc.isenabled()) == (untouched, True)


def test_library_errors_and_warnings():
    with pytest.raises(ValueError, match="unknown command"):
        gamebatch.run(plain_scenario("nonsense"))
    with pytest.raises(gamebatch.ScenarioError, match="lite"):
        gamebatch.run(plain_scenario(), edition="modern")
    with pytest.warns(gamebatch.ScenarioWarning, match='unknown key "extra"'):
        assert gamebatch.run(plain_scenario("getPlayerTurn") | {"extra": 1}) == TURN


@pytest.mark.parametrize(
    "scenario", [plain_scenario(DECK), plain_scenario("nonsense"), plain_scenario(seed=1)]
)
def test_the_short_cut_past_click_changes_nothing(cli, scenario):
    source = write("a.json", scenario)
    short, full = process("run", source), cli("run", source)
    assert (short.returncode, short.stdout) == (full.exit_code, full.stdout_bytes)
    assert short.stderr.decode().splitlines() == full.stderr.splitlines()


@posix_only
@pytest.mark.parametrize(("descriptor", "file", "code"), [(0, "-", 2), (1, "a.json", 0)])
def test_a_closed_standard_stream_gives_no_traceback(cli, descriptor, file, code):
    write("a.json", plain_scenario(DECK))
    result = process("run", file, preexec_fn=lambda: os.close(descriptor))
    assert (result.returncode, b"Traceback" in result.stderr) == (code, False)


@posix_only
def test_a_log_that_standard_output_appends_to_is_kept(cli):
    write("a.json", plain_scenario("getPlayerTurn"))
    with open(write("log", "earlier\n"), "ab") as log:
        subprocess.run([*GAMEBATCH, "run", "a.json", "-o", "/dev/stdout"], stdout=log, check=True)
    assert Path("log").read_text() == f"earlier\n{json.dumps(TURN, indent=2)}"


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize("arguments", [["--help"], ["--version"], ["check", "--help"]])
def test_help_on_a_full_disk_is_one_line_of_error(arguments):
    with open("/dev/full", "wb") as full:
        result = subprocess.run([*GAMEBATCH, *arguments], stdout=full, stderr=subprocess.PIPE, check=False)
    assert (result.returncode, result.stderr.splitlines()) == (
        2,
        [b"gamebatch: error: No space left on device"],
    )
