"""What may follow "do" in an effect: the base classes of verbs and control words, and verbs' parameters."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from gamebatch.documents.expressions import Evaluator
from gamebatch.documents.records import Field, Record
from gamebatch.documents.shapes import ANYTHING, TEXT, Name, Shape
from gamebatch.documents.text import Json, JsonPath
from gamebatch.games.gwentstone.effects.scope import GROUPS, Kind, NamedCard, Scope
from gamebatch.games.gwentstone.effects.selectors import (
    EXPRESSION,
    SELECTOR,
    read_expression,
    read_selector,
)
from gamebatch.games.gwentstone.engine.pieces import Card
from gamebatch.games.gwentstone.engine.programs import RuleStep, Step, Steps
from gamebatch.games.gwentstone.engine.state import Frame, State, opponent_of

if TYPE_CHECKING:
    from gamebatch.games.gwentstone.wording.effects import Wording

# An effect's keys, as its word's record has read them.
Fields = dict[str, Json]
STAT = Name("stat", ("attack", "health"))
SIDE = Name("player", ("you", "opponent"))


class Word(ABC):
    """A verb or a control word. One instance serves every effect that uses it."""

    # What a card writes after "do".
    name: ClassVar[str]
    # What an editor shows about it.
    description: ClassVar[str] = ""
    # Whether a frame holds an entry in `loops` while it is inside this word.
    is_loop: ClassVar[bool] = False
    # The last section of the rules that a game needs for it.
    section: ClassVar[int] = 9
    # Whether a trigger from a hand or a deck shows its card before this (rule 11.3).
    shows_its_card: ClassVar[bool] = True

    @abstractmethod
    def keys(self) -> dict[str, Field]:
        """Return the keys that it takes beside "do"."""

    @abstractmethod
    def compile(self, fields: Fields, path: JsonPath, scope: Scope) -> Steps:
        """Return the steps of one use of it. Problems go to `scope.report`."""

    @abstractmethod
    def text(self, words: "Wording") -> str:
        """Return the rules text of one use of it, with no capital and no full stop."""

    def defaults(self) -> Fields:
        """Return what its text takes a key to be that is left out."""
        return {}

    def is_open_ended(self, words: "Wording") -> bool:
        """Whether what follows its text could be taken for a part of it."""
        return False

    # Not a cached property, since a compiled verb has no `__dict__`.
    @property
    @cache  # noqa: B019
    def record(self) -> Record:
        """The shape of an effect that uses it, for reading and for the pack's schema."""
        return Record({"do": Field(ANYTHING, self.description), **self.keys()}, closed=True)


class ParameterType(NamedTuple):
    shape: Shape[Json]
    # Turns what the shape has read into a closure, which gives the value when the verb runs.
    compile: Callable[[Json, JsonPath, Scope], Evaluator]


class Parameter(NamedTuple):
    key: str
    type: ParameterType
    # Given as a card would write it. None makes the parameter required.
    default: Json = None


class Verb(Word):
    """A word that changes the game, in one step."""

    parameters: ClassVar[tuple[Parameter, ...]]

    @abstractmethod
    def perform(self, state: State, frame: Frame, *values: Any, **unused: Any) -> None:
        """Change the game. After `frame`, a subclass takes one argument for each of its parameters."""

    def defaults(self) -> Fields:
        return {parameter.key: parameter.default for parameter in self.parameters if parameter.default}

    def keys(self) -> dict[str, Field]:
        return {
            parameter.key: Field(parameter.type.shape, required=parameter.default is None)
            for parameter in self.parameters
        }

    def compile(self, fields: Fields, path: JsonPath, scope: Scope) -> Steps:
        arguments = [
            kind.compile(fields.get(key, default), (*path, key), scope)
            for key, kind, default in self.parameters
        ]
        return [RuleStep(_step(self.perform, arguments), place_of(path), is_verb=True)]


class _Fixed:
    """An argument that is the same every time, so that a step need not work it out."""

    def __init__(self, value: object) -> None:
        self.value = value

    def __call__(self, state: State, frame: Frame) -> object:
        return self.value


