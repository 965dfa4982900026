"""Runs a bot, and ends it with all its children if it takes too much memory or its runner dies.

Usage: guardian.py RUNNER_PID MEGABYTES PROGRAM... It is a script, and imports nothing of gamebatch.
"""

import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress

import psutil

OUT_OF_MEMORY = 97
_POLL_SECONDS = 0.04
_IDLE_CENSUS_SECONDS = 1
# After an exact count of memory, the next waits this many times as long as it took, and at most a second.
_REST_FACTOR = 20


def _family() -> list[psutil.Process]:
    return psutil.Process().children(recursive=True)


def _activity(process: psutil.Process) -> object:
    """Something that changes whenever the process runs."""
    try:
        return process.cpu_times(), process.num_ctx_switches()
    except psutil.Error:
        return None


class _Census:
    """Lists the bot's processes. That reads every process of the machine, so an idle bot is seldom listed."""

    def __init__(self) -> None:
        self.family: list[psutil.Process] = []
        self._activity: list[object] = []
        self._due = 0.0

    def take_if_needed(self) -> None:
        activity = [_activity(process) for process in self.family]
        if activity != self._activity or time.monotonic() >= self._due:
            self.family = _family()
            self._activity = activity
            self._due = time.monotonic() + _IDLE_CENSUS_SECONDS


def _resident(process: psutil.Process) -> int:
    try:
        return process.memory_info().rss
    except psutil.Error:
        return 0


def _bytes_held(family: list[psutil.Process]) -> int:
    """The memory of these processes, where a page that they share counts once."""
    own, shared = 0, 0
    for process in family:
        try:
            memory = process.memory_full_info()
        except psutil.Error:
            # Some systems give these details only to an administrator.
            own += _resident(process)
            continue
        if proportional := getattr(memory, "pss", None):
            # Linux divides each shared page among the processes that use it.
            own += proportional
        else:
            own += memory.uss
            shared = max(shared, memory.rss - memory.uss)
    return own + shared


class _MemoryLimit:
    def __init__(self, megabytes: int) -> None:
        self._bytes = megabytes * 2**20
        self._next_count = 0.0

    def is_exceeded(self, family: list[psutil.Process]) -> bool:
        """Resident sizes are cheap to read and usually settle it. An exact count walks every page."""
        sizes = [_resident(process) for process in family]
        if max(sizes, default=0) > self._bytes:
            return True
        started = time.monotonic()
        if sum(sizes) <= self._bytes or started < self._next_count:
            return False
        # A child that starts or ends during a count can make it too high, so a second count must agree.
        is_over = _bytes_held(family) > self._bytes and _bytes_held(_family()) > self._bytes
        finished = time.monotonic()
        self._next_count = finished + min((finished - started) * _REST_FACTOR, 1)
        return is_over


def _is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


def _watch(bot: "subprocess.Popen[bytes]", runner: psutil.Process, limit: _MemoryLimit) -> int:
    census = _Census()
    # Popen.wait with a time-out keeps waking up to look.
    waiter = threading.Thread(target=bot.wait, daemon=True)
    waiter.start()
    try:
        while _is_alive(runner):
            census.take_if_needed()
            if limit.is_exceeded(census.family):
                return OUT_OF_MEMORY
            waiter.join(_POLL_SECONDS)
            if (code := bot.returncode) is not None:
                if code <= 0:
                    print(f"it was ended by signal {-code}" if code else "it exited", file=sys.stderr)
                return code
        return 1
    finally:
        for process in census.family:
            with suppress(psutil.Error):
                process.kill()
        bot.kill()
        # A child whose own parent has gone is no longer in the family, but is still in the group.
        if sys.platform != "win32" and not _is_alive(runner):
            os.killpg(0, signal.SIGKILL)


def main(runner_pid: str, limit: str, *program: str) -> int:
    runner = psutil.Process(int(runner_pid))
    try:
        bot = subprocess.Popen(program, stdin=sys.stdin, stdout=sys.stdout, stderr=sys.stderr)
    except OSError as error:
        print(f"cannot start {program[0]}: {error.strerror}", file=sys.stderr)
        return 1
    return _watch(bot, runner, _MemoryLimit(int(limit)))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
