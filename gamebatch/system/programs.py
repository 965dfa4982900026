"""Running someone's program: in a sandbox if it has one, within its limits, and never longer than we run."""

import errno
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from typing import Any, NamedTuple, Self

import psutil

from gamebatch.documents.errors import Diagnostic, LocatedError
from gamebatch.system import processes
from gamebatch.system.folders import lies_in
from gamebatch.system.sandbox import Sandbox, mechanism
from gamebatch.system.sandbox.access import always_readable, furnish_home
from gamebatch.system.sandbox.confinement import Confinement
from gamebatch.system.sandbox.work_folder import mirror
from gamebatch.system.usage import MemoryLimit, Paced, fills_disk

if sys.platform == "linux":
    import resource

    from gamebatch.system.sandbox.kernel import Kernel
    from gamebatch.system.sandbox.other_user import OtherUser

MOST_PROCESSES = 128
MOST_THREADS = 2048
_POLL_SECONDS = 0.02
_FAIR_SHARE = 0.5
_SIGKILL = 9
_MACHINE_ERRORS = (errno.EAGAIN, errno.ENOMEM, errno.EMFILE, errno.ENFILE, errno.ENOSPC, errno.EDQUOT)
_SPARE_DISK_BYTES = 1 << 20
# It waits on a pipe from us, so it acts however we end.
_REAPER = 'read _; kill -KILL -"$0"; exec "$@"'


class MachineError(LocatedError):
    """This machine is at fault, so nothing is known about the program."""


def machine_error(where: str, cause: str) -> MachineError:
    return MachineError([Diagnostic(where, cause)])


class Overstep(NamedTuple):
    # "memory", "processes" or "disk".
    limit: str
    # What the program did, such as "took more than 512 MB".
    text: str


