"""A user's bot, in a process of its own."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from gamebatch.documents.text import printable, show
from gamebatch.kit.actions import Move
from gamebatch.kit.bots import Bot, Turn
from gamebatch.kit.state import Event
from gamebatch.system.processes import exception_line, exit_text
from gamebatch.system.sandbox import refusal_hint
from gamebatch.tools.arena.cells import Cell
from gamebatch.tools.arena.channel import Channel
from gamebatch.tools.arena.python_host import OUT_OF_MEMORY

PROTOCOL = 1
_GRACE_IN_MOVE_TIMES = 5


class Limits(NamedTuple):
    move_milliseconds: int = 200
    start_seconds: float = 10
    megabytes: int = 1024
    shows_output: bool = False


class BotFault(Exception):
    """A bot gave no move. Only `late` and `illegal` can be forgiven."""

    def __init__(self, cause: str, detail: str, last_words: Sequence[str] = ()) -> None:
        super().__init__(cause, detail)
        self.cause = cause
        self.detail = detail
        # The end of its standard error.
        self.last_words = last_words


class ExternalBot(Bot[Any]):
    def __init__(self, program: Sequence[str], limits: Limits, cell: Cell | None = None) -> None:
        self.program = program
        self.cell = cell
        self.limits = limits
        self._channel: Channel | None = None
        self._is_behind = False
        self._is_asked = False
        # Those since its last request.
        self._events: list[Event] = []

    def start(self, player: int, seed: int) -> None:
        request = {"type": "start", "protocol": PROTOCOL, "player": player, "seed": seed}
        self._is_behind = self._is_asked = False
        self._events = []
        # A process that has played before may have gone since, which is no fault in this game.
        if self._channel and self._channel.ask(request, self.limits.start_seconds) is not None:
            # What it printed in earlier games does not belong with a fault in this one.
            self._channel.forget_last_words()
            return
        self.close()
        try:
            self._channel = Channel(self.program, self.limits.megabytes, self.limits.shows_output, self.cell)
        except OSError as error:
            detail = f"cannot start {printable(self.program[0])}: {error.strerror}"
            raise BotFault("no-start", detail, self._hint([detail])) from None
        if self._channel.ask(request, self.limits.start_seconds) is None:
            silence = f"no answer in {self.limits.start_seconds:g} s{_ignored(self._channel)}"
            raise self._death("no-start", "" if self._channel.has_ended else silence)

    def see(self, event: Event) -> None:
        self._events.append(event)

    def catch_up(self) -> None:
        """Let it finish a late answer, so that one slow move is not counted three times."""
        if self._channel and self._is_behind:
            self._channel.wait(self.limits.move_milliseconds / 1000 * _GRACE_IN_MOVE_TIMES)

    def ask(self, turn: Turn[Any]) -> None:
        """Set it thinking. `choose` collects the answer."""
        if self._channel:
            commands = None if turn.moves is None else [move.echo for move in turn.moves]
            request = {"type": "move", "view": turn.view(), "moves": commands, "events": self._events}
            self._events = []
            self._channel.send(request, self.limits.move_milliseconds / 1000)
            self._is_asked = True

    def choose(self, turn: Turn[Any]) -> Move[Any]:
        channel = self._channel
        if channel is None:
            raise BotFault("crash", "it has ended")
        if not self._is_asked:
            self.catch_up()
            self.ask(turn)
        self._is_asked = False
        reply = channel.collect()
        self._is_behind = reply is None
        if reply is None and channel.has_ended:
            raise self._death("crash", "")
        if reply is None:
            silence = f"no answer in {self.limits.move_milliseconds} ms{_ignored(channel)}"
            raise BotFault("late", silence, channel.last_words())
        answer = reply.get("move")
        if (move := turn.read(answer)) is not None:
            return move
        wanted = "a legal move" if turn.moves is None else "one of the moves"
        raise BotFault("illegal", f"{show(answer, 120)} is not {wanted}", channel.last_words())

    def end(self, winner: int | None) -> None:
        if self._is_behind:
            self.close()
        elif self._channel:
            self._channel.tell({"type": "end", "winner": winner})

    def close(self) -> None:
        if self._channel:
            self._channel.close()
        self._channel = None

    def _death(self, cause: str, detail: str) -> BotFault:
        assert self._channel
        code, last_words = self._channel.close()
        overstep, self._channel = self._channel.program.overstep, None
        if overstep:
            return BotFault(
                "memory" if overstep.limit == "memory" else "crash", f"it {overstep.text}", last_words
            )
        if code == OUT_OF_MEMORY:
            return BotFault("memory", f"it took more than {self.limits.megabytes} MB", last_words)
        if cause == "no-start" and code == 0 and self.program[-1].endswith(".py"):
            detail = "it exited without speaking the protocol; give a file with choose() by its path alone"
        ending = last_words[exception_line(last_words)].strip() if last_words else f"it {exit_text(code)}"
        return BotFault(cause, detail or ending, [*last_words, *self._hint(last_words)])

    def _hint(self, last_words: Sequence[str]) -> list[str]:
        return refusal_hint(last_words) if self.cell else []


def _ignored(channel: Channel) -> str:
    line = channel.ignored.decode(errors="replace").strip()
    return f"; its last line was no reply with this request's id: {show(line)}" if line else ""
