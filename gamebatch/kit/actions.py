"""Commands, and the registries that find a game's classes by the names that its scenarios use.

A command is one class, whose annotated attributes give its parser, its schema and its echo.
"""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import product
from types import ModuleType
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, Self, TypeVar

import orjson

from gamebatch.documents.exact_json import dumps, loads
from gamebatch.documents.shapes import Integer, Shape, read_value
from gamebatch.documents.text import Json, fold
from gamebatch.kit.parts import missing_part
from gamebatch.kit.state import Event, Outcome, Refusal, State
from gamebatch.system.compiled import restore_declarations

if TYPE_CHECKING:
    from random import Random


S = TypeVar("S", bound=State)
# One item of the output.
Entry = dict[str, Json]

_RESERVED_KEYS = ("command", "expect", "comment", "output", "error")


class _Player(Integer):
    """A player's number. Its values are the players of the game, and a page shows their names."""

    def every_value(self) -> None:
        return None

    def sample(self, rng: "Random") -> Json:
        return rng.randint(1, 9)


PLAYER = _Player(1)


class Argument(NamedTuple):
    """What a command's attribute is annotated with.

    For example: `size: Annotated[int, Argument("size", Integer(1, 3))]`.
    """

    key: str
    shape: Shape[Any]
    description: str = ""
    # A value for the schema to show.
    example: Any = None
    # The values that it could have in a legal move, given the state. Default: all that the shape allows.
    values: Callable[[Any], Iterable[Any]] | None = None
    # What it is when a scenario leaves it out. With none given it is required.
    default: Any = ...

    @property
    def is_required(self) -> bool:
        return self.default is ...

    @staticmethod
    def declared_by(owner: type) -> dict[str, "Argument"]:
        """The arguments that this very class annotates, by attribute."""
        return {
            name: marker
            for name, annotation in inspect.get_annotations(owner, eval_str=True).items()
            for marker in getattr(annotation, "__metadata__", ())
            if isinstance(marker, Argument)
        }

    def possible_values(self, state: State) -> tuple[Any, ...] | None:
        """None if there are too many to list."""
        found: Iterable[Any] | None
        if self.values is not None:
            found = self.values(state)
        else:
            found = state.player_numbers() if self.shape is PLAYER else self.shape.every_value()
        if found is None:
            return None
        listed = tuple(found)
        return listed if self.default is ... or self.default in listed else (self.default, *listed)

    def random_value(self, state: State, rng: "Random") -> Any:
        listed = self.possible_values(state)
        return rng.choice(listed) if listed else read_value(self.shape, self.shape.sample(rng))


class Action(Generic[S]):
    """A command with its arguments. Actions are immutable, so equal ones are shared."""

    # Its name in a scenario.
    command: ClassVar[str]
    # The number of the rule that describes it.
    rule: ClassVar[str] = ""
    # By attribute, in the order that the output shows them.
    arguments: ClassVar[dict[str, Argument]] = {}
    # The command as a scenario writes it. It is shared, and must not be changed.
    echo: Entry

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        restore_declarations(cls)
        declared = Argument.declared_by(cls)
        for name, argument in declared.items():
            if name in ("command", "rule", "arguments", "echo") or argument.key in _RESERVED_KEYS:
                raise TypeError(f"{cls.__name__}.{name}: an argument cannot have this name or key")
        cls.arguments = cls.arguments | declared

    def __init__(self, *values: Any) -> None:
        for name, value in zip(self.arguments, values, strict=True):
            object.__setattr__(self, name, value)
        object.__setattr__(self, "echo", self.to_json())

    def to_json(self) -> Entry:
        """The command, as a scenario writes it."""
        written = {"command": self.command}
        for name, argument in self.arguments.items():
            value = getattr(self, name)
            if argument.is_required or value != argument.default:
                written[argument.key] = argument.shape.write(value)
        return written

    def argument_values(self) -> tuple[Any, ...]:
        return tuple(getattr(self, name) for name in self.arguments)

    def refusal(self, state: S) -> Refusal | None:
        """Why it cannot be carried out now, if so."""
        return None

    def perform(self, state: S) -> Entry | None:
        """Carry the command out. The result is its output entry, if it writes one."""
        raise NotImplementedError

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("an action cannot be changed")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Action) and self.echo == other.echo

    def __hash__(self) -> int:
        return hash(dumps(self.echo, option=orjson.OPT_SORT_KEYS))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self.argument_values()

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, self.argument_values()))})"


class Query(Action[S]):
    """A command that reports on the game, and changes nothing."""

    # Whether every player may know its answer.
    is_public: ClassVar[bool] = False

    def answer(self, state: S) -> Json:
        raise NotImplementedError

    def seen_by(self, state: S) -> Sequence[int] | None:
        """The players who may know the answer, or None for all. A query is secret until it says otherwise."""
        return None if self.is_public else ()

    def perform(self, state: S) -> Entry:
        # The answer may be part of the state, and later moves must not change it.
        return {**self.echo, "output": as_json(self.answer(state), f"{type(self).__name__}.answer")}


