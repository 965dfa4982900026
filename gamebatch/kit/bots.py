"""Bots, and what each is told when it must move."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, Generic, Protocol

from gamebatch.documents.text import Json
from gamebatch.kit.actions import Move, S, as_json
from gamebatch.kit.parts import has_part
from gamebatch.kit.rules import Rules
from gamebatch.kit.state import Event


class Referee(Protocol[S]):
    """What a bot's turn needs of a `Contest`."""

    @property
    def game(self) -> Rules[S, Any]: ...

    def choices(self, state: S, player: int) -> Sequence[Move[S]] | None: ...

    def random_choice(self, state: S, player: int, rng: Random) -> Move[S]: ...

    def read_answer(self, state: S, player: int, answer: Json) -> Move[S] | None: ...

    def combine(self, state: S, answers: Mapping[int, Move[S]]) -> Move[S]: ...


class Turn(Generic[S]):
    """One player's decision. A bot learns of the game only through this."""

    def __init__(self, contest: Referee[S], state: S, player: int) -> None:
        self._contest = contest
        self._state = state
        self.player = player
        # None if there are too many to list.
        self.moves: Sequence[Move[S]] | None = contest.choices(state, player)

    def view(self) -> Json:
        """What the player may know, or None if the game has no view."""
        game = self._contest.game
        if not has_part(game, Rules.view):
            return None
        return as_json(game.view(self._state, self.player), f"{type(game).__name__}.view")

    def guess(self, rng: Random) -> S:
        """A state to look ahead in. In a game with no view, and so no secrets, it is a true copy."""
        game = self._contest.game
        if has_part(game, Rules.guess) or has_part(game, Rules.view):
            return game.guess(self._state, self.player, rng)
        return self._state.copy()

    def random_move(self, rng: Random) -> Move[S]:
        if self.moves is None:
            return self._contest.random_choice(self._state, self.player, rng)
        return rng.choice(self.moves)

    def read(self, answer: Json) -> Move[S] | None:
        """The move that a bot's JSON stands for, or None if it is illegal."""
        if self.moves is None:
            return self._contest.read_answer(self._state, self.player, answer)
        return next((move for move in self.moves if _is_same(answer, move.echo)), None)


def _is_same(one: Json, other: Json) -> bool:
    """Equality as JSON has it: unlike in Python, true is not 1."""
    if one != other:
        return False
    if isinstance(one, dict):
        return all(_is_same(value, other[key]) for key, value in one.items())
    if isinstance(one, list):
        return all(map(_is_same, one, other))
    return isinstance(one, bool) == isinstance(other, bool)


class Bot(Generic[S]):
    """A player of one game after another. As it stands, it makes any legal move."""

    # What people must know before they trust its results, worded to follow its name.
    caveat = ""
    # How well it plays, for people who pick an opponent.
    strength = ""

    def start(self, player: int, seed: int) -> None:
        """A new game begins. All the bot's chance must come from the seed."""
        self.rng = Random(seed)

    def see(self, event: Event) -> None:
        """Called with each event that its player may know of, in order."""

    def choose(self, turn: Turn[S]) -> Move[S]:
        return turn.random_move(self.rng)

    def end(self, winner: int | None) -> None:
        """The game is over."""

    def close(self) -> None:
        """No more games follow."""


def strength_of(bot: Bot[Any]) -> str:
    return bot.strength if has_part(bot, Bot.choose) else "weakest: it moves at random"
