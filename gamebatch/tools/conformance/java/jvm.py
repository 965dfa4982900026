"""A JVM that runs a project on one test after another. GamebatchLauncher.java is its other half."""

import os
import shutil
import subprocess
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress

from gamebatch.system.programs import Program, scratch_folder
from gamebatch.system.sandbox import Sandbox
from gamebatch.tools.conformance.java.build import LAUNCHER, Build
from gamebatch.tools.conformance.java.calling import Calling
from gamebatch.tools.conformance.java.toolchain import SHORT_RUN, UTF8_PATHS

_OUTPUTS = ("output", "stdout", "stderr")
_ANSWERS = {b"gamebatch 0": 0, b"gamebatch 1": 1}
_FLAGS = (
    *SHORT_RUN,
    # Standard output is for the launcher's answers.
    "-XX:+DisplayVMOutputToStderr",
    # The same output on every machine.
    "-Dfile.encoding=UTF-8",
    "-Duser.language=en",
    "-Duser.country=US",
)


class Jvm:
    """It is alive between tests, so we never open a file where it can write: outputs are first moved away."""

    def __init__(self, java: str, built: Build, calling: Calling, sandbox: Sandbox | None, room: int) -> None:
        """`room` is how many bytes a test may write. Raises OSError if java cannot be started."""
        self.room = room
        self.is_used = False
        self._answered = threading.Event()
        self._code: int | None = None
        with ExitStack() as stack:
            home = stack.enter_context(scratch_folder())
            self._inbox, self._work, self._log = (os.path.join(home, name) for name in ("in", "work", "log"))
            project, temporary = (os.path.join(self._work, name) for name in ("project", "tmp"))
            for folder in (self._inbox, project, temporary):
                os.makedirs(folder)
            words = [java, *_FLAGS, *built.flags, f"-Djava.io.tmpdir={temporary}", f"-Duser.home={temporary}"]
            words += [
                "-cp",
                built.jar,
                LAUNCHER,
                built.main_class,
                self._inbox,
                self._work,
                calling.input_folder,
            ]
            words += ["action"] if calling.arguments is None else ["main", *calling.arguments]
            sandbox = sandbox and sandbox.opening([self._inbox]).writing(self._work, room)
            streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
            with open(self._log, "ab") as log:
                self.program = Program(words, sandbox, UTF8_PATHS, None, cwd=project, stderr=log, **streams)
            stack.enter_context(self.program)
            threading.Thread(target=self._listen, daemon=True).start()
            self._cleanup = stack.pop_all()

    @property
    def is_alive(self) -> bool:
        return self.program.process.poll() is None

    def files(self) -> list[str]:
        """Those that a test writes to, while it runs."""
        return [*(os.path.join(self._work, f"{name}.json") for name in _OUTPUTS), self._log]

    def run(self, paths: dict[str, str], seconds: float, should_stop: Callable[[], bool]) -> int | None:
        """The test's exit code, or None if it was stopped. Its outputs are then at `paths`."""
        # Java can open other names only under some locales.
        name = os.path.basename(paths["input"])
        name = name if name.isascii() and name.isprintable() else "test.json"
        copy = shutil.copyfile(paths["input"], os.path.join(self._inbox, name))
        os.chmod(copy, 0o644)
        self.is_used, self._code = True, None
        self._answered.clear()
        requests = self.program.process.stdin
        assert requests
        with suppress(OSError):
            requests.write(f"{name}\n".encode())
        code = self.program.wait(seconds, should_stop, self._answered)
        if self._code is None:
            self.program.end()
        self._move_outputs(paths)
        os.unlink(copy)
        return code if self._code is None else self._code

    def _move_outputs(self, paths: dict[str, str]) -> None:
        for name, file in zip(_OUTPUTS, self.files(), strict=False):
            with suppress(FileNotFoundError):
                try:
                    os.replace(file, paths[name])
                except PermissionError:
                    # On Windows, a file that the project has left open cannot be moved.
                    self.program.end()
                    os.replace(file, paths[name])
        if not os.path.lexists(paths["stderr"]):
            # The JVM never came to the test.
            shutil.copyfile(self._log, paths["stderr"])

    def _listen(self) -> None:
        answers = self.program.process.stdout
        assert answers
        with answers:
            for line in iter(lambda: answers.readline(100), b""):
                if line.strip() in _ANSWERS:
                    self._code = _ANSWERS[line.strip()]
                    self._answered.set()

    def close(self) -> None:
        self._cleanup.close()
        if requests := self.program.process.stdin:
            requests.close()
