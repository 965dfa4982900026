"""A working folder that a program can write in, where relative paths still lead to what it may read."""

import os
import shutil
from collections import deque

from gamebatch.system.folders import is_inside, lies_in
from gamebatch.system.sandbox.policy import Sandbox

# It is made at every start. Beyond these limits it has links, which cannot be written through.
_MOST_COPIES = 200
_MOST_COPIED_BYTES = 4 << 20


def mirror(current: str, sandbox: Sandbox, folder: str) -> str:
    """Make `folder` stand in for `current`, with copies of the program's own files."""
    os.mkdir(folder)
    waiting = deque(sorted(_readable_names(current, sandbox)))
    copies, room = 0, _MOST_COPIED_BYTES
    while waiting:
        name = waiting.popleft()
        source, target = os.path.join(current, name), os.path.join(folder, name)
        can_copy = copies < _MOST_COPIES and _is_own(source, sandbox)
        if can_copy and os.path.isdir(source) and len(inside := os.listdir(source)) <= _MOST_COPIES:
            os.mkdir(target)
            waiting += (os.path.join(name, each) for each in sorted(inside))
            copies += 1
        elif can_copy and os.path.isfile(source) and os.path.getsize(source) <= room:
            room -= os.path.getsize(shutil.copy(source, target))
            copies += 1
        else:
            os.symlink(source, target)
    return folder


def _readable_names(current: str, sandbox: Sandbox) -> set[str]:
    names = set()
    for path in sandbox.readable:
        if is_inside(current, path):
            names |= set(os.listdir(current))
        elif is_inside(path, current):
            names.add(os.path.relpath(path, current).split(os.sep)[0])
    return names


def _is_own(path: str, sandbox: Sandbox) -> bool:
    """Whether the sandbox surely lets the program read it. `path` is real, but for its last name."""
    is_plain = not os.path.islink(path) and not os.path.basename(path).startswith((".", "__pycache__"))
    return (
        is_plain
        and os.access(path, os.R_OK)
        and lies_in(path, *sandbox.readable)
        and not lies_in(path, *sandbox.closed)
    )
