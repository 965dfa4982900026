"""Showing a page in the user's browser: where to keep it, and how to open it."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import webbrowser
from contextlib import suppress
from pathlib import Path, PureWindowsPath

from gamebatch.documents.errors import ScenarioError
from gamebatch.system.files import write_file
from gamebatch.tools.viewer.ownership import GAMEBATCH, is_page_by, page_names

KEPT_PAGES = 10
_FOLDER = "gamebatch-replays"


def keep_page(content: bytes, scenario_name: str) -> str:
    """Write a page where a browser can read it, drop the oldest ones there, and return its path."""
    # Windows Explorer takes a comma for the end of a path, and snaps cannot read hidden files.
    stem = re.sub(r"[^\w-]+", "_", Path(scenario_name).stem)[:50].strip("_") or "replay"
    try:
        folder = _pages_folder()
        folder.mkdir(mode=0o700, exist_ok=True)
        names = page_names(str(folder / stem))
        path = next(name for name in names if not os.path.lexists(name) or is_page_by(name, GAMEBATCH))
        write_file(path, content)
    except (OSError, RuntimeError, ScenarioError):
        # A container or a service may have no home that can be written to.
        path = os.path.join(tempfile.mkdtemp(prefix="gamebatch-"), f"{stem}.html")
        write_file(path, content)
    else:
        _drop_old_pages(folder, newest=path)
    return path


def _pages_folder() -> Path:
    # Elsewhere the temporary folder is shared between users, and a snap browser has its own.
    has_private_temp = sys.platform in ("win32", "darwin")
    return (Path(tempfile.gettempdir()) if has_private_temp else Path.home()).absolute() / _FOLDER


def _drop_old_pages(folder: Path, newest: str) -> None:
    # Another `view` may be doing the same, and whatever is left goes next time.
    with suppress(OSError):
        others = [
            path for path in map(str, folder.iterdir()) if path != newest and is_page_by(path, GAMEBATCH)
        ]
        for path in sorted(others, key=os.path.getmtime, reverse=True)[KEPT_PAGES - 1 :]:
            os.unlink(path)


def windows_path(path: str) -> str | None:
    """Under WSL, the path by which Windows programs know a file."""
    if shutil.which("wslpath") is None:
        return None
    try:
        answer = subprocess.run(["wslpath", "-w", path], capture_output=True, check=True, timeout=10)
    except (OSError, subprocess.SubprocessError):
        return None
    translated = os.fsdecode(answer.stdout).strip()
    return translated if PureWindowsPath(translated).is_absolute() else None


def open_in_browser(path: str, on_windows: str | None) -> bool:
    """Open a page, given its path and its `windows_path`. False if no browser was found."""
    chosen = os.environ.get("BROWSER", "")
    if on_windows and ".exe" in chosen.lower():
        return webbrowser.open(PureWindowsPath(on_windows).as_uri())
    if on_windows and not chosen:
        with suppress(OSError):
            # Explorer hands the page to the default browser. Its exit code is 1 even when that works.
            subprocess.run(["explorer.exe", on_windows], check=False)
            return True
    return webbrowser.open(Path(path).as_uri())
