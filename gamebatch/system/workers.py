"""A process pool whose workers leave Ctrl-C to their parent, and never outlive it."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import contextmanager

from gamebatch.system.ring import killed_worker
from gamebatch.system.signals import signals_held

_CLEAN_UP_SECONDS = 5


@contextmanager
def process_pool(jobs: int) -> Iterator[ProcessPoolExecutor]:
    # Spawning works the same on every system, and hands no open files or threads to the workers.
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), start_worker)
    try:
        _start_with_ctrl_c_held(pool, jobs)
        yield pool
    except BrokenExecutor:
        raise killed_worker() from None
    except BaseException:
        for worker in multiprocessing.active_children():
            worker.terminate()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _start_with_ctrl_c_held(pool: ProcessPoolExecutor, jobs: int) -> None:
    """Workers inherit the held signal, which covers the moment before they can ignore it."""
    if sys.platform != "win32":
        with signals_held("SIGINT"):
            for _ in range(jobs):
                pool.submit(int)


def lower_priority(further: bool = False) -> None:
    """Let other processes go first: with `further`, even those that have called this without it."""
    if sys.platform == "win32":
        import psutil

        psutil.Process().nice(psutil.IDLE_PRIORITY_CLASS if further else psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(10 if further else 5)


def start_worker() -> None:
    """What a worker process calls first."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        if sys.platform != "win32" and callable(signal.getsignal(signal.SIGTERM)):
            # It has programs of its own to end first. On Windows they end with it.
            signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)
            time.sleep(_CLEAN_UP_SECONDS)
        os._exit(1)
