"""Card JSON onto card classes, through the ruleset's registry."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from gamebatch.documents.caching import CachedList, CachedShape
from gamebatch.documents.records import Field, Record
from gamebatch.documents.report import Report
from gamebatch.documents.shapes import ANYTHING, Integer, Name, expected, read_tag, text_or
from gamebatch.documents.text import Json, JsonPath, show
from gamebatch.games.gwentstone.cards.kinds import STAT_FIELDS, STAT_KEYS, with_stats
from gamebatch.games.gwentstone.engine.pieces import Card
from gamebatch.games.gwentstone.engine.ruleset import Ruleset

MAX_COUNT = 1000
MAX_CARDS = 10_000
# With auras and the like, every step looks at every card in a hand.
MAX_RICH_CARDS = 1000
_MAX_COPIES = 200_000
_USUAL_COPIES = 100
REPEATED = {"count": Field(Integer(1, MAX_COUNT), "How many copies of the card this stands for.")}
_KIND_NOUNS = {
    "minion": "a minion",
    "hero": "a hero",
    "rule": "a house rule",
    "environment": "an environment card",
    "spell": "a spell",
    "secret": "a secret",
}


class EditionEvidence:
    """What is gathered while a file is read: what decides its edition, and how far `count` swells it."""

    def __init__(self, declared: str | None = None) -> None:
        self.declared = declared
        self.saw_classic = False
        # How many cards `count` adds, to each list that gains very many and to all of those.
        self._copies: dict[JsonPath, int] = {}
        self._all_copies = 0

    def has_room_for(self, copies: int, path: JsonPath) -> bool:
        """A list may be read more than once."""
        if copies > _USUAL_COPIES:
            self._all_copies += copies - self._copies.get(path, 0)
            self._copies[path] = copies
        return copies <= _USUAL_COPIES or self._all_copies <= _MAX_COPIES

    def note_classic(self, name: str, path: JsonPath, report: Report) -> None:
        self.saw_classic = True
        if self.declared == "lite":
            report.error(path, f"{show(name)} exists only in the classic edition, but lite was asked for")

    @property
    def edition(self) -> str:
        return self.declared or ("classic" if self.saw_classic else "lite")

    @property
    def is_certain(self) -> bool:
        return self.declared is not None or self.saw_classic


class WrittenCard(NamedTuple):
    # It has no id yet.
    card: Card
    fields: Mapping[str, Any]


class CardShape(CachedShape[WrittenCard]):
    """A card of one of `kinds`: its name, or an object with its name and whatever differs."""

    def __init__(
        self,
        ruleset: Ruleset,
        evidence: EditionEvidence,
        kinds: tuple[str, ...],
        place: str,
        extras: Mapping[str, Field] = REPEATED,
    ) -> None:
        super().__init__()
        self.cards = ruleset.cards
        self.evidence = evidence
        self.place = place
        self.most_in_a_list = MAX_RICH_CARDS if ruleset.is_rich else MAX_CARDS
        self.names = Name("card", ruleset.cards)
        self.records = {kind: self._record(kind, extras) for kind in kinds}

    def _record(self, kind: str, extras: Mapping[str, Field]) -> Record:
        stats = {key: STAT_FIELDS[key] for key in STAT_KEYS[kind]}
        name = Field(ANYTHING, "The card's name, which decides what it does.", required=True)
        misplaced = {"health": 'in the setup, as "heroHealth"'} if kind == "hero" else {}
        return Record({"name": name, **stats, **extras}, ("health", "attackDamage"), misplaced=misplaced)

    def build(self, value: Json, path: JsonPath, report: Report) -> WrittenCard | None:
        if type(value) is str:
            name, name_path = self.names.read(value, path, report), path
        elif type(value) is dict:
            name, name_path = read_tag("name", self.names, value, path, report), (*path, "name")
        else:
            expected('a card: its name, or an object with "name"', value, path, report)
            return None
        if name is None:
            return None
        card_type = self.cards[name]
        if card_type.kind not in self.records:
            report.error(
                name_path, f"{show(name)} is {_KIND_NOUNS[card_type.kind]}, and cannot be {self.place}"
            )
            return None
        if card_type.kind == "environment":
            self.evidence.note_classic(name, name_path, report)
        fields = {} if type(value) is str else self.records[card_type.kind].read(value, path, report) or {}
        return WrittenCard(Card("", card_type, with_stats(card_type.defaults, fields)), fields)

    def schema(self) -> dict[str, Json]:
        names = {
            kind: [name for name, card in self.cards.items() if card.kind == kind] for kind in self.records
        }
        any_name = {"enum": [name for kind in names.values() for name in kind]}
        in_full = {
            "type": "object",
            "required": ["name"],
            "properties": {"name": any_name},
            "allOf": [
                {"if": {"properties": {"name": {"enum": names[kind]}}}, "then": record.schema()}
                for kind, record in self.records.items()
            ],
        }
        return text_or(any_name, in_full)


class CardList(CachedList[WrittenCard]):
    """Cards, with each `count` spelt out."""

    item: CardShape

    def read(self, value: Json, path: JsonPath, report: Report) -> list[WrittenCard] | None:
        written = super().read(value, path, report)
        if written is None or not all(written):
            return None
        counts = [card.fields.get("count", 1) for card in written]
        most = self.item.most_in_a_list if self.most is None else self.most
        if sum(counts) > most:
            report.error(path, f"there is room for {most:,} cards here, not {sum(counts):,}")
        elif not self.item.evidence.has_room_for(sum(counts) - len(counts), path):
            report.error(path, f'"count" adds over {_MAX_COPIES:,} cards to the long lists of this file')
        else:
            return [card for card, count in zip(written, counts, strict=True) for _ in range(count)]
        return None


def numbered(cards: list[WrittenCard], prefix: str) -> list[Card]:
    return [written.card.with_id(f"{prefix}{index}") for index, written in enumerate(cards)]
