"""Gradescope's autograder: a zip of two scripts, the suite, the teacher's files and gamebatch itself."""

import io
import os
import shlex
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from importlib.metadata import requires
from pathlib import Path

from gamebatch.documents.errors import file_error
from gamebatch.documents.text import printable
from gamebatch.system.files import PACKAGE_FOLDER, shipped_path
from gamebatch.system.folders import is_inside
from gamebatch.system.processes import split_command
from gamebatch.tools.golden.suite import Suite

# The scripts can be tried outside Gradescope, with AUTOGRADER naming another folder than /autograder.
_OPENING = """#!/bin/sh
set -eu
top="${AUTOGRADER:-/autograder}"
"""
_SETUP = """export DEBIAN_FRONTEND=noninteractive
apt-get update -qq
# Gradescope's own scripts need its python3, so a newer one goes beside it.
python=python3.11
apt-cache show python3.11-venv >/dev/null 2>&1 || python=python3
packages="$python $python-venv {packages}"
{java}apt-get install -y -qq --no-install-recommends $packages
"/usr/bin/$python" -m venv "$top/gamebatch"
"$top/gamebatch/bin/python" -m pip install --quiet -r "$top/source/requirements.txt"
# Students' code cannot read source/, so what it needs is copied out.
library=$("$top/gamebatch/bin/python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
cp -R "$top/source/gamebatch" "$library/"
"$top/gamebatch/bin/python" -m compileall -q "$library/gamebatch"
if [ -d "$top/source/files" ]; then
    cp -R "$top/source/files" "$top/gamebatch/"
    chmod -R a+rx "$top/gamebatch/files"
fi
"""
_JAVA = """jdk=openjdk-21-jdk-headless
apt-cache show $jdk 2>/dev/null | grep -q '^Package:' || jdk=default-jdk-headless
packages="$packages $jdk maven"
"""
_RUN = """cd "$top/submission"
# A failing test is no failure of this script.
"$top/gamebatch/bin/python" -I -m gamebatch check "$top/source/suite" \\
    --gradescope "$top/results/results.json" {flags} || true
"""
# It stands for the folder of the teacher's files, until the script is written.
_FILES = "\0"
_SHIPPED = (("_packs", "cards"), ("_rules.md", "docs/rules.md"), ("_Containerfile", "Containerfile"))
_SHIPPED_PACKS = shipped_path(*_SHIPPED[0])


class Autograder:
    def __init__(self) -> None:
        # Those of `check`.
        self.flags: list[str] = []
        self._files: dict[str, Path] = {}

    def carried(self, path: str) -> str:
        """Take a file or a folder along. Gives its path on Gradescope."""
        name = f"{len(self._files)}/{Path(path).resolve().name}"
        self._files[name] = Path(path)
        return f"{_FILES}/{name}"

    def carried_command(self, command: str, flag: str) -> str:
        """The command with its files taken along. A program from a bin folder is left to --apt."""
        program, *arguments = split_command(command, flag)
        if os.path.isabs(program):
            is_installed = os.path.basename(os.path.dirname(program)) in ("bin", "Scripts")
            program = Path(program).name.removesuffix(".exe") if is_installed else self.carried(program)
        own = [
            self.carried(word) if os.path.isabs(word) and os.path.isfile(word) else word for word in arguments
        ]
        return shlex.join([program, *own])

    def zipped(
        self, folder: str, suite: Suite, extensions: Iterable[str], packages: Sequence[str], has_java: bool
    ) -> bytes:
        """`extensions` are the files that the suite's games are made of."""
        taken = [path.resolve() for path in self._files.values()]
        extensions = [
            file
            for file in extensions
            if not is_inside(file, _SHIPPED_PACKS) and Path(file).resolve() not in taken
        ]
        flags = " ".join(
            shlex.quote(word).replace(_FILES, """'"$top/gamebatch/files"'""") for word in self.flags
        )
        setup = _SETUP.format(packages=" ".join(packages), java=_JAVA * has_java)
        needed = [line for line in requires("gamebatch") or () if "extra ==" not in line]
        texts = {
            "setup.sh": _OPENING + setup,
            "run_autograder": _OPENING + _RUN.format(flags=flags),
            "requirements.txt": "\n".join([*needed, ""]),
        }
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w") as archive:

            def add(name: str, data: bytes) -> None:
                entry = zipfile.ZipInfo(name)
                entry.create_system, entry.external_attr = 3, 0o100755 << 16
                archive.writestr(entry, data, zipfile.ZIP_DEFLATED)

            for name, text in texts.items():
                add(name, text.encode())
            trees = {f"files/{name}": path for name, path in self._files.items()} | _gamebatch()
            files = {name: path for top in trees for name, path in _tree(top, trees[top])}
            for name, path in (files | dict(_suite_files(folder, suite, extensions))).items():
                add(name, path.read_bytes())
        return content.getvalue()


def _gamebatch() -> dict[str, Path]:
    shipped = {f"gamebatch/{name}": Path(shipped_path(name, in_checkout)) for name, in_checkout in _SHIPPED}
    return {"gamebatch": Path(PACKAGE_FOLDER)} | shipped


def _tree(name: str, top: Path) -> Iterator[tuple[str, Path]]:
    """What was compiled for this machine stays here."""
    if top.is_file():
        yield name, top
    for path in sorted(top.rglob("*")):
        if path.is_file() and path.suffix not in (".pyc", ".so", ".pyd"):
            yield f"{name}/{path.relative_to(top).as_posix()}", path


def _suite_files(folder: str, suite: Suite, extensions: Iterable[str]) -> Iterator[tuple[str, Path]]:
    """Only what a check reads, since the folder may hold the teacher's solution too."""
    settings = [each.document.name for each in suite.settings if each.document]
    for path in filter(os.path.exists, (*suite.files(), *settings, *extensions)):
        relative = Path(os.path.relpath(path, folder)).as_posix()
        if relative.startswith("../"):
            raise file_error(path, f"the suite needs this file, so move it into {printable(folder)}")
        yield f"suite/{relative}", Path(path)
