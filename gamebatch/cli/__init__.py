"""The command line. Each command parses, calls the library and prints."""

import os
import signal
import sys

from gamebatch.cli.console import exit_code
from gamebatch.cli.group import cli


def main() -> None:
    """The `gamebatch` command."""
    for stream in ("stdin", "stdout", "stderr"):
        if getattr(sys, stream) is None:
            setattr(sys, stream, open(os.devnull, "r" if stream == "stdin" else "w"))  # noqa: SIM115
    _exit_on_signals()
    sys.exit(exit_code(lambda: cli(prog_name="gamebatch", windows_expand_args=False)))


def _exit_on_signals() -> None:
    """Leaving by an exception lets temporary files and child processes be cleaned up."""
    for name in ("SIGTERM", "SIGHUP"):
        # One that is ignored, as under nohup, stays so.
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), lambda number, frame: sys.exit(128 + number))
