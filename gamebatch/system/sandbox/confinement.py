"""What the two mechanisms have in common."""

import os
import sys
import time
from contextlib import suppress


class Confinement:
    """One program's sandbox. It is made before the program starts, and closed when that has ended."""

    def other_files(self) -> list[str]:
        """The program's files and folders outside the writable ones, which count towards its disk too."""
        return []

    def enter(self) -> None:
        """Runs in the new process, before its program does."""

    def started(self, leader: int) -> None:
        """Runs here, once the program is running."""

    def serve(self, seconds: float) -> None:
        """Answer the program's requests for about this long."""
        time.sleep(seconds)

    def family(self, leader: int) -> list[int]:
        """No process can leave the leader's group, so that is all of them."""
        found: list[int] = []
        if sys.platform == "linux":
            for pid in all_processes():
                with suppress(OSError):
                    found += [pid] if os.getpgid(pid) == leader else []
        return found

    def last_command(self) -> list[str]:
        """What to run once the group has been killed, even if this process is gone by then."""
        return []

    def close(self) -> None:
        """Give back what it holds."""


def all_processes() -> list[int]:
    return [int(name) for name in os.listdir("/proc") if name.isdigit()]
