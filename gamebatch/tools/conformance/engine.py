"""Running another engine on one file."""

import os
import re
import shutil
import tempfile
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import NamedTuple

from gamebatch.documents.errors import Diagnostic, LocatedError, ScenarioError, file_error
from gamebatch.documents.text import Json, printable, suggestion
from gamebatch.system import processes
from gamebatch.system.files import read_bytes
from gamebatch.system.large_files import (
    CannotCopyError,
    Content,
    chunks_of,
    is_large_size,
    open_content,
    temporary_copy,
)
from gamebatch.system.programs import (
    MachineError,
    Program,
    machine_error,
    remove_links,
    require_free_disk,
    scratch_folder,
)
from gamebatch.system.sandbox import Sandbox, refusal_hint
from gamebatch.tools.conformance.unfinished import read_beginning
from gamebatch.tools.golden.outputs import decode_output, output_entries, output_value

_SPARE_BYTES = 32 << 20
_TAIL_BYTES = 1 << 14
_TAIL_LINES = 12
_OUTPUTS = ("output", "stdout", "stderr")
_PLACEHOLDER = re.compile(r"\{(input|output)\}")
# Windows runs a batch file through cmd, which would take these characters of a file's name for its own.
_BATCH_FILE = re.compile(r"\.(bat|cmd)$", re.IGNORECASE)
_CMD_SYNTAX = re.compile(r"[&^%!(),;=]")


class Answer(NamedTuple):
    """An engine's output entries, or else the cause and the details of there being none."""

    entries: Sequence[Json] | None
    cause: str = ""
    details: tuple[str, ...] = ()
    # What tells one such failure from another.
    signature: str = ""
    # The whole entries that it had written before it failed.
    written: Sequence[Json] = ()
    # False for an output that is no list, which is then the one entry.
    is_list: bool = True
    # The output as it was written, in UTF-8.
    content: Content | None = None
    # True if a busy machine may be the cause of the failure.
    is_doubtful: bool = False

    @property
    def output(self) -> Json:
        return self.entries[0] if self.entries and not self.is_list else self.entries


class CannotStartError(LocatedError):
    """No file could fare better, so this is no ScenarioError: it ends the whole check."""


