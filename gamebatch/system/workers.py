"""Worker processes, and a pool of them. They leave Ctrl-C to their parent, and never outlive it."""

import multiprocessing
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from typing import Any, NamedTuple, TypeVar

from gamebatch.documents.errors import Diagnostic, ScenarioError

T = TypeVar("T")
_CLEAN_UP_SECONDS = 5
_SECONDS_BETWEEN_CHECKS = 0.05
_KILLED = "a worker process was killed, perhaps for lack of memory; run it again, or with fewer jobs"


class WorkerLostError(ScenarioError):
    """A worker's process ended before it answered."""


class _Failure(NamedTuple):
    """What a worker sends in place of an answer."""

    error: Exception


class Worker:
    """A process that calls `main(pipe, *arguments)`. What that sends, or raises, comes out of `receive`.

    It is spawned, so it has nothing in its memory but what it is sent. With `may_fork` it is a copy of
    this process where that is safe, and so has nothing to import.
    """

    def __init__(self, main: Callable[..., None], *arguments: object, may_fork: bool = False) -> None:
        method = "fork" if may_fork and can_fork() else "spawn"
        context: Any = multiprocessing.get_context(method)
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_live, args=(main, theirs, arguments), daemon=True)
        with theirs, _signals_held(method):
            self._process.start()

    def send(self, message: object) -> None:
        # If it has ended, `receive` says why.
        with suppress(ConnectionError):
            self._pipe.send(message)

    def receive(self) -> Any:
        try:
            message = self._pipe.recv()
        except (EOFError, OSError):
            self.kill()
            raise WorkerLostError([Diagnostic("--jobs", _KILLED)]) from None
        if isinstance(message, _Failure):
            raise message.error
        return message

    def call(self, job: Callable[..., T], arguments: tuple[object, ...], is_late: Callable[[], bool]) -> T:
        """For a worker that does `serve_jobs`. A late job raises TimeoutError, and ends the process."""
        self.send((job, arguments))
        while not is_late():
            if self._has_answered():
                result: T = self.receive()
                return result
        self._process.terminate()
        self.close()
        raise TimeoutError

    def _has_answered(self) -> bool:
        try:
            return bool(self._pipe.poll(_SECONDS_BETWEEN_CHECKS))
        except OSError:
            # This is how Windows says that the process has ended.
            return True

    def is_alive(self) -> bool:
        return bool(self._process.is_alive())

    def close(self) -> None:
        """Give it a moment to tidy up and end by itself."""
        self._pipe.close()
        self._process.join(_CLEAN_UP_SECONDS)
        self.kill()

    def kill(self) -> None:
        self._process.kill()
        self._process.join()
        self._pipe.close()


class Pool(ThreadPoolExecutor):
    """Runs each job in a worker, for which a thread waits. So a job that hangs or dies harms no other.

    A job may take at most `seconds`. Each worker calls `prepare` first. Shutting down ends all jobs.
    """

    def __init__(
        self, size: int, seconds: float = float("inf"), prepare: Callable[[], None] | None = None
    ) -> None:
        super().__init__(size)
        self._seconds = seconds
        self._prepare = prepare
        self._idle: list[Worker] = []
        self._is_closing = False

    def submit(self, job: Callable[..., T], /, *arguments: Any) -> Future[T]:  # type: ignore[override]
        """The job and its arguments must pickle."""
        return super().submit(self._run, job, arguments)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = True) -> None:
        self._is_closing = True
        super().shutdown(cancel_futures=True)
        while self._idle:
            self._idle.pop().close()

    def _run(self, job: Callable[..., T], arguments: tuple[object, ...]) -> T:
        worker = self._take_worker()
        deadline = time.monotonic() + self._seconds
        try:
            return worker.call(job, arguments, lambda: self._is_closing or time.monotonic() >= deadline)
        finally:
            self._idle.append(worker)

    def _take_worker(self) -> Worker:
        with suppress(IndexError):
            while not (worker := self._idle.pop()).is_alive():
                worker.close()
            return worker
        return Worker(serve_jobs, self._prepare)


def serve_jobs(pipe: Connection, prepare: Callable[[], None] | None = None) -> None:
    """The `main` of a worker that does one job after another."""
    if prepare:
        prepare()
    while True:
        job, arguments = pipe.recv()
        try:
            pipe.send(job(*arguments))
        except Exception as error:
            pipe.send(_failure(error))


def can_fork() -> bool:
    """Only on Linux, and with no other thread, whose locks the copy would wait for."""
    return sys.platform == "linux" and threading.active_count() == 1


def lower_priority(further: bool = False) -> None:
    """Let other processes go first: with `further`, even those that have called this without it."""
    if sys.platform == "win32":
        import psutil

        psutil.Process().nice(psutil.IDLE_PRIORITY_CLASS if further else psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(10 if further else 5)


@contextmanager
def _signals_held(method: str) -> Iterator[None]:
    """Put off signals while a worker starts. It inherits that, and lets them in once it is ready."""
    if sys.platform == "win32":
        yield
    else:
        if method == "spawn":
            # The first spawn would start this helper, which lets signals in again.
            resource_tracker.ensure_running()
        before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _live(main: Callable[..., None], pipe: Connection, arguments: tuple[object, ...]) -> None:
    """A worker's whole life."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    if sys.platform != "win32":
        for number in (signal.SIGTERM, signal.SIGHUP):
            # A copy has its parent's handlers.
            if callable(signal.getsignal(number)):
                signal.signal(number, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGTERM, signal.SIGHUP])
    try:
        main(pipe, *arguments)
    except Exception as error:
        # If the error is that the parent has closed the pipe, there is nobody to tell.
        with suppress(OSError):
            pipe.send(_failure(error))


def _failure(error: Exception) -> _Failure:
    # A traceback cannot be pickled, but a note can.
    error.add_note("In a worker:\n" + "".join(traceback.format_tb(error.__traceback__)))
    return _Failure(error)


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        if sys.platform != "win32" and callable(signal.getsignal(signal.SIGTERM)):
            # It has programs of its own to end first. On Windows they end with it.
            signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)
            time.sleep(_CLEAN_UP_SECONDS)
        os._exit(1)
