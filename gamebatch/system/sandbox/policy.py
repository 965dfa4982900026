"""What one program may reach."""

import os
from collections.abc import Iterable
from typing import NamedTuple


class Sandbox(NamedTuple):
    """The system and the toolchains are always open. Of two nested paths, the inner one decides."""

    readable: tuple[str, ...] = ()
    closed: tuple[str, ...] = ()
    writable: tuple[str, ...] = ()
    megabytes: int = 2048
    # For all that lies in the writable folders.
    disk_bytes: int = 1 << 30

    def opening(self, paths: Iterable[str]) -> "Sandbox":
        return self._replace(readable=(*self.readable, *map(os.path.realpath, paths)))

    def closing(self, paths: Iterable[str]) -> "Sandbox":
        return self._replace(closed=(*self.closed, *map(os.path.realpath, paths)))

    def writing(self, folder: str, more_bytes: int = 0) -> "Sandbox":
        writable = (*self.writable, os.path.realpath(folder))
        return self._replace(writable=writable, disk_bytes=self.disk_bytes + more_bytes)
