"""The one walk over folders. It follows links, ends on loops, and stops at whatever it cannot read."""

import os
import tempfile
from collections.abc import Iterator
from typing import NamedTuple

from gamebatch.documents.errors import file_error


class Listing(NamedTuple):
    """What a folder holds, by name and sorted. Hidden names are left out: editors and macOS make them."""

    # From the top of the walk, with forward slashes, and with one at the end unless it is empty.
    relative: str
    # The walk goes on into those that the caller leaves in this list.
    folders: list[str]
    json_files: list[str]
    broken_links: list[str]
    other_files: list[str]


def walk(top: str, once: bool = False) -> Iterator[Listing]:
    """With `once`, a folder that has several names is listed under one, and by preference not a link's."""
    seen = set()
    # Each folder to list, with the real paths of those that led to it.
    direct: list[tuple[str, tuple[str, ...]]] = [("", ())]
    linked: list[tuple[str, tuple[str, ...]]] = []
    while direct or linked:
        relative, above = direct.pop() if direct else linked.pop(0)
        path = os.path.join(top, relative)
        real = os.path.realpath(path)
        if any(is_inside(earlier, real) for earlier in above) or (once and real in seen):
            continue
        seen.add(real)
        listing = _list(path, relative)
        yield listing
        for name in reversed(listing.folders):
            waiting = linked if os.path.islink(os.path.join(path, name)) else direct
            waiting.append((f"{relative}{name}/", (*above, real)))


def json_files(folder: str) -> list[str]:
    """The JSON files in and below `folder`, as sorted relative paths with forward slashes."""
    found = []
    for listing in walk(folder):
        for name in listing.broken_links:
            path = os.path.normpath(os.path.join(folder, listing.relative, name))
            raise file_error(path, "this link leads nowhere; mend it or delete it")
        found += [listing.relative + name for name in listing.json_files]
    return sorted(found)


def is_inside(path: str, folder: str) -> bool:
    """Whether it is that folder or lies below it, once links are followed."""
    return lies_in(os.path.realpath(path), os.path.realpath(folder))


def lies_in(path: str, *folders: str) -> bool:
    """Like `is_inside`, by the names alone, for paths that are absolute already."""
    inner, *outer = (os.path.join(os.path.normcase(each), "") for each in (path, *folders))
    return inner.startswith(tuple(outer))


def is_shared(folder: str) -> bool:
    """Whether it holds the user's home or the temporary folder, and so is far more than one program's."""
    return any(is_inside(other, folder) for other in (os.path.expanduser("~"), tempfile.gettempdir()))


def _list(path: str, relative: str) -> Listing:
    listing = Listing(relative, [], [], [], [])
    try:
        with os.scandir(path) as entries:
            visible = [entry for entry in entries if not entry.name.startswith(".")]
        for entry in sorted(visible, key=lambda entry: entry.name):
            is_broken = entry.is_symlink() and _leads_nowhere(entry.path)
            if not is_broken and entry.is_dir():
                listing.folders.append(entry.name)
            elif entry.name.lower().endswith(".json"):
                # Reading it reports a broken link, as the failure of that one file.
                listing.json_files.append(entry.name)
            elif is_broken:
                listing.broken_links.append(entry.name)
            else:
                listing.other_files.append(entry.name)
    except OSError as error:
        unreadable = os.path.normpath(error.filename or path)
        raise file_error(unreadable, f"cannot read the folder: {error.strerror}") from None
    return listing


def _leads_nowhere(link: str) -> bool:
    try:
        os.stat(link)
    except PermissionError:
        raise
    except OSError:
        return True
    return False
