"""The bots that a person plays against."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from random import Random
from typing import NamedTuple

from gamebatch.documents.errors import file_error
from gamebatch.documents.text import printable
from gamebatch.kit import State
from gamebatch.kit.parts import require_parts
from gamebatch.tools.arena.entrants import caveats, entrants
from gamebatch.tools.arena.external import Limits
from gamebatch.tools.arena.seats import Seat
from gamebatch.tools.terminal.session import Session


class Rivals(NamedTuple):
    # The player whom the person plays.
    person: int
    seats: list[Seat]
    # What the game's missing parts mean for the bot.
    caveats: list[str]
    bot_name: str

    def name(self, player: int) -> str:
        """What to call the bot in this seat."""
        return "the bot" if len(self.seats) == 1 else f"player {player} ({printable(self.bot_name)})"


@contextmanager
def seat_rivals(
    session: Session, bot: str, person: int | None, rng: Random, limits: Limits
) -> Iterator[Rivals]:
    """A copy of the bot in every seat but the person's, which by default is the one to move."""
    state, contest = session.state, session.contest
    require_parts(state, State.players_to_move)
    players = state.player_numbers()
    if person is None:
        person = next(iter(state.players_to_move()), players[0])
    if person not in players:
        raise file_error(
            "--seat", f"there is no player {person}: the game has {len(players)}, counted from 1"
        )
    (entrant,) = entrants([bot], contest)
    with ExitStack() as stack:
        seats = []
        for player in players:
            if player != person:
                created = stack.enter_context(closing(entrant.create(contest, limits)))
                seats.append(Seat(contest, created, player, rng.getrandbits(31)))
                seats[-1].tell(session.events(), session.presenter)
        yield Rivals(person, seats, caveats([entrant], contest), entrant.name)
