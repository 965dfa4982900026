"""The command line. Each command parses, calls the library and prints."""

import gc
import os
import sys

# Not from `typing`, so that a run can import that with the garbage collector off.
TYPE_CHECKING = False
if TYPE_CHECKING:
    import signal
    from collections.abc import Callable
else:
    # `signal` only adds enums to this, and they take a fiftieth of a small run to build.
    import _signal as signal


def program() -> None:
    """The `gamebatch` command. Unlike `main`, it has the process to itself."""
    main(leave=_leave_at_once)


def main(leave: "Callable[[int], object]" = sys.exit) -> None:
    """`leave` ends a plain run, given its exit code."""
    for stream in ("stdin", "stdout", "stderr"):
        if getattr(sys, stream) is None:
            setattr(sys, stream, open(os.devnull, "r" if stream == "stdin" else "w"))  # noqa: SIM115
    _exit_on_signals()
    # Importing click takes a fifth of a small run, so the commonest call does without it.
    match sys.argv[1:]:
        case ["run", source] if _is_plain_file(source):
            leave(_run_plainly(source, None))
        case ["run", source, "-o", target] if _is_plain_file(source):
            leave(_run_plainly(source, target))
    from gamebatch.cli.console import exit_code
    from gamebatch.cli.group import cli

    sys.exit(exit_code(lambda: cli(prog_name="gamebatch", windows_expand_args=False)))


def _exit_on_signals() -> None:
    """Leaving by an exception lets temporary files and child processes be cleaned up."""
    for name in ("SIGTERM", "SIGHUP"):
        # One that is ignored, as under nohup, stays so.
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), lambda number, frame: sys.exit(128 + number))


def _is_plain_file(word: str) -> bool:
    return not word.startswith("-") and os.path.isfile(word)


def _run_plainly(source: str, target: str | None) -> int:
    gc.disable()
    from gamebatch.cli.console import exit_code
    from gamebatch.cli.running import run_files
    from gamebatch.kit import Options

    return exit_code(lambda: run_files([(source, target)], Options(), fail_on_refusal=False))


def _leave_at_once(code: int) -> None:
    """Taking every module apart is a twentieth of a small run. A plain one has no user's code to mind."""
    import atexit

    atexit._run_exitfuncs()
    try:
        sys.stdout.flush()
        sys.stderr.flush()
    finally:
        os._exit(code)
