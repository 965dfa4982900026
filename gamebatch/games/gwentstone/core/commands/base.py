"""What all commands share, and the registry that maps JSON names onto their classes."""

from collections.abc import Callable, Iterable
from functools import cache
from itertools import product
from typing import Any, ClassVar, Self, TypeVar

from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.core.commands.arguments import Argument, argument_json, declared_arguments
from gamebatch.games.gwentstone.core.rules import ENDINGS, Refusal
from gamebatch.games.gwentstone.core.state import State

Entry = dict[str, Json]
EDITIONS = ("lite", "classic")


class Action:
    """A command with its arguments. Actions are immutable, so equal ones are shared."""

    command: ClassVar[str]
    editions: ClassVar[tuple[str, ...]] = EDITIONS
    # By attribute name, in the order that the output shows them.
    arguments: ClassVar[dict[str, Argument]] = {}
    _echo: Entry

    def __init_subclass__(cls) -> None:
        cls.arguments = cls.arguments | declared_arguments(cls)

    def __init__(self, *values: Any) -> None:
        for name, value in zip(self.arguments, values, strict=True):
            object.__setattr__(self, name, value)
        object.__setattr__(self, "_echo", self.to_json())

    def to_json(self) -> Entry:
        """The command, as a scenario writes it."""
        arguments = {
            argument.key: argument_json(getattr(self, name)) for name, argument in self.arguments.items()
        }
        return {"command": self.command, **arguments}

    def perform(self, state: State) -> Entry | None:
        """Carry the command out. The result is its output entry, if it writes one."""
        raise NotImplementedError

    def _values(self) -> tuple[Any, ...]:
        return tuple(getattr(self, name) for name in self.arguments)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("an action cannot be changed")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Action) and self._echo == other._echo

    def __hash__(self) -> int:
        return hash((self.command, self._values()))

    def __reduce__(self) -> tuple[type[Self], tuple[Any, ...]]:
        return type(self), self._values()

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, self._values()))})"


class Query(Action):
    rule: ClassVar[str]

    def answer(self, state: State) -> Json:
        raise NotImplementedError

    def perform(self, state: State) -> Entry:
        entry = self._echo.copy()
        entry["output"] = self.answer(state)
        return entry


class Move(Action):
    def checks(self, state: State) -> list[Refusal]:
        """Each check that fails, in the rules' order."""
        return []

    def take_effect(self, state: State) -> None:
        raise NotImplementedError

    @classmethod
    def candidates(cls, state: State) -> Iterable["Move"]:
        """Moves worth checking: every legal one, and as few others as is cheap."""
        return shared_for_every_argument(cls, state)

    def refusal(self, state: State) -> Refusal | None:
        if state.halt:
            return state.halt
        failed = self.checks(state)
        return failed[0] if failed else None

    def perform(self, state: State) -> Entry | None:
        refusal = self.refusal(state)
        if refusal is not None:
            entry = self._echo.copy()
            entry["error"] = refusal.message
            return entry
        self.take_effect(state)
        return ending_entry(state) if state.is_over else None


# One instance for each set of arguments, since making a move costs more than checking it.
shared: Callable[..., Move] = cache(lambda cls, *values: cls(*values))


def shared_for_every_argument(cls: type[Move], state: State) -> list[Move]:
    ranges = [argument.values(state) for argument in cls.arguments.values()]
    return [shared(cls, *values) for values in product(*ranges)]


def legal_moves(state: State) -> list[Move]:
    """The moves that fail no check, in the registry's order and then by their arguments."""
    if state.halt:
        return list(state.ruleset.commands["choose"].candidates(state))
    legal = []
    for candidates, checks in state.ruleset.move_finders:
        for move in candidates(state):
            if not checks(move, state):
                legal.append(move)
    return legal


def ending_entry(state: State) -> Entry:
    return {"gameEnded": ENDINGS[state.winner]}


COMMANDS: dict[str, type[Action]] = {}
A = TypeVar("A", bound=type[Action])


def command(name: str, editions: tuple[str, ...] = EDITIONS) -> Callable[[A], A]:
    def register(cls: A) -> A:
        cls.command = name
        cls.editions = editions
        COMMANDS[name] = cls
        return cls

    return register
