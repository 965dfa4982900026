"""Finding a class's submissions, and making a working copy of one."""

import hashlib
import os
import re
import shutil
import unicodedata
from collections.abc import Collection, Iterator
from typing import NamedTuple

from gamebatch.documents.errors import Diagnostic, file_error
from gamebatch.documents.text import printable
from gamebatch.tools.grading.zips import CLUTTER, unpack

# What students put beside a project, or beside its zip.
_PAPER = re.compile(r"(readme|license).*|.*\.(md|pdf|docx?|odt)|onlinetext\.html", re.IGNORECASE)


class Submission(NamedTuple):
    name: str
    # A folder or a zip.
    path: str


def find_submissions(folder: str) -> tuple[list[Submission], list[Diagnostic]]:
    """Each subfolder and zip, and notes on all else."""
    if not os.path.isdir(folder):
        raise file_error(folder, "expected a folder in which each subfolder or zip is a submission")
    found: dict[str, Submission] = {}
    notes = []
    paths = [os.path.join(folder, entry) for entry in sorted(os.listdir(folder)) if entry not in CLUTTER]
    # Folders come first, so that a folder keeps its name when a zip has the same.
    for path in sorted(paths, key=lambda path: not os.path.isdir(path)):
        entry = unicodedata.normalize("NFC", os.fsencode(os.path.basename(path)).decode(errors="replace"))
        if entry.startswith("."):
            notes.append(Diagnostic(path, "left out, since its name starts with a dot", severity="note"))
        elif os.path.isdir(path) or _is_zip(path):
            wanted = name = entry[: -len(".zip")] if _is_zip(path) else entry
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
            notes.append(Diagnostic(path, "left out, since it is no folder and no zip", severity="note"))
    return [found[key] for key in sorted(found)], notes


def _is_zip(path: str) -> bool:
    return path.lower().endswith(".zip") and os.path.isfile(path)


def fingerprint(path: str) -> str:
    """A hash of the names and contents of all that `working_copy` would copy."""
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


def is_inside(path: str, folder: str) -> bool:
    """Whether it is that folder or lies below it, once links are followed."""
    path, folder = (os.path.join(os.path.normcase(os.path.realpath(each)), "") for each in (path, folder))
    return path.startswith(folder)


def working_copy(path: str, scratch: str, max_bytes: int, kept: Collection[str]) -> tuple[str, list[str]]:
    """Copy or unpack a submission below `scratch`. Gives the project's folder, and the paths left out.

    A folder that only wraps the project is entered, unless it is named in `kept`. Raises BadZipError.
    """
    copy = os.path.join(scratch, "submission")
    left_out = unpack(path, copy, max_bytes) if os.path.isfile(path) else _copy(path, copy)
    project = _unwrapped(copy, kept)
    names = _beyond_papers(project, kept)
    # Moodle gives each student a folder that holds the zip they sent.
    if os.path.isdir(path) and len(names) == 1 and _is_zip(inner := os.path.join(project, names[0])):
        copy = os.path.join(scratch, "unpacked")
        left_out += unpack(inner, copy, max_bytes)
        project = _unwrapped(copy, kept)
    return project, left_out


def _copy(source: str, target: str) -> list[str]:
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


def _beyond_papers(folder: str, kept: Collection[str]) -> list[str]:
    """Its entries, other than dot files and such papers as a README."""

    def is_paper(name: str) -> bool:
        return (
            name not in kept and bool(_PAPER.fullmatch(name)) and os.path.isfile(os.path.join(folder, name))
        )

    return [name for name in os.listdir(folder) if not name.startswith(".") and not is_paper(name)]


def _unwrapped(folder: str, kept: Collection[str]) -> str:
    while len(names := _beyond_papers(folder, kept)) == 1 and names[0] not in kept:
        inner = os.path.join(folder, names[0])
        if os.path.islink(inner) or not os.path.isdir(inner):
            break
        folder = inner
    return folder


def digest(path: str) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
