"""Finding the JDK, and running its tools and Maven."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from gamebatch.documents.errors import file_error
from gamebatch.documents.text import printable
from gamebatch.system import processes
from gamebatch.system.programs import Program, machine_error, remove_links, require_free_disk
from gamebatch.system.sandbox import Sandbox

_TOOL_SECONDS = 300
_MOST_PRINTED_BYTES = 1 << 20
# On Linux, Java reads paths by the locale, and under a plain or missing one it cannot open "Ștefan".
UTF8_PATHS = {"LC_ALL": "C.UTF-8"} if sys.platform == "linux" else {}
# A run is short, so a quick start counts for more than the best code. The last spares a file that a run
# which is ended would leave behind.
SHORT_RUN = ("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData")


class Jdk(NamedTuple):
    javac: str
    java: str
    # Such as "17.0.15", and 17.
    version: str
    release: int


def find_jdk() -> Jdk:
    """The JDK that JAVA_HOME names, or else the one on the PATH."""
    home = os.environ.get("JAVA_HOME")
    for javac in (home and shutil.which("javac", path=os.path.join(home, "bin")), shutil.which("javac")):
        if not javac:
            continue
        # The java on the PATH may be older than the compiler.
        java = shutil.which("java", path=os.path.dirname(os.path.realpath(javac))) or shutil.which("java")
        # Unlike -version, this starts no JVM. macOS has a javac even with no JDK, which then tells nothing.
        printed = run_tool([javac, "-J-fullversion"])[1]
        version = re.search(r'\bfull version "((?:1\.)?(\d+)[\d._]*)', printed)
        if java and version:
            return Jdk(os.path.abspath(javac), os.path.abspath(java), version[1], int(version[2]))
    raise machine_error(
        "--java", "no JDK was found: install one (a JRE has no javac), and put it on the PATH or in JAVA_HOME"
    )


def newer_jdk(jdk: Jdk) -> Path | None:
    """The folder of the newest JDK that is installed beside this one, if it is newer."""
    home = Path(os.path.realpath(jdk.javac)).parent.parent
    on_macos = home.parts[-2:] == ("Contents", "Home")
    others = home.parents[2].glob("*/Contents/Home/release") if on_macos else home.parent.glob("*/release")
    found = []
    for file in others:
        with suppress(OSError):
            version = re.search(r'^JAVA_VERSION="(\d+)', file.read_text("utf-8", "replace"), re.MULTILINE)
            if (
                version
                and int(version[1]) > jdk.release
                and shutil.which("javac", path=file.with_name("bin"))
            ):
                found.append((int(version[1]), file.parent))
    return max(found)[1] if found else None


def run_tool(
    words: Sequence[str], folder: Path | None = None, sandbox: Sandbox | None = None
) -> tuple[bool, str]:
    """Whether it succeeded, and what it printed."""
    with tempfile.TemporaryFile() as log:
        streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
        with Program(words, sandbox, UTF8_PATHS, None, cwd=folder, **streams) as tool:
            code = tool.wait(_TOOL_SECONDS, lambda: False)
        name = os.path.basename(words[0])
        if tool.is_doubtful:
            raise machine_error(
                "--java", f"{printable(name)} did not finish, and the machine may be too busy"
            )
        if code is None or tool.overstep:
            failure = tool.overstep.text if tool.overstep else f"timed out after {_TOOL_SECONDS} s"
            raise file_error("--java", f"{printable(name)} {failure}")
        for writable in sandbox.writable if sandbox else ():
            remove_links(writable)
        if code:
            require_free_disk()
        log.seek(0)
        return code == 0, processes.printed_text(log.read(_MOST_PRINTED_BYTES)).replace("\r\n", "\n")
