"""Card JSON onto card classes, through the ruleset's registry."""

from typing import Any

from gamebatch.cards.kinds import CARD_CLASSES, STAT_FIELDS, with_stats
from gamebatch.documents.report import Report
from gamebatch.documents.shapes import ANYTHING, Field, Name, Record, read_tag
from gamebatch.documents.text import Json, JsonPath, show
from gamebatch.engine.pieces import Card
from gamebatch.engine.ruleset import Ruleset
from gamebatch.scenario.edition import EditionEvidence
from gamebatch.scenario.remembering import Remembering

_KIND_NOUNS = {"minion": "a minion", "hero": "a hero", "environment": "an environment card"}


class CardShape(Remembering):
    """A card of one of `kinds`. It reads as a Card with no id yet."""

    def __init__(
        self, ruleset: Ruleset, evidence: EditionEvidence, kinds: tuple[str, ...], place: str
    ) -> None:
        super().__init__()
        self.cards = ruleset.cards
        self.evidence = evidence
        self.place = place
        self.names = Name("card", ruleset.cards)
        self.records = {kind: self._record(kind) for kind in kinds}

    def _record(self, kind: str) -> Record:
        stats = {key: STAT_FIELDS[key] for key in CARD_CLASSES[kind].stat_keys}
        name = Field(ANYTHING, "The card's name, which decides what it does.", required=True)
        return Record({"name": name, **stats}, ignored=("health", "attackDamage"))

    def build(self, value: Json, path: JsonPath, report: Report) -> Any:
        name = read_tag("name", self.names, value, path, report)
        if name is None:
            return None
        card_type = self.cards[name]
        if card_type.kind not in self.records:
            cause = f"{show(name)} is {_KIND_NOUNS[card_type.kind]}, and cannot be {self.place}"
            report.error((*path, "name"), cause)
            return None
        if card_type.kind == "environment":
            self.evidence.note_classic(name, (*path, "name"), report)
        fields = self.records[card_type.kind].read(value, path, report)
        return Card("", card_type, with_stats(card_type.defaults, fields))

    def schema(self) -> dict[str, Json]:
        names = {
            kind: [name for name, card in self.cards.items() if card.kind == kind] for kind in self.records
        }
        return {
            "type": "object",
            "required": ["name"],
            "properties": {"name": {"enum": [name for kind in names.values() for name in kind]}},
            "allOf": [
                {"if": {"properties": {"name": {"enum": names[kind]}}}, "then": record.schema()}
                for kind, record in self.records.items()
            ],
        }
