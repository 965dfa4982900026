"""One class for each kind of card: its record in a pack, and its form in the output."""

from collections.abc import Mapping
from typing import ClassVar

from gamebatch.documents.records import Field, Record
from gamebatch.documents.shapes import (
    BOOLEAN,
    COUNT,
    TEXT,
    WORD,
    Deferred,
    Integer,
    ListOf,
    MapOf,
    Name,
)
from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.effects.compiler import EFFECT
from gamebatch.games.gwentstone.effects.triggers import TRIGGER
from gamebatch.games.gwentstone.engine.pieces import CardType, Stats
from gamebatch.games.gwentstone.engine.rules import KEYWORDS, MAX_EFFECTS
from gamebatch.games.gwentstone.engine.ruleset import STANDARD
from gamebatch.kit import registry

# What a scenario may set on a card, and a pack gives the defaults of.
STAT_FIELDS = {
    "mana": Field(COUNT, "What it costs to play the card, or to use the hero's ability."),
    "attackDamage": Field(COUNT, "The minion's attack."),
    "health": Field(Integer(1), "The minion's health."),
    "description": Field(TEXT, "Flavour text, which passes through to the output."),
    "colors": Field(ListOf(TEXT), "Colour names, which pass through to the output."),
}


_COMMON_STATS = ("mana", "description", "colors")
STAT_KEYS = {
    "minion": tuple(STAT_FIELDS),
    "hero": _COMMON_STATS,
    "environment": _COMMON_STATS,
    "spell": _COMMON_STATS,
    "secret": _COMMON_STATS,
    "rule": ("description", "colors"),
}
# The kinds of card that a deck or a hand can hold.
HELD_KINDS = ("minion", "environment", "spell", "secret")
_STANDING = {
    "triggers": Field(ListOf(TRIGGER, most=MAX_EFFECTS), "What it does when something happens."),
    "auras": Field(ListOf(Deferred("aura"), most=MAX_EFFECTS), "What it changes all the while."),
}
_IN_PLAY = {
    **_STANDING,
    "counters": Field(MapOf(WORD, COUNT), "The counters it comes into play with."),
    "orderSensitive": Field(BOOLEAN, "Its owner picks the order of triggers that come with its own."),
}


# What a player can point an ability at.
AIMS = ("enemyMinion", "friendlyMinion", "enemyRow", "friendlyRow", "anyMinion", "anyRow", "nothing")


def _ability(*aims: str) -> Field:
    fields = {
        "aim": Field(
            Name("aim", aims), "What the player points the ability at.", required="nothing" not in aims
        ),
        "effect": Field(EFFECT, required=True),
    }
    return Field(Record(fields, closed=True), "What the card does when it is used.", required=True)


class PackCard(CardType):
    """A card that is made from a record in a pack."""

    # What its record says under "kind".
    record_kind: ClassVar[str]
    # The keys of its record, beside the name, the kind and the stats.
    record_fields: ClassVar[dict[str, Field]]

    def __init__(self, record: Mapping[str, Json]) -> None:
        defaults = Stats(0, 0, STANDARD.hero_health if self.kind == "hero" else 0, "", ())
        super().__init__(record["name"], with_stats(defaults, record), record)

    @classmethod
    def from_record(cls, record: Mapping[str, Json], defaults: Stats) -> CardType:
        card = cls(record)
        card.defaults = defaults
        return card

    def output(self, stats: Stats) -> dict[str, Json]:
        return {
            "mana": stats.mana,
            "description": stats.description,
            "colors": stats.colors,
            "name": self.name,
        }


def with_stats(defaults: Stats, fields: Mapping[str, Json]) -> Stats:
    """Return the default stats, with those that `fields` gives in their place."""
    return Stats(
        fields.get("mana", defaults.mana),
        fields.get("attackDamage", defaults.attack),
        fields.get("health", defaults.health),
        fields.get("description", defaults.description),
        tuple(fields.get("colors", defaults.colors)),
    )


class Minion(PackCard):
    record_kind = "minion"
    kind = "minion"
    record_fields: ClassVar[dict[str, Field]] = {
        "row": Field(Name("row", ("front", "back")), "The row it is placed in.", required=True),
        "tank": Field(BOOLEAN, "Enemies must aim at tanks first."),
        "keywords": Field(ListOf(Name("keyword", KEYWORDS)), "The keywords that it has."),
        **_IN_PLAY,
    }

    def output(self, stats: Stats) -> dict[str, Json]:
        return {"mana": stats.mana, "attackDamage": stats.attack, "health": stats.health} | super().output(
            stats
        )


class SpecialMinion(Minion):
    record_kind = "specialMinion"
    record_fields: ClassVar[dict[str, Field]] = Minion.record_fields | {
        "ability": _ability("enemyMinion", "friendlyMinion")
    }


class Hero(PackCard):
    record_kind = "hero"
    kind = "hero"
    record_fields: ClassVar[dict[str, Field]] = {"ability": _ability("enemyRow", "friendlyRow"), **_IN_PLAY}

    def output(self, stats: Stats) -> dict[str, Json]:
        return super().output(stats) | {"health": stats.health}


class Environment(PackCard):
    record_kind = "environment"
    kind = "environment"
    record_fields: ClassVar[dict[str, Field]] = {
        "ability": _ability("enemyRow"),
        "needsMirrorRoom": Field(BOOLEAN, "Refuse the card while the mirror row is full (rule 5.6.4)."),
        **_STANDING,
    }


class Spell(PackCard):
    record_kind = "spell"
    kind = "spell"
    record_fields: ClassVar[dict[str, Field]] = {"ability": _ability(*AIMS), **_STANDING}


class Secret(PackCard):
    record_kind = "secret"
    kind = "secret"
    record_fields: ClassVar[dict[str, Field]] = {
        "triggers": Field(
            ListOf(TRIGGER, 1, MAX_EFFECTS),
            "The first to fire reveals it, and ends it.",
            required=True,
        ),
        "auras": _STANDING["auras"],
    }


class Rule(PackCard):
    """It is no card of a deck: each player has its triggers and auras throughout the game."""

    record_kind = "rule"
    kind = "rule"
    record_fields: ClassVar[dict[str, Field]] = _STANDING


CARD_CLASSES = registry(PackCard, "record_kind", globals())
