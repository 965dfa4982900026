"""Cards in decks and hands, and the minions and heroes they become."""

from typing import Final

from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.engine.ruleset import CardType
from gamebatch.games.gwentstone.engine.values import Marks, Stats
from gamebatch.system.compiled import mypyc_attr

HERO_ROW: Final = -1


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
