"""Finding a class's submissions, and copying one."""

import hashlib
import os
import shutil
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from gamebatch.documents.errors import Diagnostic, file_error
from gamebatch.documents.text import printable
from gamebatch.system.files import digest
from gamebatch.system.folders import is_inside
from gamebatch.tools.grading.archives import CLUTTER, SUFFIX, is_archive


class Submission(NamedTuple):
    name: str
    # A folder or an archive.
    path: str


def find_submissions(folder: str) -> tuple[list[Submission], list[Diagnostic]]:
    """Each subfolder and archive, and notes on all else."""
    if not os.path.isdir(folder):
        raise file_error(folder, "expected a folder in which each subfolder or archive is a submission")
    found: dict[str, Submission] = {}
    notes = []
    paths = [os.path.join(folder, entry) for entry in sorted(os.listdir(folder)) if entry not in CLUTTER]
    # Folders come first, so that a folder keeps its name when a zip has the same.
    for path in sorted(paths, key=lambda path: not os.path.isdir(path)):
        entry = unicodedata.normalize("NFC", os.fsencode(os.path.basename(path)).decode(errors="replace"))
        if entry.startswith("."):
            notes.append(Diagnostic(path, "left out, since its name starts with a dot", severity="note"))
        elif os.path.isdir(path) or is_archive(path):
            wanted = name = SUFFIX.sub("", entry) if is_archive(path) else entry
            # Names become folders, and some systems ignore their letter case.
            number = 1
            while name.casefold() in found:
                name = entry if number == 1 else f"{entry} ({number})"
                number += 1
            if name != wanted:
                cause = f"another submission has this name, so this one is graded as {printable(name)}"
                notes.append(Diagnostic(path, cause, severity="note"))
            found[name.casefold()] = Submission(name, path)
        else:
            notes.append(Diagnostic(path, "left out, since it is no folder and no archive", severity="note"))
    return [found[key] for key in sorted(found)], notes


def fingerprint(path: str) -> str:
    """A hash of the names and contents of all that `copy_folder` would copy."""
    if os.path.isfile(path):
        return digest(path)
    whole = hashlib.sha256()
    for relative, kind in _entries(path):
        source = os.path.join(path, relative)
        content = (digest(source), os.access(source, os.X_OK)) if kind == "file" else None
        target = _link_target(source) if kind == "link" else None
        whole.update(ascii((relative, kind, content, target)).encode())
    return whole.hexdigest()


def _entries(root: str, below: str = "") -> Iterator[tuple[str, str]]:
    """Each relative path with its kind: folder, file, link (one that stays inside) or other."""
    for name in sorted(set(os.listdir(os.path.join(root, below))) - CLUTTER):
        relative = os.path.join(below, name)
        path = os.path.join(root, relative)
        # This finds Windows' junctions as well as links.
        if os.path.islink(path) or os.path.realpath(path) != os.path.join(os.path.realpath(root), relative):
            yield relative, "link" if is_inside(path, root) else "other"
        elif os.path.isdir(path):
            yield relative, "folder"
            yield from _entries(root, relative)
        else:
            yield relative, "file" if os.path.isfile(path) else "other"


def _link_target(path: str) -> str:
    return os.path.relpath(os.path.realpath(path), os.path.realpath(os.path.dirname(path)))


def copy_folder(source: str, target: str) -> list[str]:
    """Gives the paths that are left out: special files, and links that lead out of it."""
    os.mkdir(target)
    left_out = []
    for relative, kind in _entries(source):
        old, new = os.path.join(source, relative), os.path.join(target, relative)
        if kind == "folder":
            os.mkdir(new)
        elif kind == "file":
            shutil.copyfile(old, new)
            os.chmod(new, 0o755 if os.access(old, os.X_OK) else 0o644)
        elif kind == "link":
            os.symlink(_link_target(old), new, os.path.isdir(old))
        else:
            left_out.append(relative)
    return left_out
