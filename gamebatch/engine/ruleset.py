"""What the engine knows of cards and commands. Higher layers fill these in."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from gamebatch.documents.text import Json

if TYPE_CHECKING:
    from gamebatch.engine.state import Frame, Occurrence, State

Step = Callable[["State", "Frame"], None]


class Program:
    """An effect, compiled to a flat list of steps, so that a place in it is just a number."""

    __slots__ = ("card", "condition", "names", "rule", "slot", "steps")

    def __init__(
        self, card: str, slot: str, rule: str, steps: Sequence[Step], names: Mapping[str, type] | None = None
    ) -> None:
        self.card = card
        self.slot = slot
        self.rule = rule
        self.steps = tuple(steps)
        # What each name that it binds stands for, so that a saved game can be checked.
        self.names = names or {}
        # A trigger's `if`.
        self.condition: Callable[[State, Frame], bool] | None = None


class Trigger(NamedTuple):
    event: str
    # Whether an occurrence is one that this trigger, on this unit, waits for.
    concerns: Callable[[Any, "Occurrence"], bool]
    first_only: bool
    program: Program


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
        self.order_sensitive: bool = record.get("orderSensitive", False)
        self.counters = {kind: count for kind, count in record.get("counters", {}).items() if count}
        self.ability = Program(name, "ability", "", ())
        self.triggers: tuple[Trigger, ...] = ()

    def programs(self) -> list[Program]:
        return [self.ability, *(trigger.program for trigger in self.triggers)]

    def output(self, stats: Stats) -> dict[str, Json]:
        """The card as the output shows it."""
        raise NotImplementedError


class Ruleset:
    """An edition's commands and its packs' cards. It never changes, so states share it."""

    def __init__(
        self,
        edition: str,
        cards: Mapping[str, CardType],
        commands: Mapping[str, Any],
        counters: Mapping[str, bool],
        packs: tuple[Any, ...],
        plugins: tuple[Any, ...],
    ) -> None:
        self.edition = edition
        self.cards = cards
        self.commands = commands
        # Each type of counter, and whether it prevents damage.
        self.counters = counters
        # What was added to the edition.
        self.packs = packs
        self.plugins = plugins
        self.shields = sorted(kind for kind, prevents in counters.items() if prevents)
        self.trigger_events = {trigger.event for card in cards.values() for trigger in card.triggers}
        self.move_finders = [
            (cls.candidates, cls.checks) for cls in commands.values() if hasattr(cls, "checks")
        ]

    def playable_cards(self) -> list[CardType]:
        """A pack's environment cards are registered in lite too, but only classic can play them."""
        return [
            card for card in self.cards.values() if card.kind != "environment" or self.edition == "classic"
        ]
