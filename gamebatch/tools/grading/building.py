"""From a submission's working copy to an engine that is never shown the answers."""

import os
import re
from contextlib import suppress
from pathlib import Path

from gamebatch.documents.errors import LocatedError
from gamebatch.documents.long_lists import is_list, map_items
from gamebatch.documents.text import Json, printable
from gamebatch.system import processes
from gamebatch.system.files import read_bytes
from gamebatch.system.folders import is_inside
from gamebatch.system.large_files import Content, decode_content, open_content
from gamebatch.system.programs import MachineError
from gamebatch.system.sandbox import Sandbox, refusal_hint
from gamebatch.tools.conformance.engine import Answer, Engine
from gamebatch.tools.conformance.java import java_engine
from gamebatch.tools.conformance.java.maven import MavenError, fetch_libraries
from gamebatch.tools.golden.compare import same_values
from gamebatch.tools.golden.scenario_parts import indented_content
from gamebatch.tools.grading.archives import NotGradedError
from gamebatch.tools.grading.assignment import Method
from gamebatch.tools.grading.commands import from_project, run_command

_TAIL_BYTES = 1 << 14
_TAIL_LINES = 30
_WORKING_FOLDER = re.compile(r"/[^\s\"']*gamebatch-\w+/work/")
# How sh, bash, make and env say that a program of the PATH is missing.
_NOT_INSTALLED = re.compile(
    r"^\s*(?=\S*(?:sh|make(?:\[\d+\])?|env):|\S+: (?:line )?\d+:)\S+(?: (?:line )?\d+:)?"
    r" \W?(?<![./])([\w+-][\w.+-]*)\W?: (?:(?:[cC]ommand )?not found|No such file or directory)$"
)


class BuildError(Exception):
    """Its arguments are the lines that say why."""


class DoubtfulBuildError(BuildError):
    """A busy machine may be the cause."""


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
            written = decode_content(name, content, "games").value
            if not same_values(blind := _without_answers(written), written):
                content = indented_content(name, blind)
        answer = self.engine.run(name, content, expected_bytes, any_json)
        details = tuple(map(self._without_copy, answer.details))
        return answer._replace(details=details, signature=self._without_copy(answer.signature))

    def close(self) -> None:
        self.engine.close()

    def _without_copy(self, line: str) -> str:
        """The working copy's path would make the same crash look different each time."""
        return _WORKING_FOLDER.sub("", line) if self.project is None else from_project(line, self.project)


def _without_answers(value: Json) -> Json:
    if isinstance(value, dict):
        return {
            key: _without_answers(item) for key, item in value.items() if key not in ("expect", "comment")
        }
    return map_items(value, _without_answers) if is_list(value) else value


def build(project: str, method: Method, sandbox: Sandbox | None, scratch: str) -> tuple[Engine, list[str]]:
    """The project lies in `scratch`. Also gives notes on what the build left out.

    Raises BuildError if the fault is the project's, and NotGradedError if this machine lacks something.
    """
    if method.engine is None:
        try:
            java = java_engine(project, method.classpath, method.timeout, sandbox, scratch, method.calling)
        except LocatedError as error:
            text = from_project(str(error).removeprefix(f"{printable(project)}: error: "), project)
            raise (NotGradedError if isinstance(error, MachineError) else BuildError)(
                *text.split("\n")
            ) from None
        return BlindEngine(java, project), [from_project(note.message, project) for note in java.notes]
    commands = method.commands()
    sandbox = sandbox and sandbox.writing(scratch, method.max_unpacked)
    if "--build" in commands:
        _run_build(_located(commands["--build"], project), project, method.build_timeout, sandbox)
    engine = Engine(_located(commands["--engine"], project), method.timeout, project, sandbox)
    return BlindEngine(engine, project), []


def _located(words: list[str], project: str) -> list[str]:
    """Windows would look for ./NAME in our working folder, and not in the program's."""
    program = os.path.normpath(os.path.join(project, words[0])) if os.path.dirname(words[0]) else words[0]
    if os.path.isabs(program) and is_inside(program, project):
        # A zip made on Windows marks no file as a program.
        with suppress(OSError):
            os.chmod(program, 0o755)
    return [program, *words[1:]]


def _run_build(words: list[str], project: str, timeout: float, sandbox: Sandbox | None) -> None:
    pom = Path(project, "pom.xml")
    if sandbox and os.path.basename(words[0]) == "mvn" and pom.is_file():
        # The build has no network, and says itself which library it lacks.
        with suppress(MavenError):
            fetch_libraries([pom])
    try:
        finished = run_command(words, project, timeout, sandbox)
    except OSError as error:
        cause = f"cannot start {printable(from_project(words[0], project))}: {error.strerror}"
        raise (BuildError if words[0].startswith(project) else NotGradedError)(cause) from None
    if not finished.failure:
        return
    failure = finished.failure + "; --build-timeout gives it more" * finished.failure.startswith("timed out")
    tail = processes.last_lines(finished.printed[-_TAIL_BYTES:], _TAIL_LINES)
    lines = [f"  {from_project(line, project)}" for line in tail]
    if missing := next(filter(None, map(_NOT_INSTALLED.search, lines)), None):
        raise NotGradedError(f"the build needs {missing[1]}, which is not installed; install it", *lines)
    if sandbox and any("in offline mode" in line for line in lines):
        cause = (
            "Maven lacks a plug-in or a library, and a build has no network; build the skeleton once yourself"
        )
        raise NotGradedError(cause, *lines)
    failed = DoubtfulBuildError if finished.is_doubtful else BuildError
    raise failed(f"the build {failure}", *lines, *(refusal_hint(lines) if sandbox else ()))
