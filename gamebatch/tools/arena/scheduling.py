"""Spreading games over processes or a cluster. They come back in order, a bounded number at a time."""

import re
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from importlib import import_module
from typing import Any, NamedTuple

from gamebatch.documents.errors import ScenarioError, file_error
from gamebatch.documents.text import clip, printable, show
from gamebatch.system.workers import Pool
from gamebatch.tools.arena.matches import Fixture, Played, play_here, play_in_pool
from gamebatch.tools.arena.shipping import pack, play_on_worker

_LARGEST_BATCH = 200
_BATCHES_FOR_EACH_WORKER = 3
_CONNECT_SECONDS = 10


class Workers(NamedTuple):
    jobs: int
    scheduler: str | None
    notify: Callable[[str], None]


def play(fixture: Fixture, numbers: Sequence[int], workers: Workers) -> Generator[Played, None, None]:
    jobs, scheduler, notify = workers
    if not numbers:
        return
    if scheduler is not None:
        yield from _on_cluster(fixture, numbers, scheduler, notify)
    elif jobs == 1:
        yield from play_here(fixture, numbers)
    else:
        with Pool(jobs) as pool:
            yield from _in_batches(
                numbers, lambda batch: pool.submit(play_in_pool, fixture, batch), lambda: jobs, 0.25
            )


def _in_batches(
    numbers: Sequence[int], submit: Callable[[Sequence[int]], Any], workers: Callable[[], int], seconds: float
) -> Iterator[Played]:
    """Batches start small, and grow to take about `seconds` each."""
    pending: deque[Any] = deque()
    started, finished = time.monotonic(), 0
    while numbers or pending:
        count = workers()
        while numbers and len(pending) < count * _BATCHES_FOR_EACH_WORKER:
            rate = finished / count / max(time.monotonic() - started, 1e-3)
            # Near the end they shrink again, so that no worker is left to finish alone.
            size = max(1, min(int(rate * seconds), _LARGEST_BATCH, len(numbers) // (count * 2)))
            pending.append(submit(numbers[:size]))
            numbers = numbers[size:]
        batch = pending.popleft().result()
        finished += len(batch)
        yield from batch


def _on_cluster(
    fixture: Fixture, numbers: Sequence[int], address: str, notify: Callable[[str], None]
) -> Iterator[Played]:
    if not re.fullmatch(r"((tcp|tls|ws|wss)://)?[\w.:\[\]-]+:[0-9]{1,5}", address):
        raise file_error("--scheduler", f"expected an address such as tcp://HOST:8786, found {show(address)}")
    try:
        distributed = import_module("distributed")
    except ImportError:
        cause = 'this needs dask.distributed; install gamebatch with its extra: pip install ".[cluster]"'
        raise file_error("--scheduler", cause) from None
    parcel = pack(fixture)
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        with client:
            if not client.nthreads():
                notify("the scheduler has no workers yet; waiting for one")

            def submit(batch: Sequence[int]) -> Any:
                # A batch may run twice when a worker dies. That is harmless, since it writes nothing.
                return client.submit(play_on_worker, parcel, batch, pure=False, retries=2)

            yield from _in_batches(numbers, submit, lambda: max(1, sum(client.nthreads().values())), 3)
    except ScenarioError:
        raise
    except Exception as error:
        cause = clip(printable(f"{type(error).__name__}: {error}"), 300)
        raise file_error(address, f"the cluster failed, or its workers lack gamebatch: {cause}") from None
