"""Processes for slow work. Each job has one to itself, so that a job that hangs holds up no other."""

import asyncio
import multiprocessing
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection
from time import monotonic
from typing import TypeVar

from gamebatch.documents.errors import LocatedError
from gamebatch.system.workers import lower_priority, start_worker

T = TypeVar("T")
_SECONDS_BETWEEN_CHECKS = 0.05


class JobError(Exception):
    """A job failed, ran out of time or lost its process. The message is for the server's owner."""


class ProcessEndedError(JobError):
    pass


class Worker:
    """One process, behind the server in priority. With `goes_last`, it is behind the other workers too."""

    def __init__(self, goes_last: bool = False) -> None:
        # A spawned process inherits nothing, so a bot has no game in its memory but the view that it is sent.
        context = multiprocessing.get_context("spawn")
        try:
            self.pipe, theirs = context.Pipe()
            self.process = context.Process(target=_work, args=(theirs, goes_last), daemon=True)
            with theirs:
                self.process.start()
        except OSError as error:
            raise JobError(f"no process could be started: {error}") from None

    def call(self, job: Callable[..., T], arguments: tuple[object, ...], is_late: Callable[[], bool]) -> T:
        """Blocks, and raises JobError or TimeoutError. A late job is ended with its process."""
        answer: tuple[T, str | None] | None = None
        try:
            self.pipe.send((job, arguments))
            while answer is None and not is_late():
                if self.pipe.poll(_SECONDS_BETWEEN_CHECKS):
                    answer = self.pipe.recv()
        except (EOFError, OSError):
            self.close()
            raise ProcessEndedError("its process ended") from None
        if answer is None:
            self.close()
            raise TimeoutError
        result, failure = answer
        if failure is not None:
            raise JobError(failure)
        return result

    def close(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


class Workers:
    def __init__(self, most: int, seconds: float) -> None:
        self._seconds = seconds
        # A thread waits for each busy process, and further jobs wait for a thread.
        self._threads = ThreadPoolExecutor(most)
        self._all: set[Worker] = set()
        self._idle: list[Worker] = []

    async def run(self, job: Callable[..., T], *arguments: object) -> T:
        """The job and its arguments must pickle. Raises JobError."""
        return await asyncio.wrap_future(self._threads.submit(self._run, job, arguments))

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in list(self._all):
            worker.process.kill()

    def _run(self, job: Callable[..., T], arguments: tuple[object, ...]) -> T:
        worker = self._take()
        deadline = monotonic() + self._seconds
        try:
            return worker.call(job, arguments, lambda: monotonic() >= deadline)
        except TimeoutError:
            raise JobError(f"it took more than {self._seconds:g} seconds") from None
        finally:
            if worker.pipe.closed:
                self._all.discard(worker)
            else:
                self._idle.append(worker)

    def _take(self) -> Worker:
        with suppress(IndexError):
            while not (worker := self._idle.pop()).process.is_alive():
                worker.close()
                self._all.discard(worker)
            return worker
        worker = Worker()
        self._all.add(worker)
        return worker


def _work(pipe: Connection, goes_last: bool) -> None:
    start_worker()
    lower_priority(further=goes_last)
    with suppress(EOFError, OSError):
        while True:
            job, arguments = pipe.recv()
            try:
                pipe.send((job(*arguments), None))
            except (LocatedError, JobError) as error:
                pipe.send((None, str(error)))
