"""With GAMEBATCH_COMPILE=1, compiles the hot core with mypyc and adds it to the wheel."""

import ast
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_GAME = "gamebatch.games.gwentstone"
MODULES = [
    *(f"{_GAME}.engine.{name}" for name in ("pieces", "programs", "ruleset", "shuffle", "state", "keys")),
    *(f"{_GAME}.engine.{name}" for name in ("events", "machine", "phases", "proposals", "table", "turns")),
    f"{_GAME}.engine.reactions",
    *(f"{_GAME}.actions.{name}" for name in ("base", "choices", "legal_moves", "moves", "queries")),
    *(f"{_GAME}.effects.{name}" for name in ("player_verbs", "verbs")),
    "gamebatch.replay.loop",
]
_SETUP = """
from mypyc.build import mypycify
from setuptools import setup

flags = ["--follow-imports=silent", "--ignore-missing-imports"]
setup(name="core", packages=[], ext_modules=mypycify(flags + {files!r}, group_name="gamebatch._core"))
"""


class CompileHook(BuildHookInterface[Any]):
    _folder: str | None = None

    def dependencies(self) -> list[str]:
        return ["mypy>=2.5,<3", "setuptools>=65"] if _is_wanted() else []

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if not _is_wanted():
            return
        if version == "editable":
            sys.exit("GAMEBATCH_COMPILE: compiled code would hide your edits, so install without -e")
        self._folder = tempfile.mkdtemp(prefix="gamebatch-build-")
        folder = Path(self._folder)
        for built in compile_core(Path(self.root), folder):
            build_data["force_include"][str(built)] = built.relative_to(folder).as_posix()
        build_data.update(pure_python=False, infer_tag=True)

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        if self._folder:
            shutil.rmtree(self._folder, ignore_errors=True)


def _is_wanted() -> bool:
    return os.environ.get("GAMEBATCH_COMPILE", "0") not in ("", "0")


def compile_core(root: Path, folder: Path) -> list[Path]:
    """Compile a copy of the package in `folder`, and return the files that it gains."""
    package = folder / "gamebatch"
    shutil.copytree(root / "gamebatch", package, ignore=shutil.ignore_patterns("__pycache__"))
    files = {module: module.replace(".", "/") + ".py" for module in MODULES}
    (folder / "setup.py").write_text(_SETUP.format(files=list(files.values())), "utf-8")
    if subprocess.call([sys.executable, "setup.py", "-q", "build_ext", "--inplace"], cwd=folder):
        sys.exit("GAMEBATCH_COMPILE: compiling failed; it needs a C compiler and Python's headers")
    declared = {
        f"{module}.{node.name}": (ast.get_docstring(node, clean=False), _annotations(node))
        for module, file in files.items()
        for node in ast.parse((folder / file).read_bytes()).body
        if isinstance(node, ast.ClassDef)
    }
    declarations = package / "_declarations.py"
    declarations.write_text(f"DECLARATIONS = {declared!r}\n", "utf-8")
    return [declarations, *package.rglob("*" + sysconfig.get_config_var("EXT_SUFFIX"))]


def _annotations(cls: ast.ClassDef) -> dict[str, str]:
    """Those of a command's arguments. Each is evaluated at every start, so class variables are left out."""
    annotated = (node for node in cls.body if isinstance(node, ast.AnnAssign))
    written = {ast.unparse(node.target): ast.unparse(node.annotation) for node in annotated}
    return {name: text for name, text in written.items() if not text.startswith("ClassVar")}
