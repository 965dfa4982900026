"""Root's sandbox where the kernel has no Landlock: another user, to whom file modes close what is private."""

import os
import shutil
import stat
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from gamebatch.system.folders import lies_in
from gamebatch.system.sandbox.access import outermost
from gamebatch.system.sandbox.policy import Sandbox

assert sys.platform == "linux"

import pwd  # noqa: E402

import seccompy  # noqa: E402
from filelock import BaseFileLock, FileLock, Timeout  # noqa: E402

from gamebatch.system.sandbox.calls import plain_filter  # noqa: E402
from gamebatch.system.sandbox.confinement import Confinement, all_processes  # noqa: E402

# Debian keeps these numbers free of accounts. The last is for the process that ends a user's others.
_USERS = range(61000, 64999)
_LOCKS = "/run/gamebatch"
# Every user may write in these.
_COMMON = ("/tmp", "/var/tmp", "/dev/shm", "/run/lock")
# Gradescope unpacks the teacher's files here, and reads the results from there.
_GRADESCOPE = ("/autograder/source", "/autograder/results")
# With only its effective id the user's, it can kill the user's processes, and they cannot kill it.
_KILL_ALL = f"import os, sys; os.setresuid({_USERS.stop}, int(sys.argv[1]), {_USERS.stop}); os.kill(-1, 9)"


class OtherUser(Confinement):
    """Each running program has a user of its own, so that none can reach another."""

    def __init__(self, sandbox: Sandbox) -> None:
        self._filter = plain_filter() if _has_seccomp() else None
        self._user, self._lock = _free_user()
        private = [*sandbox.closed, os.path.realpath(os.path.expanduser("~")), *_GRADESCOPE]
        private += [above for path in (*sandbox.readable, *sandbox.writable) for above in _barriers(path)]
        for path in set(private):
            if path != "/" and path not in _COMMON:
                _shut(path, sandbox)
        self._given = outermost(sandbox.writable)
        for folder in self._given:
            self._hand_over(folder)

    def other_files(self) -> list[str]:
        found = []
        for folder in _COMMON:
            with suppress(OSError), os.scandir(folder) as entries:
                found += [entry.path for entry in entries if _owner(entry.path) == self._user]
        return found

    def _hand_over(self, folder: str) -> None:
        inside = (os.path.join(top, name) for top, *both in os.walk(folder) for each in both for name in each)
        for path in (folder, *inside):
            status = os.lstat(path)
            # An earlier run may have linked a file of ours into the folder.
            if stat.S_ISDIR(status.st_mode) or status.st_nlink == 1 or status.st_uid in _USERS:
                os.lchown(path, self._user, self._user)

    def enter(self) -> None:
        os.setgroups([])
        os.setgid(self._user)
        os.setuid(self._user)
        os.umask(0o077)
        if self._filter:
            self._filter.load()

    def family(self, leader: int) -> list[int]:
        return [pid for pid in all_processes() if _owner(f"/proc/{pid}") == self._user]

    def last_command(self) -> list[str]:
        return [sys.executable, "-I", "-S", "-c", _KILL_ALL, str(self._user)]

    def close(self) -> None:
        # The next program with this user must find nothing of this one's.
        for folder in self._given:
            os.chown(folder, 0, 0)
            os.chmod(folder, 0o700)
        for path in self.other_files():
            with suppress(OSError):
                os.unlink(path)
            shutil.rmtree(path, ignore_errors=True)
        self._lock.release()


def _has_seccomp() -> bool:
    try:
        return seccompy.supported()
    except OSError:
        return False


def _owner(path: str) -> int | None:
    try:
        return os.lstat(path).st_uid
    except OSError:
        return None


def _free_user() -> tuple[int, BaseFileLock]:
    """A user who stays ours until the lock is released."""
    os.makedirs(_LOCKS, 0o700, exist_ok=True)
    taken = {account.pw_uid for account in pwd.getpwall()}
    for user in (user for user in _USERS if user not in taken):
        lock = FileLock(os.path.join(_LOCKS, str(user)), timeout=0, thread_local=False)
        with suppress(Timeout):
            lock.acquire()
            return user, lock
    raise BlockingIOError("every spare user is running a program")


def _barriers(path: str) -> Iterator[str]:
    """The folders above it that others may not list, such as /root above a Python from pyenv."""
    folders = filter(os.path.isdir, map(str, Path(path).parents))
    return (folder for folder in folders if not os.stat(folder).st_mode & stat.S_IROTH)


def _shut(path: str, sandbox: Sandbox) -> None:
    """Close it to others, but for a way through to whatever the sandbox opens in it."""
    if path in sandbox.writable or os.path.islink(path) or not os.path.exists(path):
        return
    mode = stat.S_IMODE(os.stat(path).st_mode)
    others = 0
    if path in sandbox.readable and path not in sandbox.closed:
        others = mode >> 6 & (stat.S_IROTH | stat.S_IXOTH)
    elif _leads_to(path, (*sandbox.readable, *sandbox.writable)):
        for name in os.listdir(path):
            _shut(os.path.join(path, name), sandbox)
        others = stat.S_IXOTH
    if mode & stat.S_IRWXO != others:
        os.chmod(path, mode & ~stat.S_IRWXO | others)


def _leads_to(folder: str, paths: Sequence[str]) -> bool:
    return any(path != folder and lies_in(path, folder) for path in paths)
