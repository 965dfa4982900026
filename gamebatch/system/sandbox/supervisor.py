"""Makes, for a sandboxed program, the calls that Landlock cannot tell apart.

A mode or a time may be set only in the program's own folders, and /dev/shm, where Python's
multiprocessing keeps its locks, becomes a folder of its own. A call that is let through is still checked
by Landlock, so a program gains nothing by changing its arguments while it waits.
"""

import ctypes
import errno
import os
import re
import select
import struct
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

assert sys.platform == "linux"

from seccompy import syscall_name  # noqa: E402
from seccompy.notify import Listener, Notification, RespFlag  # noqa: E402

from gamebatch.system.sandbox.calls import SIGNALS  # noqa: E402

_CURRENT_FOLDER = -100
_NO_FOLLOW = 0x100
_LONGEST_PATH = 4096
# What a call that leaves out its folders means, in the arguments of the call that takes them.
_SHORT_FORMS = {
    "chmod": ("fchmodat", (None, 0, 1)),
    "link": ("linkat", (None, 0, None, 1)),
    "unlink": ("unlinkat", (None, 0)),
}
_libc = ctypes.CDLL(None, use_errno=True)


class Supervisor:
    def __init__(self, listener: Listener, leader: int, writable: Sequence[str], shared_memory: str) -> None:
        self._listener = listener
        self._leader = leader
        self._writable = tuple(os.path.join(folder, "") for folder in writable)
        self._shared_memory = shared_memory
        self._poll = select.poll()
        self._poll.register(listener, select.POLLIN)

    def serve(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0 and (events := self._poll.poll(left * 1000)):
            if not events[0][1] & select.POLLIN:
                # The last process has ended.
                time.sleep(min(left, 0.001))
                return
            # The caller may be killed at any moment.
            with suppress(OSError):
                self._answer(self._listener.recv())

    def close(self) -> None:
        self._listener.close()

    def _answer(self, call: Notification) -> None:
        try:
            value = self._make(call)
        except (OSError, OverflowError) as error:
            self._listener.respond(call.id, error=getattr(error, "errno", None) or errno.EINVAL)
            return
        if value is None:
            self._listener.respond(call.id, flags=RespFlag.CONTINUE)
        else:
            self._listener.respond(call.id, val=value)

    def _make(self, call: Notification) -> int | None:
        """The call's result, or None to let the kernel make it."""
        name, args, pid = syscall_name(call.nr), call.args, call.pid
        if name in _SHORT_FORMS:
            name, places = _SHORT_FORMS[name]
            args = tuple(_CURRENT_FOLDER if place is None else args[place] for place in places)
        if name in SIGNALS:
            target = _signed(args[0])
            if target not in (0, -self._leader) and (target < 0 or os.getpgid(target) != self._leader):
                raise PermissionError(errno.EPERM, name)
            return None
        if name == "fchmod":
            with self._own_file(pid, args[0], 0) as file:
                os.chmod(file, args[1] & 0o777)
        elif name == "fchmodat":
            with self._own_file(pid, args[0], args[1]) as file:
                os.chmod(file, args[2] & 0o777)
        elif name == "utimensat":
            times = _read(pid, args[2], struct.calcsize("4q")).ljust(32, b"\0") if args[2] else None
            with self._own_file(pid, args[0], args[1], os.O_NOFOLLOW if args[3] & _NO_FOLLOW else 0) as file:
                _libc.utimensat(_CURRENT_FOLDER, file.encode(), times, 0)
        else:
            return self._in_shared_memory(name, args, call)
        return 0

    @contextmanager
    def _own_file(self, pid: int, folder: int, address: int, flags: int = 0) -> Iterator[str]:
        """A name that stays with the file which the call means. Raises unless the program may write there."""
        start = f"/proc/{pid}/" + ("cwd" if _signed(folder) == _CURRENT_FOLDER else f"fd/{_signed(folder)}")
        path = os.path.join(start, _text(pid, address)) if address else start
        descriptor = os.open(re.sub(r"^/proc/self/", f"/proc/{pid}/", path), os.O_PATH | flags)
        try:
            pinned = f"/proc/self/fd/{descriptor}"
            if not os.readlink(pinned).startswith(self._writable):
                raise PermissionError(errno.EACCES, path)
            yield pinned
        finally:
            os.close(descriptor)

    def _in_shared_memory(self, name: str, args: Sequence[int], call: Notification) -> int | None:
        if name == "openat" and args[2] & os.O_TMPFILE == os.O_TMPFILE:
            # C's tmpfile() asks for a nameless file in /tmp, whatever TMPDIR says.
            is_in_tmp = _text(call.pid, args[1]) == "/tmp"
            return self._hand_over(call, self._shared_memory, os.O_TMPFILE | os.O_EXCL) if is_in_tmp else None
        path = self._shared_path(call.pid, args[1])
        if path is None:
            return None
        if name == "unlinkat":
            os.unlink(path)
        elif name == "linkat":
            if (other := self._shared_path(call.pid, args[3])) is None:
                return None
            os.link(path, other)
        else:
            return self._hand_over(call, path, args[2] & (os.O_CREAT | os.O_EXCL | os.O_TRUNC))
        return 0

    def _hand_over(self, call: Notification, path: str, flags: int) -> int:
        descriptor = os.open(path, os.O_RDWR | flags, 0o600)
        try:
            return self._listener.addfd(call.id, descriptor, newfd_flags=os.O_CLOEXEC)
        finally:
            os.close(descriptor)

    def _shared_path(self, pid: int, address: int) -> str | None:
        with suppress(OSError):
            if found := re.fullmatch(r"/dev/shm/(\w[^/]*)", _text(pid, address)):
                return os.path.join(self._shared_memory, found[1])
        return None


def _signed(argument: int) -> int:
    return ctypes.c_int(argument).value


def _read(pid: int, address: int, count: int) -> bytes:
    memory = os.open(f"/proc/{pid}/mem", os.O_RDONLY)
    try:
        return os.pread(memory, count, address)
    finally:
        os.close(memory)


def _text(pid: int, address: int) -> str:
    return os.fsdecode(_read(pid, address, _LONGEST_PATH).partition(b"\0")[0])
