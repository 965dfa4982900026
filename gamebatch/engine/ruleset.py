"""What the engine knows of cards and commands. Higher layers fill these in."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from gamebatch.documents.text import Json

if TYPE_CHECKING:
    from gamebatch.engine.state import Frame, State

Step = Callable[["State", "Frame"], None]


class Program:
    """An effect, compiled to a flat list of steps, so that a place in it is just a number."""

    __slots__ = ("card", "rule", "slot", "steps")

    def __init__(self, card: str, slot: str, rule: str, steps: tuple[Step, ...]) -> None:
        self.card = card
        self.slot = slot
        self.rule = rule
        self.steps = steps


class Stats(NamedTuple):
    """The part of a card that a scenario may set."""

    mana: int
    attack: int
    health: int
    description: str
    colors: tuple[str, ...]


class CardType:
    """All that a card's name decides."""

    kind: ClassVar[str]

    def __init__(self, name: str, defaults: Stats, record: Mapping[str, Json]) -> None:
        self.name = name
        self.defaults = defaults
        self.record = record
        self.is_minion = self.kind == "minion"
        self.tank: bool = record.get("tank", False)
        self.front: bool = record.get("row") == "front"
        # The row it is placed in, by player number.
        self.home_rows = (-1, 2, 1) if self.front else (-1, 3, 0)
        self.has_ability = "ability" in record
        self.aims_at_enemies = self.has_ability and record["ability"]["aim"].startswith("enemy")
        self.needs_mirror_room: bool = record.get("needsMirrorRoom", False)
        self.ability = Program(name, "ability", "", ())

    def output(self, stats: Stats) -> dict[str, Json]:
        """The card as the output shows it."""
        raise NotImplementedError


class Ruleset:
    """An edition's commands and its packs' cards. It never changes, so states share it."""

    def __init__(self, edition: str, cards: Mapping[str, CardType], commands: Mapping[str, Any]) -> None:
        self.edition = edition
        self.cards = cards
        self.commands = commands
        self.move_finders = tuple(cls.candidates for cls in commands.values() if hasattr(cls, "candidates"))
