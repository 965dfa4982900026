"""What an effect may refer to at one place in a card."""

from dataclasses import dataclass, replace
from enum import Enum

from gamebatch.documents.report import Report


class Kind(Enum):
    """What a selection holds."""

    UNITS = "minions or heroes in play"
    CARDS = "cards in a hand"
    HEROES = "registered heroes"


@dataclass(eq=False, repr=False)
class Scope:
    report: Report
    # The names bound here, such as `self` and `target`.
    names: dict[str, Kind]
    has_row: bool = False

    def with_name(self, name: str, kind: Kind) -> "Scope":
        return replace(self, names={**self.names, name: kind})
