"""The suite that tests are opened from and saved into. Nothing outside its folder is ever written."""

import os
import posixpath
import re
from contextlib import suppress
from pathlib import Path

from gamebatch.documents.errors import ScenarioError
from gamebatch.documents.text import show
from gamebatch.replay.settings import NAME, settings_in
from gamebatch.system.files import check_target, digest, read_bytes, write_file
from gamebatch.system.folders import is_inside, lies_in
from gamebatch.tools.golden.suite import Case, Suite, find_suite, own_suite
from gamebatch.tools.server.messages import RefusedError

_NAME_PART = re.compile(r"\w([\w .+-]{0,98}[\w+-])?")
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\..*)?", re.IGNORECASE)


class SuiteFiles:
    """A "file" is a path from the suite's folder, with forward slashes."""

    def __init__(self, given: str | None) -> None:
        path = Path(os.path.abspath(given or "."))
        folder = path if path.is_dir() else path.parent
        holders = [each for each in (folder, *folder.parents) if each.name == "input"]
        is_inside = holders and not (path / "input").is_dir()
        self.root = str(holders[0].parent if is_inside else folder)
        self.given_file = None if path.is_dir() else self.file_of(str(path))
        # Any other folder may be a whole home, which is too much to search.
        self._searches_below = given is not None and str(path) == self.root

    def file_of(self, path: str) -> str:
        return os.path.relpath(path, self.root).replace(os.sep, "/")

    def path_of(self, file: str | None) -> str:
        """A test with no file yet lies in the suite's folder, since input/ may not exist."""
        path = os.path.normpath(os.path.join(self.root, file or "new.json"))
        if "\0" in path or not lies_in(os.path.dirname(path), self.root):
            raise RefusedError(400, f"{show(file)} is not in the suite.")
        return path

    def names(self) -> dict[str, str]:
        """Each file that can be opened, with the name that it would be saved under."""
        suite = self._suite()
        loose = [*suite.loose, *filter(None, [self.given_file])]
        names = {self.file_of(case.input): case.name for case in suite.cases}
        return names | {file: posixpath.splitext(file)[0] for file in loose if file not in names}

    def case_at(self, path: str) -> Case | None:
        return next((case for case in self._suite().cases if os.path.abspath(case.input) == path), None)

    def case_for(self, name: str) -> Case:
        """Where the test of this name is, or would go."""
        cases = self._suite().cases
        case = next((each for each in cases if each.name == name), None) or self._new_case(name)
        for other in cases:
            if other.reference == case.reference and other.input != case.input:
                raise RefusedError(400, f"The test {show(other.name)} has that reference. Pick another name.")
        for path in (case.input, case.reference):
            if twin := self._twin_of(path):
                advice = "Windows and macOS take them for one, so pick another name."
                raise RefusedError(
                    400, f"{self.file_of(path)} differs from {twin} only in letter case. {advice}"
                )
            if not is_inside(path, self.root):
                raise RefusedError(400, f"A link leads {self.file_of(path)} out of the suite.")
            if os.path.exists(path) and not os.path.isfile(path):
                raise RefusedError(400, f"{self.file_of(path)} is not a file.")
        return case

    def _twin_of(self, path: str) -> str | None:
        """A file or folder on the way to this path that has its name in other letters."""
        folder = self.root
        for part in self.file_of(path).split("/"):
            names = os.listdir(folder) if os.path.isdir(folder) else []
            twins = [] if part in names else [name for name in names if name.casefold() == part.casefold()]
            if twins:
                return self.file_of(os.path.join(folder, twins[0]))
            folder = os.path.join(folder, part)
        return None

    def _suite(self) -> Suite:
        return find_suite(self.root) if self._searches_below else own_suite(self.root)

    def _new_case(self, name: str) -> Case:
        *folders, stem = parts = name.split("/")
        if not all(_NAME_PART.fullmatch(part) and not _WINDOWS_DEVICE.fullmatch(part) for part in parts):
            advice = 'Use letters, digits, "-" and "_", with "/" after a folder.'
            raise RefusedError(400, f"{show(name)} cannot be a test's name. {advice}")
        # The name of a test in a suite further down starts with that suite's folder.
        depths = range(len(folders) if self._searches_below else 0, 0, -1)
        depth = next((n for n in depths if os.path.isdir(os.path.join(self.root, *folders[:n], "input"))), 0)
        home = os.path.join(self.root, *folders[:depth])
        settings = settings_in(home)

        def place(half: str, pattern: str) -> str:
            return os.path.join(home, half, *folders[depth:], pattern.replace(NAME, stem))

        return Case(name, place(settings.input_folder, settings.input), place("ref", settings.references[0]))


def stamp_of(path: str) -> str | None:
    """It changes whenever the file's content does."""
    return digest(path) if os.path.isfile(path) else None


def write_together(contents: dict[str, bytes]) -> None:
    """If one file cannot be written, those before it are put back as they were."""
    for path in contents:
        check_target(path, replaces_input=True)
    earlier = {path: read_bytes(path) if os.path.exists(path) else None for path in contents}
    written = []
    try:
        for path, content in contents.items():
            write_file(path, content, replaces_input=True)
            written.append(path)
    except ScenarioError:
        for path in written:
            with suppress(OSError, ScenarioError):
                _put_back(path, earlier[path])
        raise


def _put_back(path: str, content: bytes | None) -> None:
    if content is None:
        os.unlink(path)
    else:
        write_file(path, content, replaces_input=True)
