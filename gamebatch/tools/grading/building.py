"""From a submission's working copy to an engine that is never shown the answers."""

import os
import subprocess
import tempfile
import time
from contextlib import suppress

from gamebatch.documents.errors import ScenarioError
from gamebatch.documents.long_lists import is_list, map_items
from gamebatch.documents.text import Json, printable
from gamebatch.kit import Options
from gamebatch.replay.loading import Input
from gamebatch.replay.settings import Settings
from gamebatch.system import processes
from gamebatch.system.files import read_bytes
from gamebatch.tools.conformance.engine import Answer, Engine
from gamebatch.tools.conformance.java import java_engine
from gamebatch.tools.golden.compare import same_values
from gamebatch.tools.golden.contents import Content, open_content
from gamebatch.tools.golden.scenario_parts import indented_content
from gamebatch.tools.grading.assignment import Method

_MAX_LOG_BYTES = 32 << 20
_TAIL_BYTES = 1 << 14
_TAIL_LINES = 30
_POLL_SECONDS = 0.05


class BuildError(Exception):
    """Its arguments are the lines that say why."""


class BlindEngine(Engine):
    """Hands another engine a copy of each input, so that it learns no path into the suite and no `expect`."""

    def __init__(self, engine: Engine, project: str | None = None) -> None:
        super().__init__("blind", engine.timeout)
        self.engine = engine
        self.project = project
        self.cancelled = engine.cancelled

    def run(
        self, name: str, content: Content | None = None, expected_bytes: int = 0, any_json: bool = False
    ) -> Answer:
        # With no game, an input may mean anything by "expect".
        if any_json:
            content = read_bytes(name) if content is None else content
        else:
            content = open_content(name) if content is None else content
            written = Input(name, content, Settings()).decode(Options())[0].value
            if not same_values(blind := _without_answers(written), written):
                content = indented_content(name, blind)
        answer = self.engine.run(name, content, expected_bytes, any_json)
        if self.project is None:
            return answer
        # The working copy's path would make the same crash look different for each student.
        details = tuple(from_project(line, self.project) for line in answer.details)
        return answer._replace(details=details, signature=from_project(answer.signature, self.project))


def _without_answers(value: Json) -> Json:
    if isinstance(value, dict):
        return {
            key: _without_answers(item) for key, item in value.items() if key not in ("expect", "comment")
        }
    return map_items(value, _without_answers) if is_list(value) else value


def build(project: str, method: Method) -> tuple[Engine, list[str]]:
    """Also gives notes on what the build left out. Raises BuildError."""
    if method.engine is None:
        try:
            java = java_engine(project, method.classpath, method.timeout)
        except ScenarioError as error:
            text = from_project(str(error).removeprefix(f"{printable(project)}: error: "), project)
            raise BuildError(*text.split("\n")) from None
        return BlindEngine(java, project), [from_project(note.message, project) for note in java.notes]
    commands = method.commands()
    if "--build" in commands:
        _run_build(_located(commands["--build"], project), project, method.build_timeout)
    engine = Engine(_located(commands["--engine"], project), method.timeout, project)
    return BlindEngine(engine, project), []


def from_project(text: str, project: str) -> str:
    """The text with the working copy's paths as the student knows them."""
    return text.replace(os.path.join(project, ""), "").replace(project, ".")


def _located(words: list[str], project: str) -> list[str]:
    """Windows would look for ./NAME in our working folder, and not in the program's."""
    program = os.path.normpath(os.path.join(project, words[0])) if os.path.dirname(words[0]) else words[0]
    if program.startswith(project):
        # A zip made on Windows marks no file as a program.
        with suppress(OSError):
            os.chmod(program, 0o755)
    return [program, *words[1:]]


def _run_build(words: list[str], project: str, timeout: float) -> None:
    with tempfile.TemporaryFile() as log:
        try:
            process = processes.start(words, cwd=project, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        except OSError as error:
            program = printable(from_project(words[0], project))
            raise BuildError(f"cannot start {program}: {error.strerror}") from None
        try:
            failure = _wait(process, log.fileno(), timeout)
        finally:
            processes.end_group(process)
        if failure:
            log.seek(max(0, os.fstat(log.fileno()).st_size - _TAIL_BYTES))
            lines = processes.last_lines(log.read(_TAIL_BYTES), _TAIL_LINES)
            raise BuildError(f"the build {failure}", *(f"  {from_project(line, project)}" for line in lines))


def _wait(process: "subprocess.Popen[bytes]", log: int, timeout: float) -> str | None:
    """How the build failed, if it did."""
    deadline = time.monotonic() + timeout
    while True:
        with suppress(subprocess.TimeoutExpired):
            process.wait(_POLL_SECONDS)
        if process.returncode is not None:
            return processes.exit_text(process.returncode) if process.returncode else None
        if os.fstat(log).st_size > _MAX_LOG_BYTES:
            return f"printed over {_MAX_LOG_BYTES >> 20} MiB"
        if time.monotonic() > deadline:
            return f"timed out after {timeout:g} s; --build-timeout gives it more"
