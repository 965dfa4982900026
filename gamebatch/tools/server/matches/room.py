"""A game that someone has open: its moves, and what each browser is told of it."""

import asyncio
import logging
import secrets
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from time import monotonic
from typing import Any, NamedTuple

import orjson

from gamebatch.documents.errors import LocatedError
from gamebatch.documents.exact_json import dumps
from gamebatch.documents.text import Json, inert
from gamebatch.kit import LiveGame, Move
from gamebatch.kit.game import AnyGame
from gamebatch.kit.state import SPECTATOR, sole_mover
from gamebatch.replay.rules import reporting_game_errors
from gamebatch.tools.server.limits import Limits
from gamebatch.tools.server.matches.bots import Bots
from gamebatch.tools.server.matches.history import History
from gamebatch.tools.server.matches.rules import MatchRules
from gamebatch.tools.server.matches.store import Match, Seat, Store, StoredMove
from gamebatch.tools.server.matches.watchers import TRY_AGAIN, Watcher
from gamebatch.tools.server.messages import RefusedError

_LOG = logging.getLogger(__name__)


CONCEDED = " conceded."


class Services(NamedTuple):
    rules: MatchRules
    store: Store
    bots: Bots
    limits: Limits

    def history(self, match: Match) -> History:
        store, name = self.store, f"game-{match.id}.json"
        return History(self.rules, name, store.rules(match.rules), store.deal(match), store.moves(match))


def may_join(match: Match, visitor: str, invitation: str | None) -> bool:
    if match.status != "open" or match.belongs_to(visitor):
        return False
    given, wanted = (invitation or "").encode(), (match.invitation or "").encode()
    return match.is_listed or secrets.compare_digest(given, wanted)


