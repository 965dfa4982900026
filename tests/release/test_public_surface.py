"""Programs written against a release keep working. Later code may add to it, and never remove."""

import inspect
import signal
import subprocess
import sys
from functools import cache, partial
from importlib.util import find_spec

import pytest

import gamebatch
from tests.release.comparing import assert_keeps
from tests.stored import observing
from tests.support import GAMEBATCH, posix_only

SURFACES = [observing.load("surface", release) for release in observing.RELEASES]
MODULES = [
    "gamebatch",
    "gamebatch.plugin",
    "gamebatch.kit",
    *["gamebatch.env"] * bool(find_spec("pettingzoo")),
]
# CHANGELOG.md says why.
DROPPED_KEYS = {"testcase.file"}


@cache
def todays_names():
    return observing.public_names(MODULES)


def of_every_release(part):
    return [pytest.param(*item, id=item[0]) for surface in SURFACES for item in surface[part].items()]


@pytest.mark.parametrize(("name", "before"), of_every_release("names"))
def test_a_public_name_takes_the_same_arguments(name, before):
    if name.startswith("gamebatch.env"):
        pytest.importorskip("pettingzoo")
    now = todays_names()[name]
    if before is None:
        return
    by_position = [parameter for parameter in before if parameter["kind"] != "KEYWORD_ONLY"]
    assert now[: len(by_position)] == by_position
    defaults = {parameter["name"]: parameter["default"] for parameter in now}
    for parameter in before:
        assert defaults.pop(parameter["name"]) == parameter["default"]
    assert None not in defaults.values(), "a new parameter needs a default"


@pytest.mark.parametrize(
    ("name", "base"),
    [
        ("ScenarioError", ValueError),
        ("IllegalMove", ValueError),
        ("ExpectationError", AssertionError),
        ("ScenarioWarning", UserWarning),
    ],
)
def test_an_exception_is_caught_as_it_was(name, base):
    assert issubclass(getattr(gamebatch, name), base)


def test_a_refusal_is_a_rule_and_a_message():
    assert list(inspect.signature(gamebatch.plugin.Refusal).parameters)[:2] == ["rule", "message"]
    assert tuple(gamebatch.plugin.Refusal("1", "No.")) == ("1", "No.")


@pytest.mark.parametrize(("command", "flags"), of_every_release("flags"))
def test_a_command_keeps_its_flags(run, command, flags):
    assert_keeps(flags, observing.flags(run, *command.split()))


@pytest.mark.parametrize(
    "stored",
    [call for surface in SURFACES for call in surface["calls"]],
    ids=lambda stored: " ".join(stored["words"]),
)
def test_a_call_keeps_its_exit_code_and_its_reports_keys(run, stored):
    observing.prepare_calls()
    now = observing.call(run, stored["words"], stored["keys"])
    assert now["exitCode"] == stored["exitCode"]
    for report, keys in stored["keys"].items():
        assert set(keys) - set(now["keys"][report]) <= DROPPED_KEYS, f"{report} has lost keys"


@posix_only
def test_ctrl_c_exits_with_130(run):
    # A job in the background inherits an ignored Ctrl-C.
    restore = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    observing.prepare_calls()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen([*GAMEBATCH, "check", "good", "--watch"], **pipes, preexec_fn=restore) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130


@pytest.mark.parametrize("surface", SURFACES, ids=observing.RELEASES)
def test_a_bot_is_sent_the_same_messages(run, surface):
    def without_seeds(messages):
        return [each | {key: type(each.get(key)).__name__ for key in ("id", "seed")} for each in messages]

    now = observing.protocol_messages(run, "--seed", "0", "--no-sandbox")
    assert_keeps(without_seeds(surface["protocol"]), without_seeds(now))


@pytest.mark.parametrize(
    ("options", "code"),
    [
        (["--gamebatch", "good"], 0),
        (["--gamebatch", "good", "--gamebatch", "wrong"], 1),
        (["-o", "gamebatch_suites=good", "-o", "gamebatch_edition=classic"], 0),
        (["-o", "gamebatch_suites=good", "-o", "gamebatch_edition=neither"], 4),
    ],
)
def test_pytest_keeps_its_options(run, monkeypatch, options, code):
    observing.prepare_calls()
    observing.write_files({"pytest.ini": "[pytest]\n"})
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    command = [sys.executable, "-m", "pytest", "-p", "gamebatch.pytest_plugin", "--strict-config", *options]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == code, done.stdout + done.stderr
