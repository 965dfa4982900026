"""What plug-ins inherit from. The decorators only mark a class, for the loader to find."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, ClassVar, TypeVar

from gamebatch.documents.shapes import Integer
from gamebatch.games.gwentstone.plugins.context import Context, Piece
from gamebatch.kit import Argument, Refusal

MARK = "_gamebatch_name"
_MOST_NUMBERS = 1000
T = TypeVar("T", bound=type)


class Move:
    """A command that changes the game. Its annotated attributes are its arguments."""

    def checks(self, game: Context) -> Iterable[Refusal]:
        """Yield a Refusal for each reason why the move cannot be made. The first is reported."""
        return ()

    def effect(self, game: Context) -> None:
        raise NotImplementedError


class Query:
    """A command that reports on the game. Its annotated attributes are its arguments."""

    def answer(self, game: Context) -> Any:
        raise NotImplementedError


def Number(key: str, least: int, most: int) -> Argument:
    """An argument of your own: `size: Annotated[int, Number("size", 1, 3)]`."""
    if not 0 <= most - least < _MOST_NUMBERS:
        raise ValueError(f"a Number takes from 1 to {_MOST_NUMBERS} values, since legal moves try each")
    return Argument(key, Integer(least, most), "", least, lambda state: range(least, most + 1))


class CardBase:
    mana: ClassVar[int] = 0
    description: ClassVar[str] = ""
    colors: ClassVar[Sequence[str]] = ()


class InPlay(CardBase):
    """It may define on_placed, on_died, on_damaged, on_attacked, on_frozen, on_turn_start, on_turn_end and
    on_round_start, each taking the game."""

    # The counters it starts with. A type is declared by naming it here, if only with 0.
    counters: ClassVar[dict[str, int]] = {}


class Minion(InPlay):
    attack: ClassVar[int] = 0
    health: ClassVar[int] = 1
    row: ClassVar[str] = "back"
    tank: ClassVar[bool] = False


class SpecialMinion(Minion):
    aim: ClassVar[str] = "enemyMinion"

    def ability(self, game: Context, target: Piece) -> None:
        raise NotImplementedError


class AimsAtRow:
    aim: ClassVar[str] = "enemyRow"

    def ability(self, game: Context, row: int) -> None:
        raise NotImplementedError


class Hero(InPlay, AimsAtRow):
    pass


class Environment(CardBase, AimsAtRow):
    pass


def command(name: str) -> Callable[[T], T]:
    """Register a Move or a Query under its JSON name."""
    return _marker("command", name, (Move, Query))


def card(name: str) -> Callable[[T], T]:
    """Register a Minion, SpecialMinion, Hero or Environment under its name."""
    return _marker("card", name, (Minion, Hero, Environment))


def _marker(decorator: str, name: str, bases: tuple[type, ...]) -> Callable[[T], T]:
    if not isinstance(name, str) or not name.strip():
        raise TypeError(f'give the name: @{decorator}("name")')

    def mark(cls: T) -> T:
        if not issubclass(cls, bases):
            raise TypeError(f"a {decorator} inherits from {' or '.join(base.__name__ for base in bases)}")
        setattr(cls, MARK, name)
        return cls

    return mark
