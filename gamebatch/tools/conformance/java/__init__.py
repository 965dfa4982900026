"""A Java project of the course, as it is, made into an engine."""

import os
import weakref
from contextlib import suppress

from gamebatch.documents.errors import Diagnostic
from gamebatch.documents.text import printable
from gamebatch.system.programs import Program, machine_error
from gamebatch.system.sandbox import Sandbox
from gamebatch.tools.conformance.engine import Engine
from gamebatch.tools.conformance.java.build import Build, build
from gamebatch.tools.conformance.java.cache import cache_folder
from gamebatch.tools.conformance.java.calling import BY_ACTION, Calling
from gamebatch.tools.conformance.java.jvm import Jvm
from gamebatch.tools.conformance.java.libraries import read_classpath
from gamebatch.tools.conformance.java.project import read_project
from gamebatch.tools.conformance.java.toolchain import find_jdk

# What a JVM may write is set when it starts, so it gets enough for all but the largest tests.
_USUAL_ROOM = 256 << 20


class JavaEngine(Engine):
    """Calls a project in a scratch folder, whose input/ holds only the file of that run.

    Starting a JVM costs far more than a test, so runs take turns in one. Each job at once has its own.
    """

    def __init__(
        self, java: str, built: Build, calling: Calling, project: str, timeout: float, sandbox: Sandbox | None
    ) -> None:
        arguments = ("{output}",) if calling.arguments is None else calling.arguments
        super().__init__([java, *arguments], timeout, sandbox=sandbox)
        self._built, self._calling = built, calling
        # What the build left out.
        self.notes = [Diagnostic(project, note, severity="warning") for note in built.notes]
        self._idle: list[Jvm] = []
        weakref.finalize(self, _close_all, self._idle)

    def close(self) -> None:
        _close_all(self._idle)

    def _execute(self, paths: dict[str, str], scratch: str, limit: int) -> tuple[int | None, Program]:
        jvm = self._take_jvm(limit + os.path.getsize(paths["input"]))
        was_used = jvm.is_used
        try:
            code = jvm.run(paths, self.timeout, lambda: self._must_stop(jvm.files(), limit))
        except BaseException:
            jvm.close()
            raise
        if jvm.is_alive:
            self._idle.append(jvm)
            return code, jvm.program
        jvm.close()
        if was_used and (code or jvm.program.overstep):
            # What earlier tests left in it, such as garbage, must not count against this one.
            self.close()
            return self._execute(paths, scratch, limit)
        return code, jvm.program

    def _take_jvm(self, room: int) -> Jvm:
        with suppress(IndexError):
            while not (jvm := self._idle.pop()).is_alive or jvm.room < room:
                jvm.close()
            return jvm
        with self._starting():
            return Jvm(self.words[0], self._built, self._calling, self.sandbox, max(room, _USUAL_ROOM))


def _close_all(jvms: list[Jvm]) -> None:
    with suppress(IndexError):
        while True:
            jvms.pop().close()


def java_engine(
    project: str,
    classpath: str | None,
    timeout: float,
    sandbox: Sandbox | None = None,
    scratch: str | None = None,
    calling: Calling = BY_ACTION,
) -> JavaEngine:
    """Build the project, unless the cache has that build. A sandboxed build is kept in `scratch` instead.

    A ScenarioError says what is wrong with the project, and a MachineError what this machine lacks.
    """
    try:
        found = read_project(project, sandbox is None, calls_main=calling.arguments is not None)
        given = read_classpath(classpath)
        jdk = find_jdk()
        cache = cache_folder(scratch if sandbox else None)
        sandbox = sandbox and sandbox.opening(map(str, given)).writing(str(cache))
        return JavaEngine(
            jdk.java, build(found, given, jdk, cache, sandbox), calling, project, timeout, sandbox
        )
    except OSError as error:
        place = f": {printable(str(error.filename))}" if error.filename else ""
        raise machine_error(project, f"cannot build it: {error.strerror or error}{place}") from None
