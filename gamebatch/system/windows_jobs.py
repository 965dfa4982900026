"""A job object is Windows' process group: it holds all of a program's descendants, orphans too."""

import ctypes
import subprocess
import sys
from collections.abc import Sequence
from typing import Any

import psutil

assert sys.platform == "win32"

from ctypes.wintypes import DWORD, HANDLE  # noqa: E402

_CREATE_SUSPENDED = 0x4
_SET_QUOTA_AND_TERMINATE = 0x101
_EXTENDED_LIMIT_INFORMATION = 9
_KILL_ON_JOB_CLOSE = 0x2000

_kernel = ctypes.WinDLL("kernel32")
_kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = HANDLE


class _Limits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, with the fields that stay 0 run together."""

    _fields_ = (
        ("times", ctypes.c_int64 * 2),
        ("flags", DWORD),
        ("working_set_and_processes", ctypes.c_size_t * 4),
        ("priorities", DWORD * 2),
        ("io_counters", ctypes.c_uint64 * 6),
        ("memory", ctypes.c_size_t * 4),
    )


class JobProcess(subprocess.Popen[bytes]):
    """Its family ends with `end_job`, or when this process does, however that happens."""

    def __init__(self, words: Sequence[str], **options: Any) -> None:
        # It starts suspended, so that it has no children before it is in the job.
        flags = subprocess.CREATE_NEW_PROCESS_GROUP | _CREATE_SUSPENDED
        super().__init__(words, creationflags=flags, **options)
        self._job = HANDLE(_kernel.CreateJobObjectW(None, None))
        limits = _Limits(flags=_KILL_ON_JOB_CLOSE)
        _kernel.SetInformationJobObject(
            self._job, _EXTENDED_LIMIT_INFORMATION, ctypes.byref(limits), ctypes.sizeof(limits)
        )
        handle = HANDLE(_kernel.OpenProcess(_SET_QUOTA_AND_TERMINATE, False, self.pid))
        # Where a policy forbids jobs the program still runs, and only its children go unguarded.
        _kernel.AssignProcessToJobObject(self._job, handle)
        _kernel.CloseHandle(handle)
        psutil.Process(self.pid).resume()

    def end_job(self) -> None:
        job, self._job = self._job, HANDLE()
        if job:
            _kernel.TerminateJobObject(job, 1)
            _kernel.CloseHandle(job)
