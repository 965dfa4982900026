"""What an effect may refer to at one place in a card."""

from collections.abc import Collection
from copy import copy
from enum import Enum

from gamebatch.documents.report import Report
from gamebatch.documents.text import JsonPath
from gamebatch.games.gwentstone.core.pieces import Card, Unit
from gamebatch.games.gwentstone.core.ruleset import CardType


class Kind(Enum):
    """What a selection holds."""

    UNITS = "minions or heroes in play"
    CARDS = "cards in your hand"
    ENEMY_CARDS = "cards in the opponent's hand"
    HEROES = "registered heroes"

    @property
    def type(self) -> type:
        return Unit if self is Kind.UNITS else CardType if self is Kind.HEROES else Card


class Scope:
    def __init__(
        self,
        report: Report,
        counters: Collection[str],
        named_cards: list[tuple[str, str, JsonPath]],
        *units: str,
    ) -> None:
        self.report = report
        self.counters = counters
        # The kind, name and place of each card that is named. They are looked up once all packs are known.
        self.named_cards = named_cards
        # The names bound here, such as `self` and `target`.
        self.names = dict.fromkeys(units, Kind.UNITS)
        # Every name bound anywhere in the effect.
        self.bound: dict[str, type] = dict.fromkeys(units, Unit)
        self.has_row = False
        self.has_amount = False

    def with_name(self, name: str, kind: Kind) -> "Scope":
        inner = copy(self)
        inner.names = {**self.names, name: kind}
        return inner