class Move(Action[S]):
    """A command that changes the game, unless one of its checks refuses it."""

    # Whether it is suspected when another engine ends a game too soon.
    suspected_of_ending: ClassVar[bool] = True
    # Whether every player may know of it and of its arguments. In a game with no view, all may.
    is_public: ClassVar[bool] = False

    def checks(self, state: S) -> Iterable[Refusal]:
        """Each reason why the move cannot be made, in the rules' order. The first is reported."""
        return ()

    def take_effect(self, state: S) -> None:
        raise NotImplementedError

    @classmethod
    def candidates(cls, state: S) -> Iterable["Move[S]"]:
        """Moves worth checking: every legal one, and as few others as is cheap."""
        return cls.with_every_argument(state)

    @classmethod
    def with_every_argument(cls, state: S) -> list[Self]:
        listed = []
        for name, argument in cls.arguments.items():
            values = argument.possible_values(state)
            if values is None:
                remedy = f"{cls.__name__}.{name} has too many values, so give its Argument `values`"
                raise missing_part("moves that can be listed", remedy)
            listed.append(values)
        return [cls(*values) for values in product(*listed)]

    @classmethod
    def at_random(cls, state: S, rng: "Random") -> Self:
        """A move of this class, legal or not. It serves where there are too many to list."""
        return cls(*(argument.random_value(state, rng) for argument in cls.arguments.values()))

    def refusal(self, state: S) -> Refusal | None:
        if state.outcome() is not None:
            return state.game_over
        # People also write `return REFUSAL`, which gives None when all is well.
        found: object = self.checks(state)
        first = (
            next(iter(found), None)
            if isinstance(found, Iterable) and not isinstance(found, Refusal)
            else found
        )
        if first is None or isinstance(first, Refusal):
            return first
        raise TypeError(f"{type(self).__name__}.checks must yield kit.Refusal(rule, message), not {first!r}")

    def perform(self, state: S) -> Entry | None:
        refusal = self.refusal(state)
        if refusal is not None:
            return {**self.echo, "error": refusal.message}
        self.take_effect(state)
        return ending_entry(state)


def ending_entry(state: State) -> Entry | None:
    """The entry that says how the game ended, if it has."""
    outcome = state.outcome()
    if outcome is None:
        return None
    if problem := wrong_outcome(state, outcome):
        raise ValueError(problem)
    return {"gameEnded": state.ending(outcome)}


def wrong_outcome(state: State, outcome: object) -> str:
    """Why this cannot be what `State.outcome` gives, or nothing if it can."""
    if outcome is None or (
        isinstance(outcome, Outcome) and all(each in state.player_numbers() for each in outcome.winners)
    ):
        return ""
    players = list(state.player_numbers())
    return f"outcome gave {outcome!r}, not None or kit.Outcome(winner); player_numbers is {players}"


def as_json(value: object, source: str) -> Json:
    """A JSON copy of what a game's method returned. Numbers as keys become text, and cards objects."""

    def written(item: Any) -> Json:
        return item.to_json()

    try:
        return loads(dumps(value, orjson.OPT_NON_STR_KEYS, written))
    except TypeError as error:
        raise TypeError(f"{source} must return numbers, text, lists, dicts and cards ({error})") from None


class Step(NamedTuple, Generic[S]):
    """One command's outcome, or the start's. `state` is live: the next step changes it."""

    game: int
    number: int
    action: Action[S] | None
    entry: Entry | None
    refusal: Refusal | None
    events: list[Event]
    state: S


def take_step(state: S, action: Action[S], game: int = 0, number: int = 0) -> Step[S]:
    """Carry a command out, and gather all that comes of it."""
    events: list[Event] = []
    state.listen(events)
    refusal = action.refusal(state)
    entry = action.perform(state)
    state.listen(None)
    return Step(game, number, action, entry, refusal, events, state)


T = TypeVar("T")
# A module, or what `globals()` gives.
Namespace = ModuleType | Mapping[str, object]


def registry(base: type[T], attribute: str, *namespaces: Namespace) -> dict[str, type[T]]:
    """The subclasses of `base` in these modules, in order, by the name that each gives as `attribute`."""
    found: dict[str, type[T]] = {}
    by_spelling: dict[str, type[T]] = {}
    # With an abstract base, `issubclass` would ask each of its subclasses about every stranger.
    classes = [cls for cls in _members(namespaces) if isinstance(cls, type) and base in cls.__mro__]
    for cls in dict.fromkeys(classes):
        name = vars(cls).get(attribute)
        if not name:
            # A class that nothing inherits from would never be used.
            if cls not in (base, Move, Query) and not cls.__subclasses__():
                raise TypeError(f'give {cls.__name__} its name, as in: {attribute} = "{cls.__name__}"')
        elif (twin := by_spelling.setdefault(fold(name), cls)) is not cls:
            raise TypeError(f"{twin.__name__} and {cls.__name__} are both named {name!r}")
        else:
            found[name] = cls
    return found


def commands_in(*namespaces: Namespace) -> dict[str, type[Action[Any]]]:
    """Each Move and Query in these modules. Their order is that of legal moves."""
    return registry(Action, "command", *namespaces)


def refusals_in(*namespaces: Namespace) -> dict[str, Refusal]:
    """Each Refusal in these modules, by its rule's number."""
    found: dict[str, Refusal] = {}
    for refusal in _members(namespaces):
        if isinstance(refusal, Refusal) and found.setdefault(refusal.rule, refusal) != refusal:
            raise TypeError(f"two refusals have the number {refusal.rule}")
    return found


def _members(namespaces: tuple[Namespace, ...]) -> list[object]:
    tables = (vars(space) if isinstance(space, ModuleType) else space for space in namespaces)
    return [member for table in tables for member in table.values()]
