"""Cards in decks and hands, and the minions and heroes they become."""

from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.core.ruleset import CardType, Stats

HERO_ROW = -1
_new = object.__new__


class Card:
    """One physical card. It never changes, so states and games share it."""

    __slots__ = ("id", "json", "mana", "stats", "type")

    def __init__(self, id: str, type: CardType, stats: Stats, json: dict[str, Json] | None = None) -> None:
        self.id = id
        self.type = type
        self.stats = stats
        self.mana = stats.mana
        self.json = json or type.output(stats)

    def with_id(self, id: str) -> "Card":
        """Return another copy of this card, with an id of its own."""
        return Card(id, self.type, self.stats, self.json)


class Unit:
    """A minion on the table, or a hero. One that has left keeps its last stats and row."""

    __slots__ = (
        "attack",
        "card",
        "counters",
        "entered",
        "frozen",
        "health",
        "owner",
        "present",
        "row",
        "spent",
        "type",
    )

    def __init__(self, card: Card, owner: int, row: int, entered: int) -> None:
        self.card = card
        self.type = card.type
        self.owner = owner
        self.row = row
        self.entered = entered
        self.attack = card.stats.attack
        self.health = card.stats.health
        self.frozen = False
        self.spent = False
        self.present = True
        # Replaced, never changed, so that copies can share it. It holds no zeros.
        self.counters: dict[str, int] = card.type.counters

    def copy(self) -> "Unit":
        """Return an independent unit. It skips `__init__`, because search bots copy many."""
        twin = _new(Unit)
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
        twin.counters = self.counters
        return twin

    def to_output(self) -> dict[str, Json]:
        """Return the unit as the output shows it. The result may be shared, and must not be changed."""
        printed = self.card.json
        stats = self.card.stats
        if self.health == stats.health and self.attack == stats.attack and not self.counters:
            return printed
        current = printed.copy()
        current["health"] = self.health
        if self.row != HERO_ROW:
            current["attackDamage"] = self.attack
        if self.counters:
            current["counters"] = dict(sorted(self.counters.items()))
        return current
