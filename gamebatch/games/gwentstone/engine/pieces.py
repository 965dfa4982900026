"""Types of card, the cards in decks and hands, and the minions and heroes that they become."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, ClassVar, Final, NamedTuple

from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.engine.programs import Aura, Lasting, Modifier, Program, Trigger
from gamebatch.system.compiled import mypyc_attr

HERO_ROW: Final = -1
# One part of the history: an event, a player or 0 for both, and "thisTurn" or "thisGame".
Ledger = tuple[str, int, str]
# Reading it makes a game note which cards in its graveyards have died.
THE_DEAD: Final[Ledger] = ("died", 0, "graveyards")


class Stats(NamedTuple):
    """The part of a card that a scenario may set."""

    mana: int
    attack: int
    health: int
    description: str
    colors: tuple[str, ...]


@mypyc_attr(allow_interpreted_subclasses=True)
class CardType:
    """All that a card's name decides."""

    kind: ClassVar[str]

    def __init__(self, name: str, defaults: Stats, record: Mapping[str, Json]) -> None:
        self.name = name
        self.defaults = defaults
        self.record = record
        self.is_minion = self.kind == "minion"
        self.keywords = frozenset(record.get("keywords", ()))
        self.tank: bool = record.get("tank", False) or "tank" in self.keywords
        self.tags = frozenset(record.get("tags", ()))
        # Only effects make it: it is never dealt into a deck or offered from the pool.
        self.is_token: bool = record.get("token", self.kind == "rule")
        self.replaces: bool = record.get("replaces", False)
        self.front: bool = record.get("row") == "front"
        # The row it is placed in, by player number.
        self.home_rows = (-1, 2, 1) if self.front else (-1, 3, 0)
        self.has_ability = "ability" in record
        self.aim: str = record.get("ability", {}).get("aim", "nothing")
        self.aims_at_enemies = self.aim.startswith("enemy")
        self.needs_mirror_room: bool = record.get("needsMirrorRoom", False)
        self.order_sensitive: bool = record.get("orderSensitive", False)
        self.counters = {kind: count for kind, count in record.get("counters", {}).items() if count}
        self.ability = Program(name, "ability", "", ())
        self.triggers: tuple[Trigger, ...] = ()
        self.auras: tuple[Aura, ...] = ()
        # Those that work from a hand, a deck or a graveyard. Each aura comes with its zone.
        self.zone_triggers: tuple[Trigger, ...] = ()
        self.zone_auras: tuple[tuple[str, Aura], ...] = ()
        # What it adds to its own cost while it is in a hand.
        self.cost_change: Callable[[Any, Any], int] | None = None
        # The effects that it can attach. A secret's first is the secret itself.
        self.lastings: tuple[Lasting, ...] = ()
        # Whether it uses zones, modifiers, attached effects or events before the fact (section 10).
        self.is_rich = False
        self.uses_section_11 = False
        # The parts of the game's history that it reads.
        self.recalls: frozenset[Ledger] = frozenset()
        self.is_silenced = False

    def all_triggers(self) -> list[Trigger]:
        """Its own triggers, and those of the effects that it can attach."""
        attached = [trigger for lasting in self.lastings for trigger in lasting.triggers]
        return [*self.triggers, *self.zone_triggers, *attached]

    def programs(self) -> list[Program]:
        others = [each for lasting in self.lastings for each in (lasting.then, lasting.ability) if each]
        return [self.ability, *(trigger.program for trigger in self.all_triggers()), *others]

    @cached_property
    def silenced(self) -> "CardType":
        """The same card with nothing that its text gives it. It keeps its row and its tags."""
        kept = {key: self.record[key] for key in ("name", "kind", "row", "tags") if key in self.record}
        blank = type(self).from_record(kept, self.defaults)
        blank.is_silenced = True
        return blank

    @classmethod
    def from_record(cls, record: Mapping[str, Json], defaults: Stats) -> "CardType":
        raise NotImplementedError

    def output(self, stats: Stats) -> dict[str, Json]:
        """The card as the output shows it."""
        raise NotImplementedError


