"""The shapes of a saved state and of a view."""

from functools import lru_cache
from typing import Any

from gamebatch.documents.caching import CachedList, CachedShape
from gamebatch.documents.document import Document
from gamebatch.documents.records import Field, Record
from gamebatch.documents.report import Report
from gamebatch.documents.shapes import (
    ANYTHING,
    BOOLEAN,
    COUNT,
    PLAYER,
    TEXT,
    Integer,
    ListOf,
    MapOf,
    Name,
    Shape,
    Version,
)
from gamebatch.documents.text import Json, JsonPath
from gamebatch.games.gwentstone.actions.base import EDITIONS
from gamebatch.games.gwentstone.cards.kinds import HELD_KINDS, STAT_FIELDS, with_stats
from gamebatch.games.gwentstone.engine.history import SPANS
from gamebatch.games.gwentstone.engine.pieces import Card
from gamebatch.games.gwentstone.engine.rules import KEYWORDS, ROWS
from gamebatch.games.gwentstone.engine.ruleset import Ruleset
from gamebatch.games.gwentstone.engine.shuffle import GENERATOR_MASK
from gamebatch.games.gwentstone.scenarios.card_shapes import CardShape, EditionEvidence, WrittenCard

# Each format has its own version. Raising one needs a step in gamebatch/migrations/saved_states.py.
SAVE_VERSION = 2
# Bots check this one. It rises only if a key that docs/api.md describes goes, or changes its meaning.
VIEW_VERSION = 1
# The paused effects under "resolving", in a save or a view. Raising it raises SAVE_VERSION too.
RESOLVING_VERSION = 2


# Each of these is made when a view is sampled, so a damaged count must not fill the memory.
_MOST_UNKNOWN = 1_000_000
_LARGE = Integer(0, 2**62)
_SIGNED = Integer(-(2**62), 2**62)
_KEYWORDS = ListOf(Name("keyword", KEYWORDS))
_ROW = Integer(-1, ROWS - 1)


def read_version(document: Document, newest: int) -> int:
    """The `formatVersion` of an object. One above `newest` is refused."""
    value = document.value
    if type(value) is dict:
        value = {key: item for key, item in value.items() if key == "formatVersion"}
    report = Report(document)
    fields = Record({"formatVersion": Field(Version(newest), required=True)}).read_or_raise(value, (), report)
    version: int = fields["formatVersion"]
    return version


def closed_record(required: dict[str, Shape[Any]], optional: dict[str, Shape[Any]] | None = None) -> Record:
    fields = {key: Field(shape, required=True) for key, shape in required.items()}
    return Record(fields | {key: Field(shape) for key, shape in (optional or {}).items()}, closed=True)


RULESET: dict[str, Shape[Any]] = {
    "edition": Name("edition", EDITIONS),
    "packs": ListOf(closed_record({"name": TEXT}, {"pack": ANYTHING})),
    "plugins": ListOf(TEXT),
}


_PLACE: dict[str, Shape[Any]] = {
    "hand": PLAYER,
    "deck": PLAYER,
    "graveyard": PLAYER,
    "index": COUNT,
    "inPlay": _LARGE,
    "secret": _LARGE,
    "pool": BOOLEAN,
    "isSecret": BOOLEAN,
}


class _UnitShape(CachedShape[WrittenCard]):
    """It reads as a card with the unit's present stats, and its other fields."""

    def __init__(self, ruleset: Ruleset, kind: str, **extra: Shape[Any]) -> None:
        super().__init__()
        self.cards = ruleset.cards
        required = {key: STAT_FIELDS[key].shape for key in ("mana", "description", "colors")}
        required["name"] = Name(kind, (name for name, card in self.cards.items() if card.kind == kind))
        required |= {
            "health": _SIGNED,
            "frozen": BOOLEAN,
            "spent": BOOLEAN,
            "entered": _LARGE,
        }
        required |= {"counters": MapOf(Name("counter", ruleset.counters), Integer(1, 2**62)), **extra}
        stats = closed_record({"attackDamage": _LARGE, "health": _SIGNED})
        optional: dict[str, Shape[Any]] = {"id": TEXT, "tank": BOOLEAN}
        if ruleset.is_rich:
            optional |= {"printed": stats, "base": stats, "keywords": _KEYWORDS, "silenced": BOOLEAN}
            optional |= {"attacks": _LARGE, "attacksThisTurn": _LARGE, "used": ListOf(TEXT)}
            optional |= {"cost": _LARGE, "knownTo": PLAYER, "now": closed_record({}, _PLACE)}
        self.record = closed_record(required, optional)

    def build(self, value: Json, path: JsonPath, report: Report) -> WrittenCard | None:
        problems = report.count
        fields = self.record.read(value, path, report)
        if fields is None or report.count > problems:
            return None
        card_type = self.cards[fields["name"]]
        stats = with_stats(card_type.defaults, fields | fields.get("printed", {}))
        return WrittenCard(Card(fields.get("id", ""), card_type, stats), fields)


