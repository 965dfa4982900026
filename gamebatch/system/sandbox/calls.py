"""The system calls that a sandboxed program may not make, or makes through its supervisor."""

import errno
import os
import socket
import sys
from contextlib import suppress
from functools import cache

assert sys.platform == "linux"

import seccompy  # noqa: E402
from seccompy import Action, CmpOp, Filter, FilterFlag  # noqa: E402

# Ways to the network, to other processes, and to memory or disk that nothing would count.
_REFUSED = """
    socket ptrace process_vm_readv process_vm_writev pidfd_getfd kcmp perf_event_open bpf
    shmget shmat shmctl msgget msgsnd msgrcv msgctl semget semop semtimedop semctl mq_open mq_unlink
    add_key request_key keyctl open_by_handle_at unshare setns fanotify_init syslog
    setpriority ioprio_set sched_setaffinity sched_setscheduler sched_setparam sched_setattr prlimit64
"""
# Programs have another way for each of these, which they take when told that the kernel lacks it.
_ABSENT = """
    io_uring_setup clone3 memfd_create memfd_secret pidfd_send_signal
    fchmodat2 utime utimes futimesat file_setattr setxattrat removexattrat
"""
_UNSUPPORTED = "fallocate setxattr lsetxattr fsetxattr removexattr lremovexattr fremovexattr"
# These seem to succeed. So no process leaves its group, and one signal ends them all.
_IGNORED = "setsid setpgid chown lchown fchown fchownat"
_ON_ITSELF = "sched_setaffinity sched_setscheduler sched_setparam sched_setattr prlimit64"
_SUPERVISED = "chmod fchmod fchmodat utimensat link linkat unlink unlinkat"
SIGNALS = ("kill", "tkill", "tgkill", "rt_sigqueueinfo", "rt_tgsigqueueinfo")
_F_SETOWN, _F_SETOWN_EX, _FIOSETOWN, _SIOCSPGRP = 8, 15, 0x8901, 0x8902
_SET_DUMPABLE = 4
_CLONE_NEWUSER = 0x10000000
# The versions of Landlock that first guard truncation, signals, and sockets in the file system.
_GUARDS_TRUNCATION, _GUARDS_SIGNALS, _GUARDS_SOCKETS = 3, 6, 9


def _known(names: str) -> list[str]:
    """Those that this processor has."""
    return [name for name in names.split() if name in _all_calls()]


@cache
def _all_calls() -> list[str]:
    found = []
    for number in range(1024):
        with suppress(ValueError):
            found.append(seccompy.syscall_name(number))
    return found


def _is(argument: int, value: int, mask: int = 0xFFFFFFFF) -> list[tuple[int, CmpOp, int, int]]:
    return [(argument, CmpOp.MASKED_EQ, value, mask)]


def _new_filter(flags: FilterFlag) -> Filter:
    # A call that is newer than this list is refused, as an old kernel would refuse it.
    return Filter(Action.ERRNO | errno.ENOSYS, flags=flags)


def _finished(rules: Filter) -> Filter:
    """The first rule that fits a call decides."""
    for name in _known(_ON_ITSELF):
        rules.allow(name, args=_is(0, 0))
    rules.allow("setpriority", args=_is(0, os.PRIO_PROCESS) + _is(1, 0))
    rules.errno("prctl", 0, args=_is(0, _SET_DUMPABLE))
    rules.errno("clone", errno.EPERM, args=_is(0, _CLONE_NEWUSER, _CLONE_NEWUSER))
    # One of a pair of datagram sockets can still send to any address.
    for kind in (socket.SOCK_DGRAM, socket.SOCK_RAW):
        rules.errno("socketpair", errno.EACCES, args=_is(1, kind, 0xF))
    answers = {_REFUSED: errno.EACCES, _ABSENT: errno.ENOSYS, _UNSUPPORTED: errno.EOPNOTSUPP, _IGNORED: 0}
    refusals = {name: error for names, error in answers.items() for name in _known(names)}
    for name in _all_calls():
        if name in refusals:
            rules.errno(name, refusals[name])
        else:
            rules.allow(name)
    # It is compiled here, once, and not in each new process.
    assert rules.program
    return rules


@cache
def plain_filter() -> Filter:
    """For a program that runs as another user, whom file modes keep from changing our files."""
    rules = _new_filter(FilterFlag.NONE)
    rules.allow("socket", args=_is(0, socket.AF_UNIX))
    return _finished(rules)


@cache
def supervised_filter(landlock: int) -> Filter:
    """It covers what this version of Landlock does not."""
    steady = FilterFlag.WAIT_KILLABLE_RECV
    flags = FilterFlag.NEW_LISTENER
    rules = _new_filter(flags | steady if seccompy.flag_supported(flags | steady) else flags)
    for name in _known(_SUPERVISED):
        rules.notify(name)
    rules.notify("openat", args=_is(2, os.O_RDWR, os.O_ACCMODE))
    if landlock >= _GUARDS_SOCKETS:
        rules.allow("socket", args=_is(0, socket.AF_UNIX))
    if landlock < _GUARDS_SIGNALS:
        for name in SIGNALS:
            rules.notify(name)
        owners = [("fcntl", _F_SETOWN), ("fcntl", _F_SETOWN_EX), ("ioctl", _FIOSETOWN), ("ioctl", _SIOCSPGRP)]
        for name, command in owners:
            rules.errno(name, errno.EACCES, args=_is(1, command))
    if landlock < _GUARDS_TRUNCATION:
        rules.errno("truncate", errno.EACCES)
        rules.errno("openat2", errno.ENOSYS)
        for name, flags_at in (("open", 1), ("openat", 2)):
            if _known(name):
                rules.errno(name, errno.EACCES, args=_is(flags_at, os.O_TRUNC, os.O_TRUNC | os.O_ACCMODE))
    return _finished(rules)
