"""Processes for slow work. Each job has one to itself, so that a job that hangs holds up no other."""

import asyncio
import multiprocessing
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from gamebatch.documents.errors import LocatedError
from gamebatch.system.workers import lower_priority, start_worker

T = TypeVar("T")


class JobError(Exception):
    """A job failed, ran out of time or lost its process. The message is for the server's owner."""


class Workers:
    def __init__(self, most: int, seconds: float) -> None:
        self._seconds = seconds
        # A thread waits for each busy process, and further jobs wait for a thread.
        self._threads = ThreadPoolExecutor(most)
        self._all: set[_Worker] = set()
        self._idle: list[_Worker] = []

    async def run(self, job: Callable[..., T], *arguments: object) -> T:
        """The job and its arguments must pickle. Raises JobError."""
        result: T = await asyncio.wrap_future(self._threads.submit(self._run, job, arguments))
        return result

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in list(self._all):
            worker.process.kill()

    def _run(self, job: Callable[..., Any], arguments: tuple[object, ...]) -> Any:
        worker = self._take()
        try:
            worker.pipe.send((job, arguments))
            if not worker.pipe.poll(self._seconds):
                raise TimeoutError(f"it took more than {self._seconds:g} seconds")
            result, failure = worker.pipe.recv()
        except (EOFError, OSError) as error:
            self._discard(worker)
            raise JobError(str(error) or "its process ended") from None
        self._idle.append(worker)
        if failure:
            raise JobError(failure)
        return result

    def _take(self) -> "_Worker":
        with suppress(IndexError):
            while not (worker := self._idle.pop()).process.is_alive():
                self._discard(worker)
            return worker
        try:
            worker = _Worker()
        except OSError as error:
            raise JobError(f"no process could be started: {error}") from None
        self._all.add(worker)
        return worker

    def _discard(self, worker: "_Worker") -> None:
        worker.process.kill()
        worker.process.join()
        worker.pipe.close()
        self._all.discard(worker)


class _Worker:
    def __init__(self) -> None:
        # A spawned process inherits nothing, so a bot has no game in its memory but the view that it is sent.
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_work, args=(theirs,), daemon=True)
        with theirs:
            self.process.start()


def _work(pipe: Connection) -> None:
    start_worker()
    lower_priority()
    with suppress(EOFError, OSError):
        while True:
            job, arguments = pipe.recv()
            try:
                pipe.send((job(*arguments), None))
            except LocatedError as error:
                pipe.send((None, str(error)))
