"""Runs a bot, and ends it with all its children if it takes too much memory or its runner dies.

Usage: guardian.py RUNNER_PID MEGABYTES PROGRAM... It is a script, and imports nothing of gamebatch.
"""

import os
import signal
import subprocess
import sys
from contextlib import suppress

import psutil

OUT_OF_MEMORY = 97
_POLL_SECONDS = 0.04


def _megabytes(processes: list[psutil.Process]) -> float:
    total = 0
    for process in processes:
        with suppress(psutil.Error):
            total += process.memory_info().rss
    return total / 2**20


def _is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


def _watch(bot: "subprocess.Popen[bytes]", runner: psutil.Process, limit: int) -> int:
    family: list[psutil.Process] = []
    try:
        while _is_alive(runner):
            family = psutil.Process().children(recursive=True)
            if _megabytes(family) > limit:
                return OUT_OF_MEMORY
            with suppress(subprocess.TimeoutExpired):
                code = bot.wait(_POLL_SECONDS)
                if code <= 0:
                    print(f"it was ended by signal {-code}" if code else "it exited", file=sys.stderr)
                return code
        return 1
    finally:
        for process in family:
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
    return _watch(bot, runner, int(limit))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
