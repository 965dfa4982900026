"""What plug-ins inherit from. The decorators only mark a class, for the loader to find."""

import inspect
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from difflib import get_close_matches
from typing import Any, ClassVar, NamedTuple, TypeVar

from gamebatch.documents.shapes import Integer
from gamebatch.documents.text import suggestion
from gamebatch.games.gwentstone.plugins.context import Context, Piece
from gamebatch.kit import Argument, Refusal

MARK = "_gamebatch_mark"
_MOST_NUMBERS = 1000
T = TypeVar("T", bound=type)


class Mark(NamedTuple):
    """What a decorator was given."""

    name: str
    is_rich: bool
    effects: Mapping[str, Any]
    # Keys of a pack's card.
    keys: dict[str, Any]


def mark_of(cls: type) -> Mark:
    mark: Mark = getattr(cls, MARK)
    return mark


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


class Check:
    """More checks on a move that exists. Its annotated attributes are the arguments that it reads."""

    def checks(self, game: Context) -> Iterable[Refusal]:
        """Yield a Refusal for each reason why the move cannot be made. The first is reported."""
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
    """It may define a hook for each event, such as on_died or on_turn_start, which takes the game."""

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


class Spell(CardBase):
    aim: ClassVar[str] = "nothing"

    def ability(self, game: Context, target: Any) -> None:
        """`target` is a Piece, a row's number or None, as `aim` says."""
        raise NotImplementedError


class Secret(CardBase):
    """Its triggers are in the `data` of `card`, and their effects may name its methods."""


def command(name: str, *, rich: bool = False, effects: Mapping[str, Any] | None = None) -> Callable[[T], T]:
    """Register a Move or a Query under its JSON name. `rich` and `effects` are as for `card`."""
    return _marker("command", Mark(name, rich or bool(effects), effects or {}, {}), (Move, Query))


def card(
    name: str,
    *,
    rich: bool = False,
    effects: Mapping[str, Any] | None = None,
    data: Mapping[str, Any] | None = None,
) -> Callable[[T], T]:
    """Register a card under its name. `data` has keys of a pack's card, such as `auras` or `tags`.

    `effects` are effects as data, by the names that `game.do` takes. They, or `rich`, turn on
    section 10 of the rules.
    """
    mark = Mark(name, rich or bool(effects), effects or {}, dict(data or {}))
    return _marker("card", mark, (Minion, Hero, Environment, Spell, Secret))


def check(command: str, *, rich: bool = False) -> Callable[[T], T]:
    """Add a Check to the move of this name."""
    return _marker("check", Mark(command, rich, {}, {}), (Check,))


def _marker(decorator: str, given: Mark, bases: tuple[type, ...]) -> Callable[[T], T]:
    name = given.name
    if not isinstance(given.effects, Mapping):
        raise TypeError('give each effect a name: effects={"name": effect}')
    if "kind" in given.keys:
        raise TypeError("a card's kind comes from its base class")
    if not isinstance(name, str) or not name.strip():
        raise TypeError(f'give the name: @{decorator}("name")')

    def mark(cls: T) -> T:
        if not issubclass(cls, bases):
            raise TypeError(f"a {decorator} inherits from {' or '.join(base.__name__ for base in bases)}")
        setattr(cls, MARK, given)
        return cls

    return mark


# The rest finds the mistakes in a class that would otherwise pass in silence.
def require_method(cls: type, name: str) -> None:
    if not callable(getattr(cls, name, None)) or getattr(cls, name).__module__ == __name__:
        raise TypeError(f"{cls.__name__} needs a method named {name}")
    if inspect.isgeneratorfunction(getattr(cls, name)) or inspect.iscoroutinefunction(getattr(cls, name)):
        raise TypeError(f"{cls.__name__}.{name} must be a plain method, with no yield or async")


def refuse_near_misses(cls: type, optional: Collection[str], used: Collection[str] = ()) -> None:
    """An optional method that is misspelt would never be called."""
    absent = [name for name in optional if getattr(cls, name, None) in (None, Move.checks)]
    for name in (name for name in dir(cls) if name[0] != "_" and name not in optional and name not in used):
        if callable(getattr(cls, name)) and (meant := get_close_matches(name.lower(), absent, 1, 0.8)):
            raise TypeError(
                f'{cls.__name__}.{name} is never called; did you mean "{meant[0]}"? Start a helper with _'
            )


def refuse_strays(cls: type, parent: type) -> None:
    """A stat that is misspelt, or is not for this kind of card, would be ignored in silence."""
    known = [name for name in dir(parent) if name[0] != "_"]
    for name in (name for name in dir(cls) if name[0].islower() and name not in known):
        if name == "ability" or not callable(getattr(cls, name)):
            hint = suggestion(name, known) or "; start a name of your own with _ or a capital"
            raise TypeError(f"a {parent.__name__} has no {name}{hint}")
