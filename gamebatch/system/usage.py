"""How much memory and disk a program's processes hold."""

import os
import stat
import time
from collections.abc import Callable, Iterable
from contextlib import suppress

import psutil

# After a costly count, the next waits this many times as long as it took, and at most a second.
_REST_FACTOR = 20
# What even an empty file takes.
_BLOCK_BYTES = 4096


class Paced:
    """Keeps a costly test to a small share of the processor."""

    def __init__(self) -> None:
        self._due = 0.0

    def holds(self, test: Callable[[], bool]) -> bool:
        """The test's answer, or False while it rests."""
        started = time.monotonic()
        if started < self._due:
            return False
        answer = test()
        finished = time.monotonic()
        self._due = finished + min((finished - started) * _REST_FACTOR, 1)
        return answer


class MemoryLimit:
    def __init__(self, megabytes: int) -> None:
        self._bytes = megabytes * 2**20
        self._exact_counts = Paced()

    def is_exceeded(self, family: list[psutil.Process]) -> bool:
        """Resident sizes are cheap to read and usually settle it. An exact count walks every page."""
        sizes = [_resident(process) for process in family]
        if max(sizes, default=0) > self._bytes:
            return True
        # A child that starts or ends during a count can make it too high, so a second count must agree.
        return sum(sizes) > self._bytes and self._exact_counts.holds(
            lambda: all(_bytes_held(family) > self._bytes for _ in range(2))
        )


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


def fills_disk(paths: Iterable[str], pids: Iterable[int], limit: int) -> bool:
    """Whether these files and folders, with the deleted files that the processes hold open, pass it."""
    sizes: dict[tuple[int, int], int] = {}
    for pid in pids:
        with suppress(OSError):
            for name in os.listdir(f"/proc/{pid}/fd"):
                status = os.stat(f"/proc/{pid}/fd/{name}")
                if stat.S_ISREG(status.st_mode) and not status.st_nlink:
                    sizes[status.st_dev, status.st_ino] = status.st_size
    total, waiting = sum(sizes.values()), list(paths)
    while waiting and total <= limit:
        path = waiting.pop()
        try:
            status = os.lstat(path)
            if (key := (status.st_dev, status.st_ino)) not in sizes:
                sizes[key] = max(status.st_size, _BLOCK_BYTES)
                total += sizes[key]
                if stat.S_ISDIR(status.st_mode):
                    waiting += [os.path.join(path, name) for name in os.listdir(path)]
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            # A folder that cannot be read could hold any amount.
            return True
    return total > limit