class Card:
    """One physical card. It never changes, so states and games share it."""

    __slots__ = ("attack", "health", "id", "json", "mana", "printed_key", "stats", "type")
    # The one player who knows what it is while it is out of sight, or 0 if it is on a deck list.
    known_to = 0

    def __init__(self, id: str, type: CardType, stats: Stats, json: dict[str, Json] | None = None) -> None:
        self.id = id
        self.type = type
        self.stats = stats
        # These are read all the time, and a field of `stats` takes longer to reach.
        self.mana = stats.mana
        self.attack = stats.attack
        self.health = stats.health
        self.json = json or type.output(stats)
        # What a position's key holds for it, once one has been asked for.
        self.printed_key = ""

    def with_id(self, id: str) -> "Card":
        """Return another copy of this card, with an id of its own."""
        return Card(id, self.type, self.stats, self.json)


class MadeCard(Card):
    """A card that was made during the game, for the eyes of one player."""

    def __init__(self, id: str, model: Card, known_to: int) -> None:
        super().__init__(id, model.type, model.stats, model.json)
        self.known_to = known_to


class Past(Card):
    """A card as the history has it: how often an event of one size has happened to cards like it."""

    def __init__(self, model: Card, amount: int, times: int) -> None:
        super().__init__("", model.type, model.stats, model.json)
        self.amount = amount
        self.times = times


class Marks(NamedTuple):
    """What only rich cards do to a unit. It is replaced, never changed, so copies share it."""

    # The part of its present stats that modifiers give.
    attack_bonus: int = 0
    health_bonus: int = 0
    attacks: int = 0
    attacks_this_turn: int = 0
    # The slots of its triggers that fire once, and have.
    used: frozenset[str] = frozenset()


NO_MARKS: Final = Marks()


@mypyc_attr(serializable=True)
class Unit:
    """A minion on the table, or a hero. One that has left keeps its last stats and row."""

    __slots__ = (
        "attack",
        "card",
        "counters",
        "entered",
        "frozen",
        "health",
        "keywords",
        "marks",
        "owner",
        "present",
        "row",
        "spent",
        "tank",
        "type",
    )

    def __init__(self, card: Card, owner: int, row: int, entered: int) -> None:
        card_type = card.type
        self.card = card
        self.type = card_type
        self.owner = owner
        self.row = row
        self.entered = entered
        self.attack = card.attack
        self.health = card.health
        self.frozen = False
        self.spent = False
        self.present = True
        # Like attack and health, these two are as modifiers have left them.
        self.tank = card_type.tank
        self.keywords = card_type.keywords
        self.marks = NO_MARKS
        # Replaced, never changed, so that copies can share it. It holds no zeros.
        self.counters: dict[str, int] = card_type.counters

    def copy(self) -> "Unit":
        """Return an independent unit. It skips `__init__`, because search bots copy many."""
        twin = Unit.__new__(Unit)
        twin.card = self.card
        twin.type = self.type
        twin.owner = self.owner
        twin.row = self.row
        twin.entered = self.entered
        twin.attack = self.attack
        twin.health = self.health
        twin.frozen = self.frozen
        twin.spent = self.spent
        twin.present = self.present
        twin.tank = self.tank
        twin.keywords = self.keywords
        twin.marks = self.marks
        twin.counters = self.counters
        return twin

    def base(self, stat: str) -> int:
        """Its attack or health without modifiers."""
        return (
            self.attack - self.marks.attack_bonus
            if stat == "attack"
            else self.health - self.marks.health_bonus
        )

    def to_output(self) -> dict[str, Json]:
        """Return the unit as the output shows it. The result may be shared, and must not be changed."""
        card = self.card
        if self.health == card.health and self.attack == card.attack and not self.counters:
            return card.json
        current = card.json.copy()
        current["health"] = self.health
        if self.row != HERO_ROW:
            current["attackDamage"] = self.attack
        if self.counters:
            current["counters"] = dict(sorted(self.counters.items()))
        return current


class Attachment(NamedTuple):
    """An effect that is attached to a card (in play or not), a player or a row."""

    lasting: Lasting
    # Who attached it.
    owner: int
    # Counted with the units that have come into play, which gives the order of triggers and auras.
    # It is 0 if nobody may learn of it before they see its card, since that count is public.
    entered: int
    card: Card | None = None
    player: int = 0
    row: int = -1
    modifier: Modifier | None = None
    # How many more times its moment must come. At 0 it is about to end.
    times: int = 1
    # The card that it is, if it is a secret.
    secret: Card | None = None
    # The mana that the secret cost, which is as hidden as the secret is.
    paid: int = 0
    # What its triggers, or its card's, have counted so far.
    progress: tuple[tuple[str, int], ...] = ()
