"""A Java project of the course, as it is, made into an engine."""

import os
import shutil

from gamebatch.documents.errors import Diagnostic
from gamebatch.documents.text import printable
from gamebatch.system.programs import machine_error
from gamebatch.system.sandbox import Sandbox
from gamebatch.tools.conformance.engine import Engine
from gamebatch.tools.conformance.java.build import LAUNCHER, Build, build
from gamebatch.tools.conformance.java.cache import cache_folder
from gamebatch.tools.conformance.java.libraries import read_classpath
from gamebatch.tools.conformance.java.project import read_project
from gamebatch.tools.conformance.java.toolchain import UTF8_PATHS, find_jdk

_JVM_FLAGS = (
    # A run is short, so a quick start counts for more than the best code.
    "-XX:TieredStopAtLevel=1",
    # A run that is ended would leave this file behind.
    "-XX:-UsePerfData",
    # The same output on every machine.
    "-Dfile.encoding=UTF-8",
    "-Duser.language=en",
    "-Duser.country=US",
)


class JavaEngine(Engine):
    """Calls `Main.action` in a scratch folder, whose input/ holds only the file of that run."""

    def __init__(
        self, java: str, built: Build, project: str, timeout: float, sandbox: Sandbox | None
    ) -> None:
        words = [java, *_JVM_FLAGS, *built.flags, "-cp", built.jar, LAUNCHER, built.main_class]
        super().__init__([*words, "{input}", "{output}"], timeout, sandbox=sandbox)
        self.variables = UTF8_PATHS
        # What the build left out.
        self.notes = [Diagnostic(project, note, severity="warning") for note in built.notes]

    def _prepare(self, paths: dict[str, str], scratch: str) -> None:
        folder = paths["folder"] = os.path.join(scratch, "project")
        for name in ("input", "result"):
            os.makedirs(os.path.join(folder, name))
        # Java can open other names only under some locales.
        name = os.path.basename(paths["input"]) if os.path.basename(paths["input"]).isascii() else "test.json"
        paths["input"] = shutil.copyfile(paths["input"], os.path.join(folder, "input", name))


def java_engine(
    project: str,
    classpath: str | None,
    timeout: float,
    sandbox: Sandbox | None = None,
    scratch: str | None = None,
) -> JavaEngine:
    """Build the project, unless the cache has that build. A sandboxed build is kept in `scratch` instead.

    A ScenarioError says what is wrong with the project, and a MachineError what this machine lacks.
    """
    try:
        found = read_project(project, is_trusted=sandbox is None)
        given = read_classpath(classpath)
        jdk = find_jdk()
        cache = cache_folder(scratch if sandbox else None)
        sandbox = sandbox and sandbox.opening(map(str, given)).writing(str(cache))
        return JavaEngine(jdk.java, build(found, given, jdk, cache, sandbox), project, timeout, sandbox)
    except OSError as error:
        place = f": {printable(str(error.filename))}" if error.filename else ""
        raise machine_error(project, f"cannot build it: {error.strerror or error}{place}") from None
