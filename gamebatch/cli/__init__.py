"""The command line. Each command parses, calls the library and prints."""

import gc
import os
import sys

_NO_TEMPORARY_FILES_UP_TO_BYTES = 1 << 20


def main() -> None:
    for stream in ("stdin", "stdout", "stderr"):
        if getattr(sys, stream) is None:
            setattr(sys, stream, open(os.devnull, "r" if stream == "stdin" else "w"))  # noqa: SIM115
    # Importing click takes a fifth of a small run, so the commonest call does without it.
    match sys.argv[1:]:
        case ["run", source] if _is_plain_file(source):
            if os.path.getsize(source) > _NO_TEMPORARY_FILES_UP_TO_BYTES:
                _exit_on_signals()
            _run_plainly(source, None)
        case ["run", source, "-o", target] if _is_plain_file(source):
            _exit_on_signals()
            _run_plainly(source, target)
    _exit_on_signals()
    from gamebatch.cli.console import exit_code
    from gamebatch.cli.group import cli

    sys.exit(exit_code(lambda: cli(prog_name="gamebatch", windows_expand_args=False)))


def _exit_on_signals() -> None:
    """Leaving by an exception lets temporary files and child processes be cleaned up."""
    import signal

    for name in ("SIGTERM", "SIGHUP"):
        # One that is ignored, as under nohup, stays so.
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), lambda number, frame: sys.exit(128 + number))


def _is_plain_file(word: str) -> bool:
    return not word.startswith("-") and os.path.isfile(word)


def _run_plainly(source: str, target: str | None) -> None:
    gc.disable()
    from gamebatch.cli.console import exit_code
    from gamebatch.cli.running import run_files
    from gamebatch.kit import Options

    sys.exit(exit_code(lambda: run_files([(source, target)], Options(), fail_on_refusal=False)))
