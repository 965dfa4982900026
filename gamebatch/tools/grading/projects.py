"""Finding the project in a submission: in a folder that wraps it, or in an archive among other files."""

import os
import re
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from gamebatch.documents.text import printable
from gamebatch.system.folders import lies_in
from gamebatch.tools.grading.archives import BadArchiveError, NotGradedError, is_archive, unpack
from gamebatch.tools.grading.submissions import Part, copy_parts

# What students put beside a project.
_PAPER = re.compile(r"(readme|license).*|.*\.(md|pdf|docx?|odt)|onlinetext\.html|git.?log.*", re.IGNORECASE)
_SOURCE = re.compile(r".*\.(java|kt|py|[cm]?js|ts|c|cc|cpp|cs|go|rs|rb|hs)|makefile", re.IGNORECASE)
_MOST_ARCHIVES = 20
_MOST_NESTED = 2
# How sure it is that a folder holds the project.
_NOTHING, _SOURCES, _ENTRY = range(3)


class _Found(NamedTuple):
    folder: str
    certainty: int
    left_out: list[str]


class ProjectFinder(NamedTuple):
    scratch: str
    max_bytes: int
    # What the commands name in a project's top folder, or None for a Java project.
    entries: Collection[str] | None

    def working_copy(self, parts: Sequence[Part]) -> tuple[str, list[str]]:
        """Copy or unpack a submission below `scratch`. Gives the project's folder, and the paths left out.

        Raises BadArchiveError, and NotGradedError if only the teacher can tell what to grade.
        """
        left_out = copy_parts(parts, self._top, self.max_bytes)
        found = self._best(self._top, _MOST_NESTED)
        return found.folder, left_out + found.left_out

    def folders_around(self, project: str) -> list[str]:
        """Those of the submission in which its papers may lie, beside the project or its archive."""
        above = [str(folder) for folder in Path(project).parents if lies_in(str(folder.parent), self.scratch)]
        return [*above, self._top]

    @property
    def _top(self) -> str:
        return os.path.join(self.scratch, "submission")

    def _best(self, folder: str, depth: int) -> _Found:
        """The files that lie open come before an archive, which may be a backup of them."""
        loose = self._loose(folder)
        archives = [path for path in _files(folder) if is_archive(path)]
        if loose.certainty == _ENTRY or not archives or not depth:
            return loose
        if len(archives) > _MOST_ARCHIVES:
            raise NotGradedError(f"it holds over {_MOST_ARCHIVES} archives; leave the one with the project")
        packed: dict[str, _Found] = {}
        errors: list[Exception] = []
        for number, archive in enumerate(archives):
            target = f"{folder}-{number}"
            try:
                left_out = unpack(archive, target, self.max_bytes - _size(self.scratch, but=folder))
            except (BadArchiveError, NotGradedError) as error:
                errors.append(error)
                continue
            found = self._best(target, depth - 1)
            packed[os.path.relpath(archive, folder)] = found._replace(left_out=left_out + found.left_out)
        most = max((found.certainty for found in packed.values()), default=_NOTHING)
        best = [name for name, found in packed.items() if found.certainty == most]
        if loose.certainty >= max(most, _SOURCES):
            return loose
        if errors and most == _NOTHING:
            raise errors[0]
        if len(best) > 1 and most != _NOTHING:
            names = " and ".join(map(printable, best))
            raise NotGradedError(f"{names} each hold a project; leave the one that is to be graded")
        return packed[best[0]] if len(best) == 1 else loose

    def _loose(self, folder: str) -> _Found:
        top = self._unwrapped(folder)
        names = [os.path.basename(path) for path in _files(folder)]
        if self.entries is None:
            homes = [top] if "Main.java" in names else []
        else:
            inside = [os.path.join(top, name) for name in self._beyond_papers(top)]
            homes = [top] if self._has_entry(top) else list(filter(self._has_entry, inside))
        if len(homes) == 1:
            return _Found(homes[0], _ENTRY, [])
        return _Found(top, _SOURCES if any(map(_SOURCE.fullmatch, names)) else _NOTHING, [])

    def _has_entry(self, folder: str) -> bool:
        paths = (os.path.join(folder, name) for name in self.entries or ())
        return not os.path.islink(folder) and any(map(os.path.exists, paths))

    def _is_own(self, name: str) -> bool:
        return name == "src" or name in (self.entries or ())

    def _beyond_papers(self, folder: str) -> list[str]:
        """Its entries, other than dot files and such papers as a README."""

        def is_paper(name: str) -> bool:
            is_file = os.path.isfile(os.path.join(folder, name))
            return is_file and not self._is_own(name) and bool(_PAPER.fullmatch(name))

        return [name for name in os.listdir(folder) if not name.startswith(".") and not is_paper(name)]

    def _unwrapped(self, folder: str) -> str:
        while len(names := self._beyond_papers(folder)) == 1 and not self._is_own(names[0]):
            inner = os.path.join(folder, names[0])
            if os.path.islink(inner) or not os.path.isdir(inner):
                break
            folder = inner
        return folder


def _files(folder: str) -> list[str]:
    paths = (os.path.join(top, name) for top, _, names in os.walk(folder) for name in names if name[0] != ".")
    return sorted(path for path in paths if not os.path.islink(path))


def _size(folder: str, but: str) -> int:
    """Of all that has been unpacked beside `but`, since a submission's archives share one limit."""
    return sum(os.path.getsize(path) for path in _files(folder) if not lies_in(path, but))


def top_entries(words: Sequence[str]) -> set[str]:
    """The names that a build's and an engine's words may mean in a project's top folder."""
    relative = (word for word in words if not os.path.isabs(word))
    # A dot ends the package of `python -m game.main`.
    names = {re.split(ends, os.path.normpath(word))[0] for word in relative for ends in (r"[/\\]", r"\.")}
    return names - {"", ".", ".."}
