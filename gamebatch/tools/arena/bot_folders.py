"""A folder on the command line stands for all the bots in it."""

import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from gamebatch.documents.errors import file_error
from gamebatch.documents.text import printable
from gamebatch.kit.contest import Contest
from gamebatch.system.files import read_bytes
from gamebatch.tools.arena.belongings import JAVASCRIPT, belongings
from gamebatch.tools.arena.entrants import is_folder

# The file is not parsed, so that a bot with a syntax error still enters, and its fault is shown.
_DEFINES_CHOOSE = re.compile(
    rb"^(\xef\xbb\xbf)?(def +choose\b|choose *[=:]|from +\S+ +import +(\([^)]*|[^#\n]*)\bchoose\b)",
    re.MULTILINE,
)
# How a script, a Linux program and the two kinds of macOS program begin.
_PROGRAM_STARTS = (b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")


def expand_folders(
    specs: Iterable[str], contest: Contest[Any, Any], notify: Callable[[str], None]
) -> list[str]:
    """Replace each folder with the paths of its bots, sorted by name. `notify` is told what is left out."""
    expanded = []
    for spec in specs:
        expanded += _bots_in(spec, contest, notify) if is_folder(spec, contest) else [spec]
    return expanded


def _bots_in(folder: str, contest: Contest[Any, Any], notify: Callable[[str], None]) -> list[str]:
    try:
        paths = [os.path.join(folder, name) for name in sorted(os.listdir(folder))]
    except OSError as error:
        raise file_error(folder, f"cannot read this folder: {error.strerror}") from None
    reasons = {path: _reason_to_skip(path) for path in paths}
    files = [path for path in paths if reasons[path] is None]
    used = {other for path in files for other in belongings([path]) if other != os.path.abspath(path)}
    for path in files:
        reasons[path] = _why_no_bot(path, os.path.abspath(path) in used, contest)
    for path, reason in reasons.items():
        if reason:
            notify(printable(f"note: left out {path}: {reason}"))
    bots = [path for path in paths if reasons[path] is None]
    if not bots:
        raise file_error(folder, "there is no bot in this folder")
    return bots


def _reason_to_skip(path: str) -> str | None:
    """Why this entry is not even read."""
    if os.path.basename(path).startswith((".", "_")):
        return "its name starts with . or _"
    if os.path.isdir(path):
        return "it is a folder"
    return None if os.path.isfile(path) else "it is not a file"


def _why_no_bot(path: str, is_used: bool, contest: Contest[Any, Any]) -> str | None:
    source, suffix = read_bytes(path), Path(path).suffix.lower()
    if contest.host(os.path.abspath(path), source):
        return None
    if suffix == ".py":
        return None if _DEFINES_CHOOSE.search(source) else "it has no function choose"
    if is_used:
        return "another file uses it"
    if suffix in (*JAVASCRIPT, ".exe") or (source.startswith(_PROGRAM_STARTS) and os.access(path, os.X_OK)):
        return None
    return "it is not Python, JavaScript or a program that can be run"
