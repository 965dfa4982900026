"""Cards as classes: a card's name decides its class, and a scenario may set its stats."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar

from gamebatch.documents.records import Field, Record, tagged_schema
from gamebatch.documents.report import Report
from gamebatch.documents.shapes import TEXT, ListOf, MapOf, Name, Shape, read_tag, text_or
from gamebatch.documents.text import Json, JsonPath, docstring
from gamebatch.kit.actions import Action, Namespace, registry
from gamebatch.kit.rules import AnyRules

if TYPE_CHECKING:
    from random import Random


class Card:
    """A card that never changes, so that games and their copies can share it."""

    name: ClassVar[str]
    # The attributes that a scenario may set. The class has their defaults.
    stats: ClassVar[Mapping[str, Field]] = {}

    def __init__(self, **stats: object) -> None:
        # A card is the same whether or not its defaults were written out.
        vars(self).update({key: stat for key, stat in stats.items() if stat != getattr(self, key, None)})

    def to_json(self) -> dict[str, Json]:
        """The card as the output shows it."""
        return {"name": self.name} | {
            key: field.shape.write(getattr(self, key)) for key, field in self.stats.items()
        }

    @classmethod
    def describe(cls) -> dict[str, Json]:
        """Its name, its text, and the numbers and words that the class sets. The text is its docstring."""
        members = {key: getattr(cls, key) for base in reversed(cls.__mro__) for key in vars(base)}
        facts = {
            key: fact for key, fact in members.items() if key[0] != "_" and type(fact) in (int, str, bool)
        }
        return {"name": cls.name} | facts | {"text": facts.get("text") or docstring(cls)}

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("a card cannot be changed; keep what changes in the state, or make a new card")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Card) and self.to_json() == other.to_json()

    def __hash__(self) -> int:
        return hash(self.name)

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __repr__(self) -> str:
        return self.name


C = TypeVar("C", bound=Card)


def cards_in(*namespaces: Namespace) -> dict[str, type[Card]]:
    """Each Card class in these modules, by its name."""
    return registry(Card, "name", *namespaces)


class CardShape(Shape[C]):
    """A card of a registry: its name, or an object with "name" and the stats that differ."""

    def __init__(self, cards: Mapping[str, type[C]]) -> None:
        self.cards = cards
        self.names = Name("card", cards)
        named = {"name": Field(TEXT, "The card's name, which decides what it does.", required=True)}
        self.records = {name: Record({**named, **cls.stats}) for name, cls in cards.items()}

    def read(self, value: Json, path: JsonPath, report: Report) -> C | None:
        if type(value) is str:
            name = self.names.read(value, path, report)
            return None if name is None else self.cards[name]()
        name = read_tag("name", self.names, value, path, report)
        if name is None:
            return None
        fields = self.records[name].read(value, path, report) or {}
        return self.cards[name](**{key: stat for key, stat in fields.items() if key != "name"})

    def write(self, value: C) -> Json:
        return value.to_json() if vars(value) else value.name

    def every_value(self) -> list[C] | None:
        if any(cls.stats for cls in self.cards.values()):
            return None
        return [cls() for cls in self.cards.values()]

    def sample(self, rng: Random) -> Json:
        return self.names.sample(rng)

    def schema(self) -> dict[str, Json]:
        records = {name: record.schema() for name, record in self.records.items()}
        return text_or(self.names.schema(), tagged_schema("name", records))


def cards_of(game: AnyRules) -> dict[str, type[Card]]:
    """The cards that a game's shapes can read, and those that stand beside its class."""
    beside = list(vars(sys.modules[type(game).__module__]).values())
    shapes = [game.setup, *(each.shape for cls in game.commands.values() for each in cls.arguments.values())]
    found = [cls for shape in (*shapes, *beside) for cls in _cards_read_by(shape)]
    found += [
        cls for cls in beside if isinstance(cls, type) and Card in cls.__mro__ and vars(cls).get("name")
    ]
    return {cls.name: cls for cls in found}


def _cards_read_by(shape: object) -> Iterator[type[Card]]:
    if isinstance(shape, CardShape):
        yield from shape.cards.values()
    elif isinstance(shape, ListOf | MapOf):
        yield from _cards_read_by(shape.item)
    elif isinstance(shape, Record):
        for field in shape.fields.values():
            yield from _cards_read_by(field.shape)


def cards_in_arguments(action: Action[Any], view: Json = None, player: int = 0) -> list[str | None]:
    """For each argument, the name of the card that it is, or that it is the index of in the player's view."""
    names = []
    for argument, value in zip(action.arguments.values(), action.argument_values(), strict=True):
        if type(value) is int and 0 <= value < len(listed := _list_for(argument.key, view, player)):
            name = listed[value].get("name") if isinstance(listed[value], dict) else listed[value]
            names.append(name if isinstance(name, str) else None)
        else:
            names.append(value.name if isinstance(value, Card) else None)
    return names


def _list_for(key: str, view: Json, player: int) -> list[Json]:
    """The list that an argument such as "handIndex" counts into: "hand", or the player's part of "hands"."""
    stem = re.sub(r"s?(_?(index|idx))?$", "", key.lower(), count=1)
    found = next(
        (view[each] for each in view or () if isinstance(view, dict) and each.lower() in (stem, f"{stem}s")),
        None,
    )
    if isinstance(found, list) and found and all(isinstance(each, list) for each in found):
        found = {str(number): each for number, each in enumerate(found, 1)}
    found = found.get(str(player)) if isinstance(found, dict) else found
    return found if isinstance(found, list) else []


def card_played_by(action: Action[Any], view: Json = None, player: int = 0) -> str | None:
    """The first of those cards. A later one may be only a guess or a target."""
    return next(filter(None, cards_in_arguments(action, view, player)), None)
