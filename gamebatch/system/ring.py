"""Processes in a ring, each of which passes small messages to the next.

They are forked where that is safe, or spawned. When one ends, the others see its pipes close and end too.
This does without multiprocessing, which alone takes a tenth of the time of a 40 MB run.
"""

import os
import pickle
import sys
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import IO, TYPE_CHECKING, Any

from gamebatch.documents.errors import ScenarioError, file_error
from gamebatch.system.files import PACKAGE_FOLDER
from gamebatch.system.forks import Fork, can_fork
from gamebatch.system.signals import release_signals, signals_held

if TYPE_CHECKING:
    from subprocess import Popen

    _Worker = Fork | Popen[bytes]

_GAVE_UP = 3
_START = """
import sys
sys.path[:] = sys.argv[1:]
from gamebatch.system.ring import join
from {module} import {function}
join({function})
"""


class BrokenRingError(Exception):
    """Another process has given up."""


class Ring:
    """A ring of one, in which a process gets its own messages."""

    def __init__(self) -> None:
        self._waiting: deque[Any] = deque()

    def send(self, message: object) -> None:
        self._waiting.append(message)

    def receive(self) -> Any:
        return self._waiting.popleft()


class _Pipes(Ring):
    def __init__(self, incoming: IO[bytes], outgoing: IO[bytes]) -> None:
        self._incoming = incoming
        self._outgoing = outgoing

    def send(self, message: object) -> None:
        try:
            pickle.dump(message, self._outgoing)
            self._outgoing.flush()
        except OSError:
            raise BrokenRingError from None

    def receive(self) -> Any:
        try:
            return pickle.load(self._incoming)
        except (EOFError, OSError, pickle.UnpicklingError):
            raise BrokenRingError from None


def usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    # Windows can wait for no more workers than this.
    return min(cores or 1, 61)


def killed_worker() -> ScenarioError:
    cause = "a worker process was killed, perhaps for lack of memory; run it again, or with fewer jobs"
    return file_error("--jobs", cause)


@contextmanager
def ring_with(count: int, work: Callable[[Ring], None]) -> Iterator[Ring]:
    """This process and `count` workers that call `work`. It ends when they have, and none outlives it.

    Raises BrokenRingError if `work` raised anything, and ScenarioError if a worker was killed.
    """
    if not count:
        yield Ring()
        return
    workers: list[_Worker] = []
    try:
        # Python prints and drops what a signal handler raises in the middle of a fork.
        with signals_held("SIGINT", "SIGTERM", "SIGHUP"):
            for _ in range(count):
                workers.append(_start(work, workers))
        assert workers[0].stdin
        assert workers[-1].stdout
        is_broken = False
        try:
            yield _Pipes(workers[-1].stdout, workers[0].stdin)
        except BrokenRingError:
            is_broken = True
        _close_pipes(workers)
        codes = {worker.wait() for worker in workers}
        if codes - {0, _GAVE_UP}:
            raise killed_worker()
        if is_broken or _GAVE_UP in codes:
            raise BrokenRingError
    finally:
        for worker in workers:
            worker.kill()
            worker.wait()
        _close_pipes(workers)


def _start(work: Callable[[Ring], None], earlier: "list[_Worker]") -> "_Worker":
    incoming = earlier[-1].stdout if earlier else None
    if can_fork():
        return Fork(partial(_live, work), incoming, [worker.stdin for worker in earlier if worker.stdin])
    return _spawn(work, incoming)


def _spawn(work: Callable[[Ring], None], incoming: IO[bytes] | None) -> "Popen[bytes]":
    import subprocess

    program = _START.format(module=work.__module__, function=work.__name__)
    # In a group of its own, a worker leaves Ctrl-C to its parent.
    apart: dict[str, Any]
    if sys.platform == "win32":
        apart = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    else:
        apart = {"process_group": 0}
    command = [sys.executable, "-S", "-c", program, *sys.path, os.path.dirname(PACKAGE_FOLDER)]
    worker = subprocess.Popen(command, stdin=incoming or subprocess.PIPE, stdout=subprocess.PIPE, **apart)
    if incoming:
        incoming.close()
    return worker


def _close_pipes(workers: "list[_Worker]") -> None:
    for worker in workers:
        for pipe in filter(None, (worker.stdin, worker.stdout)):
            with suppress(OSError):
                pipe.close()


def join(work: Callable[[Ring], None]) -> None:
    """Where a spawned worker starts."""
    incoming, outgoing = sys.stdin.buffer, sys.stdout.buffer
    sys.stdin, sys.stdout = open(os.devnull), open(os.devnull, "w")  # noqa: SIM115
    _live(work, incoming, outgoing)


def _live(work: Callable[[Ring], None], incoming: IO[bytes], outgoing: IO[bytes]) -> None:
    """A worker's whole life."""
    release_signals("SIGTERM", "SIGHUP")
    try:
        work(_Pipes(incoming, outgoing))
    except Exception:
        # The parent does the work again alone, and so meets the same error.
        os._exit(_GAVE_UP)
    os._exit(0)
