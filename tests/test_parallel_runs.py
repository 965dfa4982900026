"""A run on several cores in a process of its own, which forks its workers on Linux, and stopping it."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import ExitStack

import psutil
import pytest

from gamebatch.system.large_files import LARGE_FROM_BYTES
from tests.support import GAMEBATCH, has_ended, posix_only, write
from tests.test_large_inputs import scenario

# A process with a second thread never forks.
WITH_A_THREAD = """
import threading, time
threading.Thread(target=time.sleep, args=[600], daemon=True).start()
"""
SPAWNING = [sys.executable, "-c", WITH_A_THREAD + "from gamebatch.cli import main; main()"]


def wait_until(holds):
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def workers_of(parent):
    """Those that are ready, and so have a thread that waits for the parent's end."""
    return [child for child in parent.children() if child.num_threads() == 2]


@posix_only
@pytest.mark.parametrize(
    ("victim", "number", "code"),
    [
        ("worker", "SIGKILL", 2),
        ("worker", "SIGTERM", 2),
        ("parent", "SIGINT", 130),
        ("parent", "SIGTERM", 143),
        ("parent", "SIGKILL", -9),
    ],
)
@pytest.mark.parametrize("program", [GAMEBATCH, SPAWNING], ids=["as usual", "spawned"])
def test_a_run_that_is_stopped_leaves_no_output_and_no_process(tmp_path, program, victim, number, code):
    value = scenario()
    value["games"] *= 100
    write(tmp_path / "a.json", json.dumps(value))
    command = [*program, "run", "a.json", "-o", "out.json", "--jobs", "3"]
    with ExitStack() as stack:
        run = stack.enter_context(subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True))
        stack.callback(run.kill)
        parent = psutil.Process(run.pid)
        wait_until(lambda: len(workers_of(parent)) == 3)
        workers = workers_of(parent)
        # The run cannot end while this worker stands still.
        workers[0].suspend()
        wait_until(lambda: any(tmp_path.glob(".gamebatch-*")))
        (workers[0] if victim == "worker" else parent).send_signal(getattr(signal, number))
        if code == -9 or (victim, number) == ("worker", "SIGTERM"):
            workers[0].resume()
        said = run.communicate(timeout=60)[1]
    assert run.returncode == code
    assert ("a worker process was killed" in said) == (victim == "worker")
    assert "Traceback" not in said
    assert all(has_ended(worker.pid) for worker in workers)
    # Nothing can tidy the hidden draft after the run itself is killed outright.
    assert [name for name in os.listdir(tmp_path) if code != -9 or name[0] != "."] == ["a.json"]


@pytest.mark.skipif(sys.platform != "linux", reason="workers are forked only on Linux")
@pytest.mark.parametrize(("name", "code"), [("SIGINT", 130), ("SIGTERM", 143), ("SIGHUP", 129)])
def test_a_signal_in_the_middle_of_a_fork_ends_the_run_quietly(tmp_path, name, code):
    value = scenario()
    value["games"] *= 30
    write(tmp_path / "a.json", json.dumps(value))
    program = f"""
import os, signal
def stop():
    signal.raise_signal(signal.{name})
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, signal.SIG_DFL)
os.register_at_fork(after_in_parent=stop, after_in_child=stop)
from gamebatch.cli import main
main()
"""
    command = [sys.executable, "-c", program, "run", "a.json", "-o", "out.json", "--jobs", "3"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False, timeout=60)
    assert "Traceback" not in run.stderr
    assert run.returncode == code
    assert os.listdir(tmp_path) == ["a.json"]


@pytest.mark.parametrize("program", [GAMEBATCH, SPAWNING], ids=["as usual", "spawned"])
@pytest.mark.parametrize("last_command", ["getPlayerTurn", "noSuchCommand"])
def test_workers_give_what_one_process_gives(tmp_path, program, last_command):
    value = scenario()
    value["games"] = json.loads(json.dumps(value["games"] * 30))
    value["games"][30]["actions"].append({"command": last_command})
    size = write(tmp_path / "a.json", json.dumps(value)).stat().st_size
    assert size > LARGE_FROM_BYTES

    def outcome(*flags):
        output = write(tmp_path / "out.json", "older")
        command = [*program, "run", "a.json", "-o", "out.json", *flags]
        run = subprocess.run(command, cwd=tmp_path, capture_output=True, check=False)
        return run.returncode, run.stdout, run.stderr, output.read_bytes()

    whole = outcome("--jobs", "1")
    assert (whole[-1] == b"older") == (last_command == "noSuchCommand")
    assert outcome("--jobs", "2") == outcome("--jobs", "4") == whole
    assert sorted(os.listdir(tmp_path)) == ["a.json", "out.json"]


@pytest.mark.parametrize("opening", ["", WITH_A_THREAD], ids=["alone", "with a thread"])
def test_only_a_lone_thread_on_linux_forks(opening):
    program = opening + "from gamebatch.system.workers import can_fork; print(can_fork())"
    printed = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert printed.strip() == str(sys.platform == "linux" and not opening)
