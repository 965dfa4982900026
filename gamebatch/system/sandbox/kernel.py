"""The sandbox that Linux gives any user: Landlock guards the files, and seccomp all else."""

import ctypes
import os
import shutil
import socket
import stat
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache

from gamebatch.system.files import PACKAGE_FOLDER
from gamebatch.system.sandbox.policy import Sandbox

assert sys.platform == "linux"

import landlockpy  # noqa: E402
import seccompy  # noqa: E402
from landlockpy import AccessFS, Ruleset, Scope  # noqa: E402
from seccompy.notify import Listener  # noqa: E402

from gamebatch.system.sandbox.calls import supervised_filter  # noqa: E402
from gamebatch.system.sandbox.confinement import Confinement  # noqa: E402
from gamebatch.system.sandbox.supervisor import Supervisor  # noqa: E402

_READ_FILE = AccessFS.READ_FILE | AccessFS.EXECUTE
_READ = _READ_FILE | AccessFS.READ_DIR
_WRITE_FILE = AccessFS.READ_FILE | AccessFS.WRITE_FILE | AccessFS.TRUNCATE
_WRITE = ~(AccessFS.MAKE_CHAR | AccessFS.MAKE_BLOCK | AccessFS.IOCTL_DEV)
_DEVICES = ("/dev/null", "/dev/zero")
_CAPABILITY_VERSION = 0x20080522
# Root may still pass through other users' folders on its way to what Landlock opens.
_DAC_OVERRIDE = 1 << 1
_libc = ctypes.CDLL(None, use_errno=True)


@cache
def is_offered() -> bool:
    try:
        return landlockpy.abi_version() > 0 and seccompy.supported()
    except OSError:
        return False


class Kernel(Confinement):
    def __init__(self, sandbox: Sandbox, streams: Iterable[int]) -> None:
        """`streams` are the program's open files, which it may open again as /dev/stdout and the like."""
        self._filter = supervised_filter(landlockpy.abi_version())
        self._rules = Ruleset(scoped=Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET)
        closed = [*sandbox.closed, *(_roots_secrets() if os.geteuid() == 0 else ())]
        for root in sandbox.readable:
            self._allow(_carved(root, closed))
            if os.path.isfile(root) and root.endswith(".py"):
                # Python lists a folder before it imports from it.
                self._allow([(os.path.dirname(root), AccessFS.READ_DIR)])
        if PACKAGE_FOLDER in sandbox.readable:
            self._allow([(os.path.dirname(PACKAGE_FOLDER), AccessFS.READ_DIR)])
        self._allow((folder, _WRITE) for folder in sandbox.writable)
        self._allow((file, _WRITE_FILE) for file in (*_DEVICES, *(f"/proc/self/fd/{fd}" for fd in streams)))
        self._writable = sandbox.writable
        self._ours, self._theirs = socket.socketpair()
        self._supervisor: Supervisor | None = None
        self._shared_memory = tempfile.mkdtemp(prefix="gamebatch-shm-")

    def other_files(self) -> list[str]:
        return [self._shared_memory]

    def _allow(self, grants: Iterable[tuple[str, AccessFS]]) -> None:
        for path, access in grants:
            # What has gone, or is closed to us too, stays closed.
            with suppress(FileNotFoundError, PermissionError):
                self._rules.allow_path(path, access)

    def enter(self) -> None:
        self._allow([("/proc/self", _READ)])
        self._rules.restrict()
        kept = _DAC_OVERRIDE if os.geteuid() == 0 else 0
        header = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION, 0)
        # Root may lack even that one.
        if all(_libc.capset(header, (ctypes.c_uint32 * 6)(each, each)) for each in (kept, 0)):
            raise OSError(ctypes.get_errno(), "capset")
        listener = self._filter.load()
        assert listener
        socket.send_fds(self._theirs, [b"."], [listener.fileno()])

    def started(self, leader: int) -> None:
        listener = Listener(socket.recv_fds(self._ours, 1, 1, socket.MSG_CMSG_CLOEXEC)[1][0])
        self._supervisor = Supervisor(listener, leader, self._writable, self._shared_memory)

    def serve(self, seconds: float) -> None:
        assert self._supervisor
        self._supervisor.serve(seconds)

    def close(self) -> None:
        for each in (self._rules, self._ours, self._theirs, self._supervisor):
            if each is not None:
                each.close()
        shutil.rmtree(self._shared_memory, ignore_errors=True)


def _carved(path: str, closed: Sequence[str]) -> Iterator[tuple[str, AccessFS]]:
    """Landlock can only open, so a folder that holds something closed is opened entry by entry."""
    if path in closed:
        return
    below = os.path.join(path, "")
    inner = [each for each in closed if each.startswith(below)]
    if not inner:
        yield path, _READ if os.path.isdir(path) else _READ_FILE
        return
    yield path, AccessFS.READ_DIR
    with suppress(OSError), os.scandir(path) as entries:
        # A repository's history holds the closed files too.
        for entry in [entry for entry in entries if not entry.is_symlink() and entry.name != ".git"]:
            yield from _carved(entry.path, inner)


@cache
def _roots_secrets() -> list[str]:
    """What /etc keeps from ordinary users, such as /etc/shadow."""
    paths = (os.path.join(top, name) for top, *both in os.walk("/etc") for names in both for name in names)
    return [path for path in paths if not os.lstat(path).st_mode & stat.S_IROTH]