def _step(perform: Callable[..., None], arguments: list[Evaluator]) -> Step:
    """The usual arguments are spelt out, since a call with a list of them takes twice as long."""
    match arguments:
        case [a, _Fixed(value=second)]:
            return lambda state, frame: perform(state, frame, a(state, frame), second)
        case [a, _Fixed(value=second), _Fixed(value=third)]:
            return lambda state, frame: perform(state, frame, a(state, frame), second, third)
        case [a, _Fixed(value=second), c, _Fixed(value=fourth)]:
            return lambda state, frame: perform(
                state, frame, a(state, frame), second, c(state, frame), fourth
            )
        case [a]:
            return lambda state, frame: perform(state, frame, a(state, frame))
        case [a, b]:
            return lambda state, frame: perform(state, frame, a(state, frame), b(state, frame))
        case [a, b, c]:
            return lambda state, frame: perform(
                state, frame, a(state, frame), b(state, frame), c(state, frame)
            )
    return lambda state, frame: perform(state, frame, *[argument(state, frame) for argument in arguments])


def place_of(path: JsonPath) -> str:
    """Turn a path in a pack into a place in its ability or trigger, such as "effect/1/then".

    Saved games hold these places, so they cannot change without a new version of that format.
    """
    return "/".join(map(str, path[path.index("effect") :]))


def _selection(*wanted: Kind) -> ParameterType:
    def read(source: Json, path: JsonPath, scope: Scope) -> Evaluator:
        select, kind = read_selector(source, path, scope)
        if kind and kind.type is Card and type(source) is str and source in scope.names:
            if wanted == (Kind.UNITS,) and source in scope.moved:
                return lambda state, frame: list(filter(None, map(state.unit_of, select(state, frame))))
            scope.moved |= {source} if Kind.CARDS in wanted else set()
        if kind is not None and kind not in wanted:
            hint = (
                '; to change a card that is not in play, use "buff"'
                if wanted == (Kind.UNITS,) and kind is Kind.ANY_CARDS
                else ""
            )
            hint = '; "create" makes a copy of one' if kind is Kind.POOL_CARDS else hint
            scope.report.error(path, f"expected {wanted[0].value}, but this selects {kind.value}{hint}")
        return select

    return ParameterType(SELECTOR, read)


def _number(source: Json, path: JsonPath, scope: Scope) -> Evaluator:
    evaluate = read_expression(int, source, path, scope)
    return _Fixed(source) if type(source) is int else evaluate


def _counter(name: str, path: JsonPath, scope: Scope) -> Evaluator:
    return _Fixed(Name("counter", scope.counters).read(name, path, scope.report))


def _minion(name: str, path: JsonPath, scope: Scope) -> Evaluator:
    scope.named_cards.append(NamedCard("minion", name, path))
    return lambda state, frame: state.ruleset.cards[name]


def _heroes(source: Json, path: JsonPath, scope: Scope) -> Evaluator:
    if type(source) is not str or source in scope.names or source in GROUPS:
        return _selection(Kind.HEROES).compile(source, path, scope)
    scope.named_cards.append(NamedCard("hero", source, path))
    return lambda state, frame: [state.ruleset.cards[source]]


def _player(side: str, path: JsonPath, scope: Scope) -> Evaluator:
    if side == "you":
        return lambda state, frame: state.player(frame.owner)
    return lambda state, frame: state.player(opponent_of(frame.owner))


# The types of parameter. Each comment says what `perform` is given.
UNITS = _selection(Kind.UNITS)  # list[Unit]
OWN_CARDS = _selection(Kind.CARDS, Kind.ANY_CARDS)  # list[Card]
CARDS = _selection(Kind.CARDS, Kind.ENEMY_CARDS, Kind.ANY_CARDS)  # list[Card]
HEROES = ParameterType(SELECTOR, _heroes)  # list[CardType]
NUMBER = ParameterType(EXPRESSION, _number)  # int
STAT_NAME = ParameterType(STAT, lambda stat, path, scope: _Fixed(stat))  # str
COUNTER_NAME = ParameterType(TEXT, _counter)  # str
MINION_TYPE = ParameterType(TEXT, _minion)  # CardType
PLAYER = ParameterType(SIDE, _player)  # Player
PIECES = _selection(
    Kind.UNITS, Kind.CARDS, Kind.ENEMY_CARDS, Kind.DECK_CARDS, Kind.BURIED_CARDS, Kind.ANY_CARDS
)  # list[Unit | Card]
