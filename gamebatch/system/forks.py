"""A copy of this process as a worker. It has nothing to import, so it starts at once."""

import os
import signal
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import IO


def can_fork() -> bool:
    """Only on Linux, and with no other thread, whose locks the copy would wait for."""
    with suppress(OSError):
        return sys.platform == "linux" and len(os.listdir("/proc/self/task")) == 1
    return False


class Fork:
    """Like `subprocess.Popen` with two pipes, for a function that is given their other ends."""

    def __init__(
        self,
        live: Callable[[IO[bytes], IO[bytes]], None],
        incoming: IO[bytes] | None,
        not_inherited: Iterable[IO[bytes]],
    ) -> None:
        self.stdin: IO[bytes] | None = None
        if incoming is None:
            incoming, self.stdin = _pipe()
        self.stdout, outgoing = _pipe()
        self._code: int | None = None
        parent = os.getpid()
        try:
            self._pid = _fork()
            if self._pid == 0:
                for pipe in filter(None, (self.stdin, self.stdout, *not_inherited)):
                    pipe.close()
                live(incoming, outgoing)
        finally:
            # Whatever happens, the copy must not go on with its parent's work.
            if os.getpid() != parent:
                os._exit(1)
            incoming.close()
            outgoing.close()

    def wait(self) -> int:
        if self._code is None:
            try:
                self._code = os.waitstatus_to_exitcode(os.waitpid(self._pid, 0)[1])
            except ChildProcessError:
                # Where SIGCHLD is ignored, no exit code is kept.
                self._code = 0
        return self._code

    def kill(self) -> None:
        if self._code is None and sys.platform == "linux":
            with suppress(ProcessLookupError):
                os.kill(self._pid, signal.SIGKILL)


def _fork() -> int:
    if sys.platform != "linux":
        raise NotImplementedError
    pid = os.fork()
    if pid == 0:
        # In a group of its own, a worker leaves Ctrl-C to its parent.
        os.setpgid(0, 0)
    return pid


def _pipe() -> tuple[IO[bytes], IO[bytes]]:
    reading, writing = os.pipe()
    return open(reading, "rb"), open(writing, "wb")
