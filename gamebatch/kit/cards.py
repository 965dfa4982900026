"""Cards as classes: a card's name decides its class, and a scenario may set its stats."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, ClassVar, Self, TypeVar

from gamebatch.documents.records import Field, Record, tagged_schema
from gamebatch.documents.report import Report
from gamebatch.documents.shapes import TEXT, Name, Shape, read_tag, text_or
from gamebatch.documents.text import Json, JsonPath
from gamebatch.kit.actions import Namespace, registry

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
