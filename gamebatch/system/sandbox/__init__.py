"""What other people's code may reach. `programs.Program` is the one place that starts it."""

import os
import re
import sys
from collections.abc import Iterable, Sequence

from gamebatch.documents.errors import file_error
from gamebatch.system.files import shipped_path
from gamebatch.system.folders import is_shared
from gamebatch.system.sandbox.policy import Sandbox as Sandbox

if sys.platform == "linux":
    import gamebatch.system.sandbox.kernel as kernel

_REFUSED = re.compile(r"Permission denied|EACCES|AccessDenied|PermissionError|Operation not permitted")
_HINT = (
    "the sandbox may have refused this: a program has no network, cannot read the suite or another's "
    "code, and writes only in its working folder; --allow PATH lets it read more"
)


def mechanism() -> str | None:
    """Which there is: "kernel", "user" where root runs programs as another user, or None."""
    if sys.platform == "linux":
        if kernel.is_offered():
            return "kernel"
        if os.geteuid() == 0:
            return "user"
    return None


def require_sandbox(what: str) -> None:
    if mechanism() is None:
        containerfile = shipped_path("_Containerfile", "Containerfile")
        lines = [
            "this runs other people's code, and this machine has no sandbox for it. The ways on:",
            "on Windows, run it in WSL",
            f"run it in a container, built from {containerfile}",
            "give --no-sandbox, and that code runs with all your rights",
        ]
        raise file_error(what, "\n  ".join(lines))


def named_paths(words: Iterable[str]) -> list[str]:
    """The files and folders that a command names: as a word, after "=", or in a list such as a class path."""
    parts = {part for word in words for part in (word, *re.split(f"[={os.pathsep}]", word))}
    paths = (part.removesuffix("*") for part in parts)
    return sorted(path for path in paths if os.path.exists(path) and not is_shared(path))


def own_paths(words: Sequence[str]) -> list[str]:
    """What a program may read as its own: what its command names, with the folders that those files lie in.

    A command that names nothing, such as `python -m game`, has the working folder.
    """
    is_tool = len(words) > 1 and os.path.basename(os.path.dirname(words[0])) in ("bin", "shims")
    # Its author may have made any of them a link to a file of ours.
    named = [os.path.abspath(path) for path in named_paths(words[is_tool:]) if not os.path.islink(path)]
    homes = [os.path.dirname(path) for path in named if os.path.isfile(path)] if named else [os.getcwd()]
    return named + [home for home in homes if not is_shared(home)]


def refusal_hint(lines: Iterable[str]) -> list[str]:
    """A line to add if a sandboxed program's last words sound like a refusal."""
    return [_HINT] if any(map(_REFUSED.search, lines)) else []
