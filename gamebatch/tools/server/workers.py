"""Slow work for the server, in worker processes that are behind it in priority."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from gamebatch.system.workers import Pool, WorkerLostError, lower_priority

T = TypeVar("T")


class JobError(Exception):
    """A job failed, ran out of time or lost its process. The message is for the server's owner."""


class Workers:
    def __init__(self, most: int, seconds: float) -> None:
        self._seconds = seconds
        self._pool = Pool(most, seconds, prepare=lower_priority)

    async def run(self, job: Callable[..., T], *arguments: object) -> T:
        """The job and its arguments must pickle. Raises JobError."""
        try:
            return await asyncio.wrap_future(self._pool.submit(job, *arguments))
        except TimeoutError:
            raise JobError(f"it took more than {self._seconds:g} seconds") from None
        except WorkerLostError:
            raise JobError("its process ended") from None
        except Exception as error:
            raise JobError(str(error)) from None

    def close(self) -> None:
        self._pool.shutdown()
