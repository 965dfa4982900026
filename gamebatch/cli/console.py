"""Printing: results to standard output, and all else to standard error."""

import errno
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TextIO

import click

from gamebatch.documents.errors import LocatedError, file_error
from gamebatch.documents.text import inert
from gamebatch.replay.rules import reporting_game_errors
from gamebatch.system.files import forget_inputs, write_file


def exit_code(work: Callable[[], int | None]) -> int:
    """Do a command's work, and turn the ways it can stop into exit codes."""
    forget_inputs()
    try:
        with reporting_game_errors():
            return work() or 0
    except LocatedError as error:
        warn(error)
        return 2
    except BrokenPipeError:
        return 0
    except OSError as error:
        # What no reader or writer of ours has named: a full temporary folder, or a help page on a full disk.
        warn(file_error(str(error.filename or "gamebatch"), error.strerror or str(error)))
        try:
            sys.stdout.flush()
        except OSError:
            _silence(sys.stdout)
        return 2
    except KeyboardInterrupt:
        warn("interrupted")
        return 130
    except MemoryError:
        # Printing needs memory too, and the traceback holds all that the work had built.
        pass
    warn(file_error("gamebatch", "out of memory; split the file, or give the process more"))
    return 2


def say(text: str = "", label: str = "", colour: str | None = None) -> None:
    """Print a result. The colour is the label's, or else the whole text's."""
    line = inert(f"{label} {text}" if label else text)
    coloured = label or line
    _print(sys.stdout, line.replace(coloured, _styled(coloured, colour), 1) if colour else line)


def warn(text: object) -> None:
    _print(sys.stderr, inert(str(text)))


def tell_github(command: str, on_stderr: bool) -> None:
    """Print a workflow command of our own. Nothing else that is printed can act as one."""
    _print(sys.stderr if on_stderr else sys.stdout, command)


def _print(stream: TextIO, text: str) -> None:
    # A Windows pipe has a legacy encoding, which lacks most characters.
    encoding = stream.encoding or "utf-8"
    try:
        click.echo(text.encode(encoding, "backslashreplace").decode(encoding), stream)
    except OSError as error:
        _abandon(stream, error)


def emit(content: bytes | Iterable[bytes], path: str | None = None) -> None:
    """Write bytes, untranslated, to a file or to standard output."""
    if path not in (None, "-"):
        write_file(path, content)
        return
    chunks = iter([content] if isinstance(content, bytes) else content)
    try:
        for chunk in chunks:
            sys.stdout.buffer.write(chunk)
        sys.stdout.buffer.flush()
    except OSError as error:
        _abandon(sys.stdout, error)
        sys.stdout.buffer.writelines(chunks)


def _abandon(stream: TextIO, error: OSError) -> None:
    """After a closed pipe the work goes on unseen, so that the exit code is still its verdict."""
    _silence(stream)
    # Windows reports a closed pipe as EINVAL.
    if error.errno not in (errno.EPIPE, errno.EINVAL):
        raise file_error("<stdout>", f"cannot write the output: {error.strerror}") from None


def _silence(stream: TextIO) -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _styled(text: str, colour: str) -> str:
    if os.environ.get("NO_COLOR") or not sys.stdout.isatty():
        return text
    return click.style(text, fg=colour, bold=True)


def ask(prompt: str) -> str | None:
    """A line from the user, or None at the end of their input."""
    print(inert(prompt), end="", file=sys.stderr, flush=True)
    line = sys.stdin.buffer.readline().decode(sys.stdin.encoding or "utf-8", "replace")
    return line.strip() if line else None


def clear() -> None:
    """Wipe the terminal, with the lines that have scrolled out of sight."""
    click.clear()
    if sys.stdout.isatty():
        click.echo("\033[3J", nl=False)


@contextmanager
def progress(what: str, total: int, done: int = 0) -> Iterator[Callable[[], None]]:
    """A bar on a terminal, and nothing elsewhere. The function it gives counts one more done."""
    if not sys.stderr.isatty():
        yield lambda: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(what, total=total, completed=done)
        yield lambda: bar.advance(task)
