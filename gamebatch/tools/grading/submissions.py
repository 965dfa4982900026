"""Finding a class's submissions, and copying one."""

import hashlib
import os
import re
import shutil
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from gamebatch.documents.errors import Diagnostic, file_error
from gamebatch.documents.text import printable
from gamebatch.system.files import digest
from gamebatch.system.folders import is_inside
from gamebatch.system.programs import scratch_folder
from gamebatch.tools.grading.archives import (
    CLUTTER,
    SUFFIX,
    BadArchiveError,
    NotGradedError,
    is_archive,
    unpack,
)
from gamebatch.tools.grading.terms import Terms

# Such as "Ana Pop_7001_assignsubmission_file". Older versions add "_", and perhaps the name of a file.
_MOODLE = re.compile(
    r"(?P<folder>(?P<name>.*?)_(?P<id>[0-9]+)_assignsubmission_(?P<kind>[a-z]+)_?)(?P<file>.*)"
)
_DOWNLOAD_BYTES = 64 << 30
_DOWNLOAD_ENTRIES = 2_000_000


class Part(NamedTuple):
    path: str
    # Its name in the submission. With "", it is a folder or an archive that is the whole submission.
    name: str = ""


class Submission(NamedTuple):
    name: str
    # None at all for a student who has handed in only online text.
    parts: tuple[Part, ...]
    terms: Terms = Terms()


def moodle_terms(entry: str) -> Terms | None:
    """What a name in Moodle's download says of its student."""
    found = _MOODLE.fullmatch(entry)
    return Terms(found["id"], found["name"], found["folder"]) if found else None


def row_name(terms: Terms) -> str:
    """Two students can share a name. This one names a folder too."""
    return re.sub(r'[\\/:*?"<>|\x00-\x1f]', "_", f"{terms.name[:100]} ({terms.id[:40]})").lstrip(". ")


@contextmanager
def as_folder(given: str) -> Iterator[str]:
    """The submissions' folder. A download is unpacked for as long as this lasts."""
    if os.path.isdir(given):
        yield given
        return
    if not is_archive(given):
        raise file_error(
            given, "expected Moodle's zip, or a folder with a subfolder or an archive for each student"
        )
    with scratch_folder() as scratch:
        try:
            unpack(given, folder := os.path.join(scratch, "download"), _DOWNLOAD_BYTES, _DOWNLOAD_ENTRIES)
        except (BadArchiveError, NotGradedError) as error:
            raise file_error(given, error.args[0]) from None
        # A download that was unpacked and packed again has a folder around it.
        inside = [os.path.join(folder, name) for name in os.listdir(folder) if not moodle_terms(name)]
        is_wrapped = len(inside) == len(os.listdir(folder)) == 1 and os.path.isdir(inside[0])
        yield inside[0] if is_wrapped and any(map(moodle_terms, os.listdir(inside[0]))) else folder


def find_submissions(folder: str, label: str) -> tuple[list[Submission], list[Diagnostic]]:
    """Each student of Moodle's, each other subfolder and archive, and notes on all else.

    The notes call the folder `label`.
    """
    from_moodle: dict[str, Submission] = {}
    found: dict[str, Submission] = {}
    notes = []
    paths = [os.path.join(folder, entry) for entry in sorted(os.listdir(folder)) if entry not in CLUTTER]
    # Folders come first, so that a folder keeps its name when a zip has the same.
    for path in sorted(paths, key=lambda path: not os.path.isdir(path)):
        entry = unicodedata.normalize("NFC", os.fsencode(os.path.basename(path)).decode(errors="replace"))
        shown = os.path.join(label, os.path.basename(path))
        if entry.startswith("."):
            notes.append(Diagnostic(shown, "left out, since its name starts with a dot", severity="note"))
        elif terms := moodle_terms(entry):
            from_moodle[terms.id] = _with_entry(from_moodle.get(terms.id), entry, path, shown)
        elif os.path.isdir(path) or is_archive(path):
            wanted = name = SUFFIX.sub("", entry) if is_archive(path) else entry
            # Names become folders, and some systems ignore their letter case.
            number = 1
            while name.casefold() in found:
                name = entry if number == 1 else f"{entry} ({number})"
                number += 1
            if name != wanted:
                cause = f"another submission has this name, so this one is graded as {printable(name)}"
                notes.append(Diagnostic(shown, cause, severity="note"))
            found[name.casefold()] = Submission(name, (Part(path),))
        else:
            notes.append(Diagnostic(shown, "left out, since it is no folder and no archive", severity="note"))
    for submission in from_moodle.values():
        if found.setdefault(submission.name.casefold(), submission) is not submission:
            raise file_error(
                label, f"there are two submissions called {printable(submission.name)}; leave one"
            )
    return [found[key] for key in sorted(found)], notes


def _with_entry(so_far: Submission | None, entry: str, path: str, shown: str) -> Submission:
    """A student's submission, with one more entry of the download."""
    found, terms = _MOODLE.fullmatch(entry), moodle_terms(entry)
    assert found
    assert terms
    so_far = so_far or Submission(row_name(terms), (), terms)
    if found["kind"] != "file":
        return so_far
    part = Part(path, found["file"] if found["file"] or os.path.isdir(path) else "file")
    if any(not (other.name and part.name) or other.name == part.name for other in so_far.parts):
        raise file_error(shown, f"participant {terms.id} has another submission here; leave one")
    return Submission(row_name(terms), (*so_far.parts, part), terms)


def copy_parts(parts: Sequence[Part], target: str, max_bytes: int) -> list[str]:
    """Make the new folder `target`. Gives the paths that are left out.

    Raises BadArchiveError and NotGradedError.
    """
    if not parts:
        raise NotGradedError("it has only online text, and no file; mark it in adjustments.csv")
    if not parts[0].name:
        path = parts[0].path
        return unpack(path, target, max_bytes) if os.path.isfile(path) else copy_folder(path, target)
    os.mkdir(target)
    left_out = []
    for path, name in parts:
        if name.strip(". ") == "" or os.path.islink(path):
            left_out.append(name)
        elif os.path.isdir(path):
            left_out += copy_folder(path, os.path.join(target, name))
        else:
            shutil.copyfile(path, os.path.join(target, name))
    return left_out


def fingerprint(parts: Sequence[Part]) -> str:
    """It changes with the names and contents of all that `copy_parts` would copy."""
    return "".join(f"{name and ascii(name)}{_fingerprint(path)}" for path, name in parts)


def _fingerprint(path: str) -> str:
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
