"""A card's rules text, made from its record."""

from collections.abc import Iterator, Mapping

from gamebatch.documents.text import Json, plural
from gamebatch.games.gwentstone.core.effects.triggers import EVENT_TYPES, default_filter
from gamebatch.games.gwentstone.core.effects.wording import effect_text, expression_text, sentence
from gamebatch.games.gwentstone.core.ruleset import CardType, Ruleset
from gamebatch.games.gwentstone.format.kinds import AIMS

_WHO = {
    "self": "this card",
    "friendlyMinion": "a friendly minion",
    "otherFriendlyMinion": "another friendly minion",
    "enemyMinion": "an enemy minion",
    "anyMinion": "a minion",
    "ownHero": "your hero",
    "enemyHero": "the enemy hero",
    "you": "your",
    "opponent": "the opponent's",
    "either": "each",
}


def rules_text(card: CardType, ruleset: Ruleset) -> str:
    """Return what a card does, in whole sentences."""
    return " ".join(_sentences(card, ruleset))


def _sentences(card: CardType, ruleset: Ruleset) -> Iterator[str]:
    record = card.record
    if card.tank:
        yield "Tank."
    for kind, count in card.counters.items():
        shield = ", each of which prevents one hit of damage" if ruleset.counters[kind] else ""
        yield f"Starts with {plural(count, f'{kind} counter')}{shield}."
    if "text" in record:
        # A plug-in's card is code, so it brings its own words.
        yield record["text"]
        return
    if card.has_ability:
        yield f"Use on {AIMS[record['ability']['aim']].text}: {effect_text(record['ability']['effect'])}."
    if card.needs_mirror_room:
        yield "The mirror row must have room."
    yield from map(_trigger_text, record.get("triggers", []))
    if card.order_sensitive:
        yield "You pick the order of your triggers that come with this card's."


def _trigger_text(trigger: Mapping[str, Json]) -> str:
    event = trigger["on"]
    who = _WHO[trigger.get("of", default_filter(event))]
    when = EVENT_TYPES[event].text.format(who)
    if EVENT_TYPES[event].has_subject:
        when = f"the first time each turn that {when}" if trigger.get("first") else f"when {when}"
    condition = f", if {expression_text(trigger['if'])}" if "if" in trigger else ""
    return sentence(f"{when}{condition}, {effect_text(trigger['effect'])}")
