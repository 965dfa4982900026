"""Set-ups and commands to try in any game: some that are legal, and some that are only conceivable."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import cycle, islice, product
from math import prod
from random import Random
from typing import Any

from gamebatch.documents.errors import ScenarioError
from gamebatch.documents.shapes import read_value
from gamebatch.documents.text import Json
from gamebatch.kit.actions import Action, Argument, Move, S, Step, take_step
from gamebatch.kit.parts import MissingPartError, missing_part
from gamebatch.kit.rules import AnyRules
from gamebatch.kit.state import START, Event, State

_MOST_CANDIDATES = 2000
_RANDOM_TRIES = 200
_LONGEST_RANDOM_GAME = 200
_FEW_VALUES = 60


def draw_setup(game: AnyRules, rng: Random, players: int) -> tuple[Json, Any]:
    """A "startGame", and what it reads as."""
    written = game.random_setup(rng, players)
    try:
        return written, read_value(game.setup, written)
    except ScenarioError as error:
        cause = error.diagnostics[0].message
        remedy = f'define Game.random_setup to give a sound "startGame" ({cause})'
        raise missing_part("random set-ups", remedy) from None


def random_steps(
    game: AnyRules, count: int, deal: Callable[[Random], Any] | None = None
) -> Iterator[Step[Any]]:
    """So many steps of random games, with their starts. They are always the same. `deal` gives a set-up."""
    rng = Random(0)

    def steps() -> Iterator[Step[Any]]:
        for index, players in enumerate(cycle(game.player_counts)):
            events: list[Event] = []
            state = game.new_state(deal(rng) if deal else draw_setup(game, rng, players)[1], events=events)
            yield Step(index, START, None, None, None, events, state)
            for number in range(_LONGEST_RANDOM_GAME):
                if (move := random_accepted_move(game, state, rng)) is None:
                    break
                yield take_step(state, move, index, number)

    return islice(steps(), count)


def random_accepted_move(game: AnyRules, state: S, rng: Random) -> Move[S] | None:
    """Each kind of move that can be made is as likely as any other."""
    classes = [cls for cls in game.commands.values() if issubclass(cls, Move)]
    rng.shuffle(classes)
    moves = (move for cls in classes if state.outcome() is None for move in some_candidates(cls, state, rng))
    return next((move for move in moves if move.refusal(state) is None), None)


def conceivable_moves(cls: type[Move[S]], state: S, rng: Random, most: int) -> list[Move[S]]:
    """Moves with any values that their arguments or their shapes list: all, or `most` at random."""
    values = []
    for argument in cls.arguments.values():
        usual = argument.possible_values(state)
        if usual is None:
            return []
        others = argument.shape.every_value() or ()
        is_few = len(others) <= _FEW_VALUES
        values.append([*usual, *(value for value in others if is_few and value not in usual)])
    if prod(map(len, values)) <= most:
        return [cls(*chosen) for chosen in product(*values)]
    return [cls(*map(rng.choice, values)) for _ in range(most)]


def some_candidates(cls: type[Move[S]], state: S, rng: Random) -> Iterator[Move[S]]:
    """The class's candidates in a random order, or random moves if there are too many to list."""
    listed = _listed_candidates(cls, state)
    if listed is None:
        return (random_command(cls, state, rng) for _ in range(_RANDOM_TRIES))
    rng.shuffle(listed)
    return iter(listed)


def _listed_candidates(cls: type[Move[S]], state: S) -> list[Move[S]] | None:
    has_own_candidates = any("candidates" in vars(base) for base in cls.__mro__ if base is not Move)
    if not has_own_candidates:
        values = [argument.possible_values(state) for argument in cls.arguments.values()]
        if None in values or prod(len(listed or ()) for listed in values) > _MOST_CANDIDATES:
            return None
    try:
        return list(islice(cls.candidates(state), _MOST_CANDIDATES))
    except MissingPartError:
        return None


def some_queries(cls: type[Action[S]], state: S, rng: Random, most: int = 12) -> list[Action[S]]:
    """The query with each of its arguments' values, or with a few if there are many."""
    values = [argument.possible_values(state) for argument in cls.arguments.values()]
    listed = [each for each in values if each is not None]
    if len(listed) == len(values) and prod(map(len, listed)) <= most:
        return [cls(*chosen) for chosen in product(*listed)]
    return [random_command(cls, state, rng) for _ in range(most)]


def random_command(cls: type[Any], state: State, rng: Random) -> Any:
    """A command of this class, legal or not."""
    try:
        if issubclass(cls, Move):
            return cls.at_random(state, rng)
        return cls(*(argument.random_value(state, rng) for argument in cls.arguments.values()))
    except ScenarioError:
        remedy = f"give each Argument of {cls.__name__} its `values`"
        if issubclass(cls, Move):
            remedy += f", or define {cls.__name__}.at_random"
        raise missing_part("commands that can be drawn at random", remedy) from None


def varied(move: Move[S], state: S, rng: Random) -> Move[S]:
    """The move with about half of its arguments changed, to values that a scenario could still write."""
    values = list(move.argument_values())
    for index, argument in enumerate(move.arguments.values()):
        if rng.random() < 0.5:
            with suppress(ScenarioError):
                written = _conceivable(argument, values[index], state, rng)
                values[index] = read_value(argument.shape, written)
    return type(move)(*values)


def _conceivable(argument: Argument, value: Any, state: State, rng: Random) -> Json:
    """Any value of the argument's shape, or one beside `value` or beside an end of its `values`."""
    if rng.random() < 0.3:
        return argument.shape.sample(rng)
    listed = argument.possible_values(state)
    near = rng.choice((value, listed[0], listed[-1])) if listed else value
    return _nudged(argument.shape.write(near), rng)


def _nudged(value: Json, rng: Random) -> Json:
    """A copy with one small change, at any depth."""
    if type(value) is bool:
        return not value
    if type(value) is int:
        return value + rng.choice((1, 1, -1, -1, 10, 1000))
    if type(value) is dict and value:
        key = rng.choice(list(value))
        if rng.random() < 0.2:
            return {other: item for other, item in value.items() if other != key}
        return value | {key: _nudged(value[key], rng)}
    if type(value) is list and value:
        index = rng.randrange(len(value))
        item = value[index]
        in_its_place = rng.choice(([], [item, item], [_nudged(item, rng)]))
        return value[:index] + in_its_place + value[index + 1 :]
    return value