@lru_cache(maxsize=16)
def state_shape(ruleset: Ruleset, is_view: bool) -> Record:
    extra = {"id": Field(TEXT), "cost": Field(_LARGE), "knownTo": Field(PLAYER)}
    card = CardShape(ruleset, EditionEvidence(), HELD_KINDS, "held", extra)
    cards = CachedList(card)
    minion = _UnitShape(ruleset, "minion", attackDamage=_LARGE)
    hand = CachedList(card, most=ruleset.settings.hand_limit)
    mana = _LARGE if ruleset.settings.max_mana is None else Integer(0, ruleset.settings.max_mana)
    side: dict[str, Shape[Any]] = {"hero": _UnitShape(ruleset, "hero"), "mana": mana}
    occurrence: dict[str, Shape[Any]] = {
        "event": TEXT,
        "player": Integer(0, 2),
        "unit": Integer(-1, 2**62),
        "isHero": BOOLEAN,
    }
    required: dict[str, Shape[Any]] = RULESET | {
        "formatVersion": Version(VIEW_VERSION if is_view else SAVE_VERSION),
        "round": Integer(1, 2**62),
        "turn": PLAYER,
        "startingPlayer": PLAYER,
        "isOver": BOOLEAN,
        "entered": _LARGE,
        "thisTurn": ListOf(closed_record(occurrence, {"about": TEXT})),
        "table": ListOf(ListOf(minion, most=ruleset.settings.row_size), ROWS, ROWS),
    }
    optional: dict[str, Shape[Any]] = {"winner": PLAYER, "resolving": _resolving_shape(ruleset, card)}
    if is_view:
        side |= {"handCount": COUNT, "deckCount": COUNT, "unseen": cards}
        required |= {"player": PLAYER, "hand": hand}
        optional |= {"currentPlayer": PLAYER, "choice": ANYTHING}
    else:
        side |= {"hand": hand, "deck": cards}
        required |= {"earlierWins": ListOf(COUNT, 2, 2), "generator": Integer(0, GENERATOR_MASK)}
    if ruleset.ledgers:
        optional |= {"history": ListOf(_past_shape(ruleset)), "dead": ListOf(ListOf(COUNT), 2, 2)}
    rich_side: dict[str, Shape[Any]] = {}
    if ruleset.is_rich:
        optional["attached"] = ListOf(_attachment_shape(card))
        rich_side = (
            {"graveyard": cards, "unknownCount": Integer(0, _MOST_UNKNOWN)}
            if is_view
            else {"graveyard": cards}
        )
    required["players"] = ListOf(closed_record(side, rich_side), 2, 2)
    return closed_record(required, optional)


def _past_shape(ruleset: Ruleset) -> Record:
    stats = {key: field.shape for key, field in STAT_FIELDS.items()}
    card = closed_record({"name": Name("card", ruleset.cards)}, stats)
    entry: dict[str, Shape[Any]] = {"event": TEXT, "player": Integer(0, 2), "span": Name("span", SPANS)}
    return closed_record(
        entry | {"amount": _LARGE, "times": Integer(1, _MOST_UNKNOWN)}, {"card": card, "isSecret": BOOLEAN}
    )


def _attachment_shape(card: Shape[Any]) -> Record:
    host = _PLACE | {"card": card, "player": PLAYER, "row": Integer(0, ROWS - 1), "unseen": PLAYER}
    modifier: dict[str, Shape[Any]] = {"attack": _SIGNED, "health": _SIGNED, "cost": _SIGNED}
    return closed_record(
        {"owner": PLAYER, "entered": _LARGE, "on": closed_record({}, host)},
        {
            "card": TEXT,
            "effect": TEXT,
            "until": TEXT,
            "times": _LARGE,
            "modifier": closed_record({}, modifier | {"gains": _KEYWORDS, "loses": _KEYWORDS}),
            "isSecret": BOOLEAN,
            "secret": card,
            "paid": _LARGE,
            "progress": MapOf(TEXT, Integer(1, 2**62)),
        },
    )


def _resolving_shape(ruleset: Ruleset, card: Shape[Any]) -> Record:
    hero = Name("hero", (name for name, card in ruleset.cards.items() if card.kind == "hero"))
    answer = Name("answer", ("yes", "no"))
    item = closed_record(
        {}, _PLACE | {"unit": _LARGE, "seen": COUNT, "card": card, "hero": hero, "answer": answer}
    )
    frame = closed_record(
        {
            "card": TEXT,
            "effect": TEXT,
            "waiting": BOOLEAN,
            "loops": ListOf(ListOf(item)),
            "owner": PLAYER,
            "row": _ROW,
            "amount": _LARGE,
            "names": ListOf(closed_record({"name": TEXT, "items": ListOf(item)})),
        },
        {"hash": TEXT, "at": TEXT, "self": item, "attachment": _LARGE, "startsBatch": BOOLEAN},
    )
    departed = ListOf(_UnitShape(ruleset, "minion", attackDamage=_LARGE, row=Integer(0, ROWS - 1)))
    required: dict[str, Shape[Any]] = {
        "formatVersion": Version(RESOLVING_VERSION),
        "player": PLAYER,
        "stack": ListOf(frame, least=1),
        "departed": departed,
        "steps": COUNT,
    }
    return closed_record(required, {"options": ListOf(item, least=1)})
