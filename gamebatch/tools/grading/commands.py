"""Running a build or a check in a project's folder."""

import os
import subprocess
import tempfile
from collections.abc import Sequence
from typing import NamedTuple

from gamebatch.system import processes
from gamebatch.system.programs import Program, require_free_disk
from gamebatch.system.sandbox import Sandbox

_MAX_LOG_BYTES = 32 << 20


class Finished(NamedTuple):
    # None if it was stopped.
    code: int | None
    # How it failed, such as "exited with code 2", or "" if it did not.
    failure: str
    printed: bytes
    # True if a busy machine may be the cause.
    is_doubtful: bool


def run_command(words: Sequence[str], project: str, seconds: float, sandbox: Sandbox | None) -> Finished:
    """Raises OSError if it cannot be started."""
    with tempfile.TemporaryFile() as log:

        def is_endless() -> bool:
            return os.fstat(log.fileno()).st_size > _MAX_LOG_BYTES

        with Program(
            words, sandbox, {}, cwd=project, stdin=subprocess.DEVNULL, stdout=log, stderr=log
        ) as program:
            code = program.wait(seconds, is_endless)
        if program.overstep:
            code, failure = None, program.overstep.text
        elif code != 0 and is_endless():
            code, failure = None, f"printed over {_MAX_LOG_BYTES >> 20} MiB"
        elif code is None:
            failure = f"timed out after {seconds:g} s"
        else:
            failure = processes.exit_text(code) if code else ""
        if failure:
            require_free_disk()
        log.seek(max(0, os.fstat(log.fileno()).st_size - _MAX_LOG_BYTES))
        return Finished(code, failure, log.read(_MAX_LOG_BYTES), program.is_doubtful)


def from_project(text: str, project: str) -> str:
    """The text with the working copy's paths as the student knows them."""
    return text.replace(os.path.join(project, ""), "").replace(project, ".")
