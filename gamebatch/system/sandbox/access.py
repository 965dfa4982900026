"""The files and variables that every sandboxed program needs: the system's, and its toolchain's."""

import os
import re
import shutil
import site
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from gamebatch.system.files import PACKAGE_FOLDER, shipped_path
from gamebatch.system.folders import is_shared, lies_in

_SYSTEM = """
    /usr /bin /sbin /lib /lib32 /lib64 /etc /nix/store /dev/random /dev/urandom
    /proc/cpuinfo /proc/meminfo /proc/stat /proc/loadavg /proc/uptime /proc/version /proc/sys/vm
    /sys/devices/system /sys/fs/cgroup /sys/kernel/mm
"""
_TOOLS = ("python3", "python", "java", "javac", "mvn", "node", "cc", "gcc", "make")
# A prefix such as ~/.local holds private files too, so only these parts of it are opened.
_PARTS = ("bin", "lib", "lib64", "libexec", "include", "conf", "boot", "pyvenv.cfg")
# These mark a prefix that holds nothing but a toolchain: conda's, pyenv's and a JDK.
_MARKS = ("conda-meta", "shims", "jmods", "lib/jvm.cfg")
_KEPT_VARIABLES = re.compile(
    r"PATH|LANG|LANGUAGE|LC_\w+|TZ|JAVA_HOME|PYENV_(ROOT|VERSION)|VIRTUAL_ENV|CONDA_PREFIX"
    r"|PYTHON(PATH|HASHSEED|UNBUFFERED|UTF8)|NODE_PATH|LD_LIBRARY_PATH|(OMP|OPENBLAS|MKL)_NUM_THREADS"
)
_SEARCH_PATHS = ("PYTHONPATH", "NODE_PATH", "LD_LIBRARY_PATH")


def always_readable(program: str) -> list[str]:
    """The real paths that `program` needs in order to run, with the usual compilers and interpreters."""
    return _always_readable(program, *(os.environ.get(name) for name in ("PATH", "JAVA_HOME", "HOME")))


@cache
def _always_readable(program: str, *_variables: str | None) -> list[str]:
    paths = [*_SYSTEM.split(), PACKAGE_FOLDER, shipped_path("_packs", "cards"), _maven_repository()]
    paths += [site.getusersitepackages(), *(each for name in _SEARCH_PATHS for each in _entries(name))]
    folders = [*_entries("PATH"), *(os.path.join(home, "bin") for home in _entries("JAVA_HOME"))]
    programs = [program, sys.executable, *(os.path.join(each, tool) for each in folders for tool in _TOOLS)]
    for found in filter(None, map(shutil.which, programs)):
        folders += map(os.path.dirname, _ways_to_run(os.path.abspath(found)))
    paths += [part for folder in set(folders) for part in _toolchain(Path(folder))]
    real = {os.path.realpath(path) for path in paths if os.path.exists(path)}
    return outermost(path for path in real if not is_shared(path))


def _entries(variable: str) -> list[str]:
    return list(filter(os.path.isabs, os.environ.get(variable, "").split(os.pathsep)))


def _maven_repository() -> str:
    return os.path.expanduser("~/.m2/repository")


def _ways_to_run(program: str) -> Iterator[str]:
    """The program as it is named and as it really lies, and the Python behind it if it is of a venv."""
    yield from (program, os.path.realpath(program))
    with suppress(OSError):
        settings = Path(program).parent.with_name("pyvenv.cfg").read_text("utf-8", "replace")
        yield from (os.path.join(home, "python") for home in re.findall(r"(?m)^home = (.*)$", settings))


def _toolchain(folder: Path) -> list[str]:
    """What belongs to the programs in `folder`."""
    prefix = folder.parent
    if folder.name not in ("bin", "shims"):
        return [str(folder)] if str(folder) in _entries("PATH") else []
    if is_shared(str(prefix)):
        return [str(folder)]
    if any(os.path.exists(prefix / mark) for mark in _MARKS):
        return [str(prefix)]
    return [str(prefix / part) for part in _PARTS]


def outermost(paths: Iterable[str]) -> list[str]:
    """Those of these real paths that lie in no other."""
    kept: list[str] = []
    for path in sorted(set(paths), key=lambda path: path.split(os.sep)):
        if not kept or not lies_in(path, kept[-1]):
            kept.append(path)
    return kept


def furnish_home(home: str, megabytes: int) -> dict[str, str]:
    """Make `home` a program's home and temporary folder. Gives all the variables that the program gets."""
    if os.path.isdir(repository := _maven_repository()):
        settings = f"<offline>true</offline><localRepository><![CDATA[{repository}]]></localRepository>"
        os.mkdir(os.path.join(home, ".m2"))
        Path(home, ".m2", "settings.xml").write_text(f"<settings>{settings}</settings>", "utf-8")
    # Java ignores HOME and TMPDIR, and would size its heap by the whole machine.
    java = f'"-Djava.io.tmpdir={home}" "-Duser.home={home}" -Xmx{max(16, megabytes * 3 // 4)}m'
    return {name: value for name, value in os.environ.items() if _KEPT_VARIABLES.fullmatch(name)} | {
        "HOME": home,
        "TMPDIR": home,
        "PYTHONUSERBASE": site.getuserbase(),
        # Looking for leaks takes a debugger's rights, and would end the program with an error.
        "ASAN_OPTIONS": "detect_leaks=0",
        "JAVA_TOOL_OPTIONS": f"{java} -XX:-UsePerfData",
    }