class Program:
    """It runs from the moment that it is made. Raises OSError if there is no such program to run.

    `variables` come on top of those that it gets from us, and `options` are those of subprocess.Popen.
    """

    def __init__(
        self,
        words: Sequence[str],
        sandbox: Sandbox | None,
        variables: Mapping[str, str],
        megabytes: int | None = None,
        **options: Any,
    ) -> None:
        self.overstep: Overstep | None = None
        # Whether `wait` saw it fail in a way that a busy machine can cause.
        self.is_doubtful = False
        self._sandbox = sandbox
        self._confinement: Confinement | None = None
        self._megabytes = megabytes or (sandbox.megabytes if sandbox else None)
        self._family: list[psutil.Process] = []
        self._is_ending = False
        self._cleanup = ExitStack()
        try:
            self._start(words, variables, options)
        except BaseException as error:
            self._cleanup.close()
            if isinstance(error, subprocess.SubprocessError):
                raise machine_error(words[0], "the kernel refused to set up the sandbox") from None
            if isinstance(error, OSError) and error.errno in _MACHINE_ERRORS:
                raise machine_error(words[0], f"cannot start it: {error.strerror}") from None
            raise

    def _start(self, words: Sequence[str], variables: Mapping[str, str], options: dict[str, Any]) -> None:
        environment = dict(os.environ)
        if self._sandbox:
            if options.get("cwd") is None:
                # Its working folder will be a stand-in, from which ".." leads elsewhere.
                words = [os.path.abspath(w) if w.startswith("..") and os.path.exists(w) else w for w in words]
            environment = self._confine(self._sandbox, words[0], options)
        self.process = processes.start(words, env=environment | dict(variables), **options)
        self._started = time.monotonic()
        self._cleanup.callback(self._kill)
        if sys.platform != "win32":
            self._leave_reaper()
        if self._confinement:
            self._confinement.started(self.process.pid)
        if self._megabytes:
            watcher = threading.Thread(target=self._watch, args=[self._megabytes], daemon=True)
            watcher.start()
            self._cleanup.callback(watcher.join)
            self._cleanup.callback(self._kill)

    def _confine(self, sandbox: Sandbox, program: str, options: dict[str, Any]) -> dict[str, str]:
        """Prepare the sandbox, and add it to `options`. Gives the program's environment."""
        home = self._cleanup.enter_context(scratch_folder())
        environment = furnish_home(home, self._megabytes or sandbox.megabytes)
        if options.get("cwd") is None:
            options["cwd"] = mirror(os.getcwd(), sandbox, os.path.join(home, "work"))
        # A program of the submission's own says nothing about what else may be read.
        is_own = os.path.dirname(program) and lies_in(os.path.abspath(program), *sandbox.writable)
        readable = (*always_readable("" if is_own else program), *sandbox.readable)
        sandbox = self._sandbox = sandbox._replace(readable=readable).writing(home)
        streams = [
            options[name].fileno() for name in ("stdout", "stderr") if hasattr(options[name], "fileno")
        ]
        self._confinement = _confinement(sandbox, streams)
        self._cleanup.callback(self._confinement.close)
        options["preexec_fn"] = partial(_enter, self._confinement, sandbox.disk_bytes)
        return environment

    def _leave_reaper(self) -> None:
        last = self._confinement.last_command() if self._confinement else []
        quiet = subprocess.DEVNULL
        words = ["/bin/sh", "-c", _REAPER, str(self.process.pid), *last]
        reaper = processes.start(words, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet)
        self._cleanup.callback(reaper.communicate, b"\n")

    def wait(
        self, seconds: float, should_stop: Callable[[], bool], answered: threading.Event | None = None
    ) -> int | None:
        """Its exit code, or None if the time is up, `should_stop` says so, or it has `answered` first."""
        started = time.monotonic()
        while self.process.poll() is None:
            if should_stop():
                return None
            if time.monotonic() > started + seconds:
                self.is_doubtful = self._processor_share() < _FAIR_SHARE
                return None
            if answered is None:
                with suppress(subprocess.TimeoutExpired):
                    self.process.wait(_POLL_SECONDS)
            elif answered.wait(_POLL_SECONDS):
                return None
        if self._confinement:
            # What it did in its last moment counts too.
            self._count_family()
            self.overstep = self.overstep or self._past_a_cap(Paced())
        # That is how the kernel ends a process when the machine's memory runs out.
        self.is_doubtful = self.process.returncode == -_SIGKILL and not self.overstep
        return self.process.returncode

    def _processor_share(self) -> float:
        """How much of its time so far it has been running, where 1 is one whole core."""
        self._count_family()
        seconds = 0.0
        for process in self._family:
            with suppress(psutil.Error):
                seconds += sum(process.cpu_times()[:4])
        return seconds / (time.monotonic() - self._started)

    def end(self) -> None:
        """End it with all that it has started, and remove its home."""
        self._cleanup.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.end()

    def _kill(self) -> None:
        self._is_ending = True
        processes.end_group(self.process)
        # With no sandbox, a child can leave the group.
        for process in self._family:
            with suppress(psutil.Error):
                process.kill()

    def _watch(self, megabytes: int) -> None:
        memory, census, disk = MemoryLimit(megabytes), Paced(), Paced()
        while not self._is_ending:
            if self._confinement:
                self._confinement.serve(_POLL_SECONDS)
                self._count_family()
            else:
                time.sleep(_POLL_SECONDS)
                # This reads every process of the machine.
                census.holds(self._count_family)
            overstep = self._past_a_cap(disk)
            if overstep is None and memory.is_exceeded(self._family):
                overstep = Overstep("memory", f"took more than {megabytes} MB")
            if overstep and not self._is_ending:
                self.overstep = overstep
                self._kill()

    def _count_family(self) -> bool:
        family = []
        if self._confinement:
            for pid in self._confinement.family(self.process.pid)[: MOST_PROCESSES + 1]:
                with suppress(psutil.Error):
                    family.append(psutil.Process(pid))
        else:
            with suppress(psutil.Error):
                leader = psutil.Process(self.process.pid)
                family = [leader, *leader.children(recursive=True)]
            family += [each for each in self._family if each not in family and each.is_running()]
        self._family = family
        return True

    def _past_a_cap(self, disk: Paced) -> Overstep | None:
        if self._sandbox is None or self._confinement is None:
            return None
        family, limit = self._family, self._sandbox.disk_bytes
        if len(family) > MOST_PROCESSES:
            return Overstep("processes", f"ran more than {MOST_PROCESSES} processes at once")
        if sum(map(_threads, family)) > MOST_THREADS:
            return Overstep("processes", f"ran more than {MOST_THREADS:,} threads at once")
        paths = [*self._sandbox.writable, *self._confinement.other_files()]
        if disk.holds(lambda: fills_disk(paths, [process.pid for process in family], limit)):
            return Overstep("disk", f"wrote more than {limit >> 20:,} MB")
        return None


def _confinement(sandbox: Sandbox, streams: list[int]) -> Confinement:
    if sys.platform == "linux":
        return Kernel(sandbox, streams) if mechanism() == "kernel" else OtherUser(sandbox)
    raise machine_error("gamebatch", "only Linux has a sandbox")


def _enter(confinement: Confinement, disk_bytes: int) -> None:
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError):
            # One write could otherwise pass the limit by any amount before it is noticed.
            resource.setrlimit(resource.RLIMIT_FSIZE, (disk_bytes + 1,) * 2)
    confinement.enter()


def _threads(process: psutil.Process) -> int:
    try:
        return process.num_threads()
    except psutil.Error:
        return 0


def scratch_folder() -> "tempfile.TemporaryDirectory[str]":
    parent = os.path.realpath(tempfile.gettempdir())
    return tempfile.TemporaryDirectory(prefix="gamebatch-", dir=parent, ignore_cleanup_errors=True)


def remove_links(folder: str) -> None:
    """Leave only files and folders, so that we read and write nothing else on a program's behalf."""
    for top, *both in os.walk(folder):
        for path in (os.path.join(top, name) for names in both for name in names):
            if os.path.islink(path) or not (os.path.isfile(path) or os.path.isdir(path)):
                os.unlink(path)


def require_free_disk() -> None:
    """A failure on a full disk says nothing about the program. Call this before its files are removed."""
    try:
        with tempfile.TemporaryFile() as probe:
            probe.write(bytes(_SPARE_DISK_BYTES))
    except OSError as error:
        cause = f"the temporary folder takes no more: {error.strerror}; free some room, or set TMPDIR"
        raise machine_error(tempfile.gettempdir(), cause) from None
