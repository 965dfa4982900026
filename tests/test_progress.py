"""The progress bar, which only a terminal gets."""

import os
import subprocess
from contextlib import suppress

from tests.support import GAMEBATCH, posix_only


@posix_only
def test_a_terminal_shows_how_many_games_are_done(tmp_path):
    screen, terminal = os.openpty()
    command = [*GAMEBATCH, "tournament", "random", "greedy", "--games", "2", "--jobs", "1", "--out", tmp_path]
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "100"}
    shown = b""
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=terminal, env=environment) as process:
        os.close(terminal)
        # On Linux, reading fails once the other end is closed.
        with open(screen, "rb", buffering=0) as reader, suppress(OSError):
            while chunk := reader.read(4096):
                shown += chunk
    assert process.returncode == 0
    assert b"2/2" in shown