class Engine:
    """A command, as a line or as its words, that runs in `folder`, or else in the current one."""

    def __init__(
        self,
        command: str | Sequence[str],
        timeout: float,
        folder: str | None = None,
        sandbox: Sandbox | None = None,
    ) -> None:
        self.words = processes.split_command(command, "--engine") if isinstance(command, str) else [*command]
        self.timeout = timeout
        self.folder = folder
        self.sandbox = sandbox
        self.placeholders = {name for word in self.words for name in _PLACEHOLDER.findall(word)}
        for name in re.findall(r"\{(\w+)\}", " ".join(self.words)):
            if name not in self.placeholders and (hint := suggestion(name, ("input", "output"))):
                raise file_error("--engine", f"unknown placeholder {{{printable(name)}}}{hint}")
        self.cancelled = threading.Event()

    def run(
        self, name: str, content: Content | None = None, expected_bytes: int = 0, any_json: bool = False
    ) -> Answer:
        """Run it on the file `name`, or on a temporary one with that name and this content.

        With `any_json`, its output need not be a list.
        """
        try:
            with scratch_folder() as folder:
                paths = _place_files(self.words[0], name, content, folder, self.sandbox is not None)
                # Another layout, such as a deeper indent, may make the same entries many times as long.
                longest_output = 10 * expected_bytes
                answer = self._wait(paths, folder, longest_output + _SPARE_BYTES) or self._read(
                    paths, any_json
                )
                if answer.entries is not None:
                    return answer
                require_free_disk()
                return self._with_evidence(answer, paths, longest_output)
        except OSError as error:
            raise machine_error(error.filename or name, f"cannot run the engine: {error.strerror}") from None

    def close(self) -> None:
        """End whatever it keeps running from one run to the next."""

    def _wait(self, paths: dict[str, str], scratch: str, limit: int) -> Answer | None:
        code, program = self._execute(paths, scratch, limit)
        if self.sandbox:
            remove_links(scratch)
        if any(_size(paths[key]) > limit for key in _OUTPUTS):
            return Answer(None, "endless-output", (f"the engine wrote over {limit >> 20} MiB",))
        if overstep := program.overstep:
            advice = "; --memory gives it more" if overstep.limit == "memory" else ""
            return Answer(None, "crash", (f"the engine {overstep.text}{advice}",), overstep.text)
        if code is None:
            detail = f"the engine timed out after {self.timeout:g} s; --timeout gives it more"
            return Answer(None, "timeout", (detail,), is_doubtful=program.is_doubtful)
        ending = f"the engine {processes.exit_text(code)}"
        return Answer(None, "crash", (ending,), is_doubtful=program.is_doubtful) if code else None

    def _execute(self, paths: dict[str, str], scratch: str, limit: int) -> tuple[int | None, Program]:
        """The exit code, or None if the run was stopped, and the program that made the run."""
        with self._start(paths, scratch, limit) as program:
            outputs = [paths[key] for key in _OUTPUTS]
            return program.wait(self.timeout, lambda: self._must_stop(outputs, limit)), program

    def _must_stop(self, outputs: Iterable[str], limit: int) -> bool:
        return self.cancelled.is_set() or max(map(_size, outputs)) > limit

    def _start(self, paths: dict[str, str], scratch: str, limit: int) -> Program:
        words = [_PLACEHOLDER.sub(lambda match: paths[match[1]], word) for word in self.words]
        # Python buffers what it prints to a file, and loses that when it is ended. That is worth the
        # speed only where standard output is the output itself.
        variables = {}
        if "output" in self.placeholders:
            variables["PYTHONUNBUFFERED"] = os.environ.get("PYTHONUNBUFFERED", "1")
        sandbox = self.sandbox and self.sandbox.writing(scratch, limit + _size(paths["input"]))
        with ExitStack() as stack:
            # Files, unlike pipes, never fill up, and a leftover child cannot hold them open against us.
            streams = {key: stack.enter_context(open(paths[key], "wb")) for key in ("stdout", "stderr")}
            stdin = stack.enter_context(
                open(os.devnull if "input" in self.placeholders else paths["input"], "rb")
            )
            with self._starting():
                return Program(words, sandbox, variables, None, stdin=stdin, cwd=self.folder, **streams)

    @contextmanager
    def _starting(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            cause = [f"cannot start {printable(self.words[0])}: {error.strerror}"]
            cause += refusal_hint(cause) if self.sandbox else []
            raise CannotStartError([Diagnostic("--engine", "; ".join(cause))]) from None

    def _read(self, paths: dict[str, str], any_json: bool) -> Answer:
        if "output" in self.placeholders:
            return read_answer(paths["output"], "{output}", any_json, is_temporary=True)
        return read_answer(paths["stdout"], "the engine's standard output", any_json, is_temporary=True)

    def _with_evidence(self, answer: Answer, paths: dict[str, str], longest_output: int) -> Answer:
        """Add to a failure the entries that the engine wrote, and the end of all else that it printed."""
        output = "output" if "output" in self.placeholders else "stdout"
        beginning = read_beginning(_opening(paths[output], longest_output + _TAIL_BYTES))
        printed = _last_lines(paths["stdout"], start=beginning.size if output == "stdout" else 0)
        errors = _last_lines(paths["stderr"])
        details = (*answer.details, *_quoted("standard output", printed), *_quoted("standard error", errors))
        details += tuple(refusal_hint([*printed, *errors]) if self.sandbox else ())
        signature = answer.signature or (_signature(errors) if errors and answer.cause == "crash" else "")
        return answer._replace(details=details, signature=signature, written=beginning.entries)


def _place_files(
    program: str, name: str, content: Content | None, folder: str, copies: bool
) -> dict[str, str]:
    """The paths of a run's input and outputs. The input is a copy if it has `content`, or must be."""
    paths = {key: os.path.join(folder, f"{key}.json") for key in _OUTPUTS}
    # An absolute path can never be taken for a flag.
    paths["input"] = os.path.abspath(name)
    is_unsafe = _CMD_SYNTAX.search(paths["input"]) and _BATCH_FILE.search(shutil.which(program) or program)
    if content is None and (copies or is_unsafe):
        content = open_content(name)
    if content is not None:
        copy = "scenario.json" if is_unsafe else os.path.basename(name)
        paths["input"] = os.path.join(tempfile.mkdtemp(dir=folder), copy)
        with open(paths["input"], "wb") as file:
            file.writelines(chunks_of(content))
    return paths


def read_answer(path: str, label: str, any_json: bool = False, is_temporary: bool = False) -> Answer:
    """The entries of a large output stay in its file, or in a copy if the file `is_temporary`."""
    size = _size(path)
    if not size:
        state = "is empty" if os.path.exists(path) else "was not written"
        return Answer(None, "missing-output", (f"{printable(label)} {state}",))
    content: Content = b""
    try:
        if any_json:
            content = read_bytes(path)
        elif is_temporary and is_large_size(size):
            content = temporary_copy(label, path, size)
        else:
            content = open_content(path)
        document = decode_output(label, content)
        if any_json and type(document.value) is not list:
            return Answer([output_value(document)], is_list=False, content=document.content)
        return Answer(output_entries(document), content=document.content or content)
    except CannotCopyError as error:
        # A full disk is no fault of the engine's.
        raise MachineError(error.diagnostics) from None
    except ScenarioError as error:
        details = tuple(str(error.diagnostics[0]).split("\n"))
        return Answer(None, "malformed-output", details, written=read_beginning(content).entries)


def _opening(path: str, size: int) -> Content:
    """The first bytes of a file that is about to be removed."""
    size = min(size, _size(path))
    if not is_large_size(size):
        return read_part(path, 0, size)
    with suppress(ScenarioError):
        return temporary_copy(path, path, size)
    return b""


def _size(path: str) -> int:
    try:
        return os.path.getsize(path)
    except OSError:
        return 0


def read_part(path: str, start: int, count: int) -> bytes:
    if not _size(path):
        return b""
    with suppress(OSError), open(path, "rb") as file:
        file.seek(start)
        return file.read(count)
    return b""


def _last_lines(path: str, start: int = 0) -> list[str]:
    return processes.last_lines(read_part(path, max(start, _size(path) - _TAIL_BYTES), _TAIL_BYTES), 200)


def _quoted(stream: str, lines: list[str]) -> list[str]:
    if not lines:
        return []
    earlier, shown = lines[:-_TAIL_LINES], lines[-_TAIL_LINES:]
    # A Java trace has its cause at the top, which a long one would push out of sight.
    start = processes.exception_line(lines)
    return [f"the end of its {stream}:", *(f"  {line}" for line in earlier[start : start + 2] + shown)]


def _signature(lines: list[str]) -> str:
    """The exception's type and place. Its message may hold values that differ from run to run."""
    start = processes.exception_line(lines)
    kind = re.search(r"[\w.$]*(Error|Exception)\b(?! in thread)", lines[start])
    if kind is None:
        masked = re.sub(r"\S*[/\\]\S*|\d+", "#", lines[start]).strip()
        return masked if any(map(str.isalpha, masked)) else ""
    own_frames = [line for line in lines[start + 1 :] if not re.search(r"at (java\.|jdk\.|node:)", line)]
    python_frames = [line for line in lines[:start] if line.lstrip().startswith('File "')]
    return " ".join([kind[0], *(line.strip() for line in own_frames[:1] or python_frames[-1:])])