class Room:
    """No method waits between reading the game and changing it, so moves cannot interleave."""

    def __init__(self, match: Match, services: Services) -> None:
        self.match = match
        self.watchers: list[Watcher] = []
        self._services = services
        _, self._store, self._bots, self._limits = services
        self._game: AnyGame | None = None
        self._live: LiveGame[Any] | None = None
        # The present frame of each viewer who has needed one.
        self._frames: dict[int, orjson.Fragment] = {}
        self._bot_task: asyncio.Task[None] | None = None
        self._hurried = asyncio.Event()
        # Held while the game is loaded.
        self.loading = asyncio.Lock()
        # How many are waiting for that.
        self.arrivals = 0

    @property
    def is_attended(self) -> bool:
        return bool(self.watchers or self.arrivals)

    @property
    def needs_game(self) -> bool:
        return self._live is None and self.match.status != "open"

    def begin(self, game: AnyGame, live: LiveGame[Any]) -> None:
        self._game, self._live = game, live
        self._frames.clear()
        with self._forgotten_on_failure():
            self.match.round = live.state.round_number()
            # The server may have been killed between the last move and its result.
            self._note_ending()
            if not self.match.result and (to_move := sole_mover(live.state)) != self.match.to_move:
                self._store.update(self.match, to_move=to_move)
            self.announce(with_history=True)
            self._wake_bot()

    def enter(self, watcher: Watcher) -> None:
        self.watchers.append(watcher)
        shared = self._shared()
        with self._forgotten_on_failure():
            for each in self.watchers:
                self._tell(each, shared, with_history=each is watcher)
            self._wake_bot()

    def leave(self, watcher: Watcher) -> None:
        self.watchers.remove(watcher)
        with self._forgotten_on_failure():
            self.announce()
        if not self.watchers:
            self._stop_bot()

    def close(self, code: int) -> None:
        self._stop_bot()
        for watcher in self.watchers:
            watcher.close(code)

    def move(self, watcher: Watcher, version: int, gesture: Json) -> None:
        seats = self._own_seats(watcher)
        live = self._running()
        if version != self.match.version:
            watcher.refuse("The game has moved on since then.")
            return self._tell(watcher, self._shared())
        # This comes first, since even a refusal's rule would tell of the other player's hand.
        if self._to_move() not in seats:
            raise RefusedError(409, "It is not your turn.")
        with self._forgotten_on_failure():
            move = live.move_for(gesture["action"], gesture["from"], gesture["to"])
            if move is None:
                watcher.refuse("There is no such move.")
            elif refusal := self._play(move):
                watcher.refuse(*refusal)
        return None

    def chat(self, watcher: Watcher, text: str) -> None:
        seat = self._acting_seat(watcher)
        self._store.add_chat(self.match, seat, text, self._limits.chat_lines)
        for each in self.watchers:
            each.send({"type": "chat", "name": self.match.seat(seat).name, "seat": seat, "text": text})

    def concede(self, watcher: Watcher) -> None:
        self._running()
        if self.match.mode == "bots" and self.match.belongs_to(watcher.visitor):
            return self.finish((), "The game was stopped.")
        seat = self._acting_seat(watcher)
        others = [number for number in range(1, len(self.match.seats) + 1) if number != seat]
        if len(others) > 1 and self._bots.usual and any(self.match.seat(each).visitor for each in others):
            return self._give_to_bot(seat, self._bots.usual)
        return self.finish(others if len(others) == 1 else (), f"{self.match.seat(seat).name}{CONCEDED}")

    def _give_to_bot(self, number: int, bot: str) -> None:
        """The others play on."""
        seats = list(self.match.seats)
        seats[number - 1] = Seat(f"Bot for {seats[number - 1].name}", bot=bot)
        self._store.update(self.match, seats=seats)
        with self._forgotten_on_failure():
            self.announce()
            self._wake_bot()

    def hurry(self, watcher: Watcher) -> None:
        """Stop the pauses between the bots' moves, or bring them back."""
        if not self.match.belongs_to(watcher.visitor):
            raise RefusedError(403, "Only the players can do that.")
        if self._hurried.is_set():
            self._hurried.clear()
        else:
            self._hurried.set()
        self.announce()

    def finish(self, winners: Sequence[int], cause: str) -> None:
        self._end(winners, cause)
        self._stop_bot()
        self.announce()

    def announce(self, is_move: bool = False, with_history: bool = False) -> None:
        shared = self._shared(is_move)
        for watcher in self.watchers:
            self._tell(watcher, shared, with_history)

    def _own_seats(self, watcher: Watcher) -> list[int]:
        if seats := self.match.seats_of(watcher.visitor):
            return seats
        raise RefusedError(403, "Only the players can do that.")

    def _acting_seat(self, watcher: Watcher) -> int:
        seats = self._own_seats(watcher)
        return self._viewer(watcher) or seats[0]

    def _viewer(self, watcher: Watcher) -> int:
        seats = self.match.seats_of(watcher.visitor)
        if len(seats) < 2 or self.match.result:
            # A shared screen stays with the winner, so that the last blow is seen.
            return next((seat for seat in (*self.match.winners, *seats) if seat in seats), SPECTATOR)
        # While someone elsewhere moves, everybody at the screen may look.
        return next((seat for seat in seats if seat == self._to_move()), SPECTATOR)

    def _running(self) -> LiveGame[Any]:
        if self.match.result:
            raise RefusedError(409, "The game is over.")
        if self._live is None:
            raise RefusedError(409, "The game has not begun.")
        return self._live

    def _to_move(self) -> int | None:
        return None if self._live is None or self.match.result else self.match.to_move

    def _play(self, move: Move[Any]) -> tuple[str, str] | None:
        """Gives the message and the rule that refuse the move, if any."""
        live = self._running()
        if refusal := live.play(move):
            return refusal.message, refusal.rule
        assert self._game
        state = live.state
        stored = StoredMove(move.to_json(), self._game.web_app().checksum(state))
        to_move = None if state.outcome() else sole_mover(state)
        self._store.add_move(self.match, stored, state.round_number(), to_move)
        self._frames.clear()
        self._note_ending()
        self.announce(is_move=True)
        self._wake_bot()
        return None

    def _note_ending(self) -> None:
        if self._live is None or self.match.result:
            return
        state = self._live.state
        if outcome := state.outcome():
            self._end(outcome.winners, state.ending(outcome))
        elif self.match.version >= self._limits.moves_in_a_game:
            self._end((), f"The game was stopped after {self.match.version:,} moves.")

    def _end(self, winners: Sequence[int], cause: str) -> None:
        won = {"winner": winners[0]} if len(winners) == 1 else {"winner": None}
        shared = {"sharedBy": list(winners)} if len(winners) > 1 else {}
        self._store.update(self.match, result={**won, **shared, "cause": cause})
        self._frames.clear()

    @contextmanager
    def _forgotten_on_failure(self) -> Iterator[None]:
        """A move that is half made or not stored must never show. Browsers reconnect to the stored game."""
        try:
            with reporting_game_errors():
                yield
        except (LocatedError, sqlite3.Error) as error:
            _LOG.error("error: a move in game %s failed: %s", self.match.id, inert(str(error)))
            self._live = None
            if isinstance(error, LocatedError) and not self.match.result:
                self._end((), "The game was stopped by an error in its rules.")
            for watcher in self.watchers:
                watcher.refuse("The server could not make that move.")
            self.close(TRY_AGAIN)

    def _shared(self, is_move: bool = False) -> dict[str, Json]:
        match = self.match
        present = [watcher.visitor for watcher in self.watchers]
        seated = [seat.visitor for seat in match.seats]
        online = {
            str(at): bool(seat.bot) or seat.visitor in present for at, seat in enumerate(match.seats, 1)
        }
        asking = [number for number, seat in enumerate(match.seats, 1) if seat.wants_rematch]
        return {
            "type": "state",
            "version": match.version,
            "isMove": is_move,
            "status": match.status,
            "mode": match.mode,
            "names": match.names,
            "online": online,
            "bots": {
                str(at): self._bots.strengths.get(seat.bot, "")
                for at, seat in enumerate(match.seats, 1)
                if seat.bot
            },
            "isHurried": self._hurried.is_set(),
            "spectators": sum(visitor not in seated for visitor in present),
            "toMove": self._to_move(),
            "result": match.result,
            "winners": match.winners,
            "rematch": {"askedBy": asking, "game": match.rematch},
        }

    def _tell(self, watcher: Watcher, shared: dict[str, Json], with_history: bool = False) -> None:
        match, viewer = self.match, self._viewer(watcher)
        is_inviting = match.status == "open" and match.belongs_to(watcher.visitor)
        own: dict[str, Json] = {
            "seats": match.seats_of(watcher.visitor),
            "isMine": match.belongs_to(watcher.visitor),
            "isCreator": watcher.visitor == match.creator,
            "canJoin": may_join(match, watcher.visitor, watcher.invitation),
            "invitation": f"/games/{match.id}?invitation={match.invitation}" if is_inviting else None,
            "frame": self._frame(viewer),
        }
        # On a shared screen the log changes hands with the frame.
        if (
            shared["isMove"]
            and self._live
            and watcher.viewer
            and watcher.viewer != viewer
            and not match.result
        ):
            own["parting"] = {"seat": watcher.viewer, "lines": self._live.parting_lines(watcher.viewer)}
        if with_history or viewer != watcher.viewer:
            watcher.viewer = viewer
            own |= {"log": self._live.log(viewer) if self._live else [], "chat": self._store.chat(match)}
        watcher.send(shared | own)

    def _frame(self, viewer: int) -> orjson.Fragment | None:
        if self._live is None:
            return None
        if viewer not in self._frames:
            frame = self._live.frame(viewer, with_offers=not self.match.result)
            self._frames[viewer] = orjson.Fragment(dumps(frame))
        return self._frames[viewer]

    def _bot_to_move(self) -> tuple[int, str] | None:
        seat = self._to_move()
        bot = seat and self.match.seat(seat).bot
        return (seat, bot) if seat and bot else None

    def _wake_bot(self) -> None:
        is_awake = self._bot_task is not None and not self._bot_task.done()
        if self.watchers and not is_awake and self._bot_to_move():
            self._bot_task = asyncio.create_task(self._play_for_bots())

    def _stop_bot(self) -> None:
        if self._bot_task:
            self._bot_task.cancel()
            self._bot_task = None

    async def _play_for_bots(self) -> None:
        with self._forgotten_on_failure():
            while self._game and (turn := self._bot_to_move()):
                seat, bot = turn
                due = monotonic() + self._limits.bot_pause_seconds
                history = self._services.history(self.match)
                move = await self._bots.choose(bot, self._game, self._running().state, seat, history)
                # Even in a hurry, the other games and the browsers must get their turn.
                await asyncio.sleep(self._limits.bot_pause_seconds / 20)
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._hurried.wait(), due - monotonic())
                self._play(move)
