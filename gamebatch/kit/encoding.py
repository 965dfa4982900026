"""How the learning environment turns a game's views and moves into numbers."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import groupby, islice, product
from math import prod
from random import Random
from typing import Any, Generic, NamedTuple

import orjson

from gamebatch.documents.errors import Diagnostic, file_error, issue_warning
from gamebatch.documents.exact_json import dumps, loads
from gamebatch.documents.text import Json, show
from gamebatch.kit import positions
from gamebatch.kit.actions import Argument, Move, S, as_json
from gamebatch.kit.contest import Contest, Deal
from gamebatch.kit.features import Schema, features
from gamebatch.kit.parts import has_part, missing_part
from gamebatch.kit.rules import Rules
from gamebatch.kit.sampling import random_steps
from gamebatch.kit.state import sole_mover

_SAMPLED_MOVES = 1500
_MOST_COLUMNS = 50_000
_MOST_ACTIONS = 20_000
# A shape with no more values than this gets an action for each, whichever of them the samples have.
_FEW_VALUES = 20
_UNLISTED = "unlisted"


class Part(NamedTuple):
    """One table of an observation. The tables lie end to end, row by row."""

    start: int
    rows: int
    # Each column's index, by its name.
    columns: dict[str, int]


class Spaces(NamedTuple):
    """Where each number stands. It is plain data, and is pickled with a model."""

    parts: dict[str, Part]
    # Each command's range of actions.
    blocks: dict[str, range]
    # Whatever else its encoding needs.
    details: Any


class MisfitError(Exception):
    """A position does not fit the spaces. It has the name of that end to an episode, and the cause."""


class Encoding(Generic[S]):
    """Every method has a default, which learns the view's keys and the moves' values from random games."""

    def __init__(self, contest: Contest[S, Any]) -> None:
        self.contest = contest
        self.game = contest.game
        # The keywords of `env` that size the spaces of a game with hands and choices.
        self.limits: Mapping[str, int] = {}
        self._has_warned = False

    def observation(self, view: Json) -> Sequence[float]:
        """A view as numbers, of which there are always as many."""
        columns = self.spaces.parts["view"].columns
        numbers = [0.0] * len(columns)
        for name, amount in features(view):
            if name in columns:
                numbers[columns[name]] += amount
            else:
                numbers[-1] += 1
                self._warn_of(name)
        return numbers

    def moves(self) -> Iterable[Move[S]]:
        """Every move that can ever be legal, with those of one command together. An action is its index."""
        states = [state for state in self._samples if state.outcome() is None]
        for cls in (cls for cls in self.game.commands.values() if issubclass(cls, Move)):
            values = [_values(argument, states) for argument in cls.arguments.values()]
            if all(values) and prod(map(len, values)) <= _MOST_ACTIONS:
                yield from (cls(*chosen) for chosen in product(*values))
            else:
                yield from (
                    move for state in states for move in cls.candidates(state) if not move.refusal(state)
                )

    @cached_property
    def spaces(self) -> Spaces:
        views = (self.view(state, player) for state in self._samples for player in state.player_numbers())
        if has_part(self, Encoding.observation):
            columns = list(map(str, range(len(self.observation(next(views))))))
        else:
            columns = [*self._columns(views), _UNLISTED]
        moves = list(dict.fromkeys(self.moves()))
        if len(moves) > _MOST_ACTIONS and not has_part(self, Encoding.moves):
            raise missing_part(f"at most {_MOST_ACTIONS:,} moves in all", "define Encoding.moves")
        numbers = {_key(move.echo): number for number, move in enumerate(moves)}
        runs = [(name, list(run)) for name, run in groupby(range(len(moves)), lambda at: moves[at].command)]
        if len(runs) > len(dict(runs)):
            raise file_error("--rules", "Encoding.moves must give the moves of one command together")
        blocks = {name: range(run[0], run[-1] + 1) for name, run in runs}
        return Spaces({"view": Part(0, 1, {name: at for at, name in enumerate(columns)})}, blocks, numbers)

    def deal(self, rng: Random, players: int, chosen: Mapping[str, Any]) -> Deal[S, Any]:
        """An episode's game. `chosen` has the options of `reset`."""
        if chosen:
            raise file_error("options", f"{self.game.name} has no use for {show(next(iter(chosen)))}")
        return self.contest.deal(rng, players)

    def view(self, state: S, player: int) -> Json:
        """A game with no view hides nothing, so its state stands for one."""
        if has_part(self.game, Rules.view):
            return as_json(self.game.view(state, player), "view")
        return positions.as_json(state)

    def observe(self, state: S, player: int) -> Sequence[float]:
        return self.observation(self.view(state, player))

    def legal(self, state: S) -> dict[int, Move[S]]:
        """The legal moves by their actions. Raises MisfitError."""
        player, moves = sole_mover(state), self.game.legal_moves(state)
        if not moves:
            raise file_error("--rules", f"player {player} has no legal move, yet the game has no outcome")
        return dict(zip(self.numbers(None, [move.echo for move in moves]), moves, strict=True))

    def numbers(self, view: Json, commands: Iterable[Json]) -> list[int]:
        """The actions of the commands that are legal in this view. Raises MisfitError."""
        known: dict[bytes, int] = self.spaces.details
        try:
            return [known[_key(command)] for command in commands]
        except KeyError as error:
            cause = f"the move {show(loads(error.args[0]), 120)} has no action; list it in Encoding.moves"
            raise MisfitError("action-limit", cause) from None

    def command(self, view: Json, number: int) -> dict[str, Json]:
        """What an action stands for in this view, legal or not."""
        command: dict[str, Json] = loads(next(islice(self.spaces.details, number, None)))
        return {"command": command["command"]} | command

    @cached_property
    def _samples(self) -> list[S]:
        def deal(rng: Random) -> Any:
            return self.contest.deal(rng, rng.choice(self.contest.player_counts())).setup

        return [step.state.copy() for step in random_steps(self.game, _SAMPLED_MOVES, deal)]

    def _columns(self, views: Iterable[Json]) -> list[str]:
        schema = Schema()
        for view in views:
            schema.learn(view)
        columns = list(islice(schema.columns(self.contest.measured_cards), _MOST_COLUMNS + 1))
        if len(columns) > _MOST_COLUMNS:
            raise missing_part(f"a view that fits {_MOST_COLUMNS:,} numbers", "define Encoding.observation")
        return [name for name in dict.fromkeys(columns) if name != _UNLISTED]

    def _warn_of(self, name: str) -> None:
        if not self._has_warned:
            self._has_warned = True
            cause = f"{show(name)} has no column, and only counts as {_UNLISTED}; define Encoding.observation"
            issue_warning(Diagnostic("view", cause, severity="warning"), stacklevel=2)


def _key(command: Json) -> bytes:
    return dumps(command, orjson.OPT_SORT_KEYS)


def _values(argument: Argument, states: Iterable[Any]) -> list[Any]:
    """All that an argument can be in these states, and the numbers between. With too many, it is empty."""
    every = argument.shape.every_value() or ()
    found = list(every) if len(every) <= _FEW_VALUES else []
    for state in states:
        if (listed := argument.possible_values(state)) is None or len(found) > _MOST_ACTIONS:
            return []
        found += [value for value in listed if value not in found]
        if every and argument.values is None:
            break
    numbers = [value for value in found if type(value) is int]
    if not numbers or max(numbers) - min(numbers) > _MOST_ACTIONS:
        return found
    return [*(value for value in found if type(value) is not int), *range(min(numbers), max(numbers) + 1)]
