"""Putting off signals while worker processes start."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def signals_held(*names: str) -> Iterator[None]:
    """These signals arrive when the block ends. A process started in it goes on holding them."""
    if sys.platform == "win32":
        yield
    else:
        before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.Signals[name] for name in names])
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


def release_signals(*names: str) -> None:
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.Signals[name] for name in names])
