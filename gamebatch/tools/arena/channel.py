"""JSON lines to and from a bot's process. Each pipe has a thread, so none can ever block the game."""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from queue import SimpleQueue
from typing import IO

import orjson

from gamebatch.documents.exact_json import dumps, loads
from gamebatch.documents.text import Json, inert
from gamebatch.system import processes
from gamebatch.system.programs import Program
from gamebatch.tools.arena.cells import Cell

_LONGEST_LINE = 1 << 20
_STDERR_KEPT = 1 << 12
_LINES_KEPT = 16


class Channel:
    def __init__(
        self, words: Sequence[str], megabytes: int, shows_output: bool = False, cell: Cell | None = None
    ) -> None:
        self._shows_output = shows_output
        # A fixed hash seed makes the order of a Python bot's sets, and so its games, repeatable.
        variables = {"PYTHONHASHSEED": os.environ.get("PYTHONHASHSEED", "0")}
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        with ExitStack() as stack:
            words, sandbox, folder = cell.prepared(words, stack) if cell else (words, None, None)
            self.program = stack.enter_context(
                Program(words, sandbox, variables, megabytes, cwd=folder, **pipes)
            )
            self._cleanup = stack.pop_all()
        self._process = self.program.process
        self._outbox: SimpleQueue[bytes | None] = SimpleQueue()
        self._changed = threading.Condition()
        self._awaited = 0
        self._reply: dict[str, Json] | None = None
        self._deadline = self._replied_at = 0.0
        self._stderr = b""
        self.has_ended = False
        # The last line since the request that was not its reply.
        self.ignored = b""
        self._spawn(self._write, self._process.stdin)
        self._reader = self._spawn(self._read, self._process.stdout)
        self._drainer = self._spawn(self._drain, self._process.stderr)
        threading.Thread(target=self._await_exit, daemon=True).start()

    def tell(self, message: dict[str, Json]) -> None:
        self._outbox.put(dumps(message, option=orjson.OPT_APPEND_NEWLINE))

    def ask(self, message: dict[str, Json], seconds: float) -> dict[str, Json] | None:
        """The reply with this request's id, or None if it does not come in time."""
        self.send(message, seconds)
        return self.collect()

    def send(self, message: dict[str, Json], seconds: float) -> None:
        """Make a request, whose time starts now."""
        with self._changed:
            self._awaited += 1
            self._reply = None
            self.ignored = b""
        self.tell({"id": self._awaited, **message})
        self._deadline = time.monotonic() + seconds

    def collect(self) -> dict[str, Json] | None:
        """The reply to the last request, if it came in time. Collecting it later gives the bot no more."""
        reply = self.wait(self._deadline - time.monotonic())
        return reply if self._replied_at <= self._deadline else None

    def wait(self, seconds: float) -> dict[str, Json] | None:
        with self._changed:
            self._changed.wait_for(lambda: self._reply is not None or self.has_ended, seconds)
            return self._reply

    def close(self) -> tuple[int, list[str]]:
        """End the bot. Returns its exit code, and the last lines of its standard error."""
        self._cleanup.close()
        self._outbox.put(None)
        self._drainer.join(1)
        return self._process.returncode, self.last_words()

    def last_words(self) -> list[str]:
        """The last lines of its standard error so far."""
        return processes.last_lines(self._stderr, _LINES_KEPT)

    def forget_last_words(self) -> None:
        self._stderr = b""

    def _spawn(self, work: Callable[[IO[bytes]], None], pipe: IO[bytes] | None) -> threading.Thread:
        def run() -> None:
            assert pipe
            with suppress(OSError), pipe:
                work(pipe)

        thread = threading.Thread(target=run, daemon=True)
        thread.start()
        return thread

    def _write(self, pipe: IO[bytes]) -> None:
        while line := self._outbox.get():
            pipe.write(line)
            pipe.flush()

    def _read(self, pipe: IO[bytes]) -> None:
        """Anything but the awaited reply is dropped: a stray line, or a late answer to an earlier request."""
        while line := pipe.readline(_LONGEST_LINE):
            reply = None
            with suppress(ValueError):
                reply = loads(line) if b'"id"' in line else None
            with self._changed:
                # A line with a type is our own request, printed for debugging.
                if type(reply) is dict and reply.get("id") == self._awaited and "type" not in reply:
                    if self._reply is None:
                        self._reply, self._replied_at = reply, time.monotonic()
                    self._changed.notify_all()
                    continue
                self.ignored = line[:200]
            self._show(line)

    def _drain(self, pipe: IO[bytes]) -> None:
        while block := pipe.readline(1 << 16) if self._shows_output else os.read(pipe.fileno(), 1 << 16):
            self._stderr = (self._stderr + block)[-_STDERR_KEPT:]
            self._show(block)

    def _show(self, line: bytes) -> None:
        if self._shows_output:
            print(inert(line.decode(errors="replace").rstrip().expandtabs()), file=sys.stderr, flush=True)

    def _await_exit(self) -> None:
        self._process.wait()
        # A reply may still be in the pipe.
        self._reader.join(0.05)
        with self._changed:
            self.has_ended = True
            self._changed.notify_all()
