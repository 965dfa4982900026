"""Stopping a run on several cores."""

import json
import os
import signal
import subprocess
import time
from contextlib import ExitStack

import psutil
import pytest

from tests.support import GAMEBATCH, has_ended, posix_only, write
from tests.test_large_inputs import scenario


def wait_until(holds):
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.005)


@posix_only
@pytest.mark.parametrize(
    ("victim", "number", "code"),
    [
        ("worker", "SIGKILL", 2),
        ("parent", "SIGINT", 130),
        ("parent", "SIGTERM", 143),
        ("parent", "SIGKILL", -9),
    ],
)
def test_a_run_that_is_stopped_leaves_no_output_and_no_process(tmp_path, victim, number, code):
    value = scenario()
    value["games"] *= 100
    write(tmp_path / "a.json", json.dumps(value))
    command = [*GAMEBATCH, "run", "a.json", "-o", "out.json", "--jobs", "3"]
    with ExitStack() as stack:
        run = stack.enter_context(subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True))
        stack.callback(run.kill)
        parent = psutil.Process(run.pid)
        wait_until(lambda: sum("-S" in child.cmdline() for child in parent.children()) == 2)
        workers = parent.children()
        # The run cannot end while this worker stands still.
        workers[0].suspend()
        wait_until(lambda: any(draft.stat().st_size for draft in tmp_path.glob(".gamebatch-*")))
        (workers[0] if victim == "worker" else parent).send_signal(getattr(signal, number))
        if code == -9:
            workers[0].resume()
        said = run.communicate(timeout=60)[1]
    assert run.returncode == code
    assert ("a worker process was killed" in said) == (victim == "worker")
    assert "Traceback" not in said
    assert all(has_ended(worker.pid) for worker in workers)
    # Nothing can tidy the hidden draft after the run itself is killed outright.
    assert [name for name in os.listdir(tmp_path) if code != -9 or name[0] != "."] == ["a.json"]
