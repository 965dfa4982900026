"""From a view and its moves to arrays, and from an action back to a move."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from numbers import Integral
from typing import Any, Self, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from gamebatch.api import Action, Paths, Rules, _name, _paths
from gamebatch.documents.errors import file_error
from gamebatch.documents.text import described, printable
from gamebatch.kit import Contest, Encoding, MisfitError, Options
from gamebatch.kit.contest import require_turns
from gamebatch.kit.game import AnyGame
from gamebatch.migrations.encoders import encoder_state
from gamebatch.replay.rules import find_game, reference_to

MAX_HAND = 40
MAX_OPTIONS = 40
_NUMBERS, _MASK = np.dtype(np.float32), np.dtype(np.int8)
View = Mapping[str, Any]
Array = NDArray[np.float32]
Observation = dict[str, NDArray[Any]]


class Encoder:
    """What the environment shows an agent, for a bot that has only a view and its moves."""

    def __init__(
        self,
        *,
        edition: str | None = None,
        packs: Paths = (),
        max_hand: int = MAX_HAND,
        max_options: int = MAX_OPTIONS,
        rules: Rules = None,
    ) -> None:
        game = find_game(_name(rules))
        self._prepare(
            game, game.contest().with_options(Options(edition, packs=_paths(packs))), max_hand, max_options
        )

    @classmethod
    def _of(cls, game: AnyGame, contest: Contest[Any, Any], max_hand: int, max_options: int) -> Self:
        encoder = cls.__new__(cls)
        encoder._prepare(game, contest, max_hand, max_options)
        return encoder

    def _prepare(self, game: AnyGame, contest: Contest[Any, Any], max_hand: int, max_options: int) -> None:
        require_turns(contest, min(contest.player_counts()))
        encoding = game.encoding(contest)
        limits = {"max_hand": max_hand, "max_options": max_options}
        encoding.limits = {name: whole_number(name, value, least=1) for name, value in limits.items()}
        self._use(reference_to(game), encoding)

    def _use(self, rules: str, encoding: Encoding[Any]) -> None:
        self._rules, self._encoding = rules, encoding
        parts, blocks, _ = encoding.spaces
        self.observation_size = sum(rows * len(columns) for _, rows, columns in parts.values())
        self.action_count = sum(map(len, blocks.values()))
        self.actions = dict(blocks)
        self.columns = {name: list(part.columns) for name, part in parts.items()}

    def __getstate__(self) -> dict[str, Any]:
        """A user's classes cannot be pickled, so the game goes by its name or its path."""
        return {"rules": self._rules, "spaces": self._encoding.spaces}

    def __setstate__(self, state: dict[str, Any]) -> None:
        state = encoder_state(state)
        game = find_game(state["rules"])
        encoding = game.encoding(game.contest())
        encoding.spaces = state["spaces"]
        self._use(state["rules"], encoding)

    def observe(self, view: View, moves: Iterable[Action | Mapping[str, Any]]) -> Observation:
        """The "observation" and the "action_mask". `moves` are the legal moves, in either form."""
        written = [dict(move) if isinstance(move, Mapping) else move.to_json() for move in moves]
        with _reporting_misfits():
            return self._arrays(self._encoding.observation(view), self._encoding.numbers(view, written))

    def move(self, view: View, action: SupportsIndex) -> dict[str, Any]:
        """The command that an action stands for. It is legal if the mask says so."""
        with _reporting_misfits():
            return self._encoding.command(view, whole_number("action", action, 0, self.action_count - 1))

    def split(self, observation: Array) -> dict[str, Array]:
        """The observation's parts by name, each with its rows and `columns`. A batch keeps its first axes."""
        *batch, size = np.shape(observation) or (0,)
        if size != self.observation_size:
            raise file_error("observation", f"expected an array of {self.observation_size} numbers")
        return {
            name: observation[..., start : start + rows * len(columns)].reshape(*batch, rows, len(columns))
            for name, (start, rows, columns) in self._encoding.spaces.parts.items()
        }

    def _arrays(self, numbers: Sequence[float], legal: Iterable[int]) -> Observation:
        observation = np.asarray(numbers, _NUMBERS)
        if observation.shape != (self.observation_size,):
            cause = f"Encoding.observation must always give {self.observation_size} numbers, in one list"
            raise file_error("--rules", cause)
        mask = bytearray(self.action_count)
        for number in legal:
            mask[number] = 1
        return {"observation": observation, "action_mask": np.frombuffer(mask, _MASK)}


@contextmanager
def _reporting_misfits() -> Iterator[None]:
    try:
        yield
    except MisfitError as error:
        raise file_error("view", printable(error.args[1])) from None


def whole_number(name: str, value: object, least: int, most: int | None = None) -> int:
    """An argument as an int. numpy's integers count, also in an array with no axes."""
    if isinstance(value, np.ndarray) and value.shape == ():
        value = value.item()
    if isinstance(value, (int, Integral)) and not isinstance(value, bool):
        number = int(value)
        if number >= least and (most is None or number <= most):
            return number
    bounds = f"of at least {least}" if most is None else f"from {least} to {most}"
    raise file_error(name, f"expected a whole number {bounds}, found {described(value)}")
