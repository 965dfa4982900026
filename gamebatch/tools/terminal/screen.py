"""One terminal that several people take turns at, each seeing only what their player may know."""

from collections.abc import Callable
from typing import NamedTuple

from gamebatch.documents.text import printable
from gamebatch.kit import Game, State
from gamebatch.kit.parts import has_part, require_parts
from gamebatch.kit.state import may_know, sole_mover
from gamebatch.tools.terminal.session import Session


class Console(NamedTuple):
    # It gives None at the end of the input.
    ask: Callable[[str], str | None]
    say: Callable[[str], None]
    warn: Callable[[object], None]
    clear: Callable[[], None]


class SharedScreen:
    def __init__(self, session: Session, console: Console) -> None:
        require_parts(session.state, State.players_to_move, State.outcome)
        self._session = session
        self._console = console
        # Whose turn at the screen it is. Nobody has it at first.
        self.player: int | None = None
        # How many of the game's events each player has been told.
        self._told: dict[int, int] = {}

    def hand_over(self) -> bool:
        """Give the screen to the player to move, if another has it. False if the input ends meanwhile."""
        session, console = self._session, self._console
        events = session.events()
        if self.player is not None:
            self._told[self.player] = len(events)
        if session.state.outcome() is not None or (player := sole_mover(session.state)) == self.player:
            return True
        if has_part(session.scenario.rules, Game.view):
            if self.player is not None and console.ask("Press Enter to hide your view. ") is None:
                return False
            console.clear()
            if console.ask(f"Pass the screen to player {player}, who then presses Enter. ") is None:
                return False
            for event in events[self._told.get(player, 0) :]:
                if may_know(player, session.presenter.event_seen_by(event)):
                    console.say(f"  {printable(session.presenter.event_text(event))}")
        self.player = player
        return True
