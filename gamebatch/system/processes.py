"""Starting other people's programs with no shell, and ending them with all their children."""

import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from gamebatch.documents.errors import file_error
from gamebatch.documents.text import printable

if sys.platform == "win32":
    from gamebatch.system.windows_jobs import JobProcess as Process
else:
    Process = subprocess.Popen[bytes]


def split_command(text: str, what: str) -> list[str]:
    """Words are split at spaces, and quotes group them. On Windows a backslash is an ordinary character."""
    lexer = shlex.shlex(text, posix=True)
    lexer.whitespace_split = True
    lexer.commenters = ""
    lexer.escape = "" if sys.platform == "win32" else lexer.escape
    try:
        words = list(lexer)
    except ValueError as error:
        raise file_error(what, f"cannot read the command: {str(error).lower()}") from None
    if not words:
        raise file_error(what, "the command is empty")
    if shell_word := next((word for word in words if word in ("<", ">", "|", "&&", "||", "2>&1")), None):
        raise file_error(what, f"no shell runs this command, so {shell_word} would be an ordinary argument")
    return words


def start(words: Sequence[str], **options: Any) -> Process:
    if sys.platform == "win32":
        # Windows itself would try only NAME.exe, where the shell also finds NAME.cmd.
        return Process([shutil.which(words[0]) or words[0], *words[1:]], **options)
    return Process(words, start_new_session=True, **options)


def end_group(process: Process) -> None:
    if sys.platform == "win32":
        process.end_job()
    else:
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()


def exit_text(code: int) -> str:
    with suppress(ValueError):
        if code < 0:
            return f"was ended by {signal.Signals(-code).name}"
    return f"exited with code {code}"


def printed_text(content: bytes) -> str:
    """What a program printed, less Java's remark on the options that the sandbox gives it."""
    return re.sub(r"(?m)^Picked up JAVA_TOOL_OPTIONS: .*\n?", "", content.decode(errors="replace"))


def last_lines(content: bytes, count: int) -> list[str]:
    lines = [line for line in re.split(r"[\r\n]+", printed_text(content)) if line.strip()]
    return [_shortened(printable(line.expandtabs(2).rstrip())) for line in lines[-count:]]


def _shortened(line: str) -> str:
    """A long line keeps both ends: a program's last words may follow output that had no line break."""
    return line if len(line) <= 200 else f"{line[:100]}...{line[-97:]}"


def exception_line(lines: Sequence[str]) -> int:
    """Which line of a crashed program's standard error says what went wrong."""
    told = [index for index, line in enumerate(lines) if not re.match(r"\s+(at |\.\.\. \d+ more)", line)]
    named = [
        index
        for index in told
        if re.match(r"(Exception in thread .*|Caused by: )?[\w.$]*(Error|Exception)\b", lines[index])
    ]
    return (named or told or [0])[-1]
