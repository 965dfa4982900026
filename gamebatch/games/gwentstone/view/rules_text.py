"""A card's rules text, made from its record."""

from collections.abc import Iterator

from gamebatch.documents.text import Json, plural
from gamebatch.games.gwentstone.cards.kinds import AIMS
from gamebatch.games.gwentstone.cards.pack_finding import shipped_pack
from gamebatch.games.gwentstone.effects.compiler import effect_text
from gamebatch.games.gwentstone.effects.lasting import cost_text, lasting_text
from gamebatch.games.gwentstone.effects.wording import Wording, sentence
from gamebatch.games.gwentstone.engine.pieces import CardType
from gamebatch.games.gwentstone.engine.ruleset import Ruleset

_KEYWORDS = {
    "doubleAttack": "Attacks twice a turn",
    "untargetable": "The opponent cannot aim at it",
    "cannotAttack": "Cannot attack",
}


def rules_text(card: CardType, ruleset: Ruleset) -> str:
    """Return what a card does, in whole sentences."""
    return " ".join(_sentences(card, ruleset))


def _sentences(card: CardType, ruleset: Ruleset) -> Iterator[str]:
    record = card.record
    if card.tank:
        yield "Tank."
    if card.kind == "secret":
        yield "Secret."
    yield from (f"{_KEYWORDS[keyword]}." for keyword in _KEYWORDS if keyword in card.keywords)
    for kind, count in card.counters.items():
        shield = ", each of which prevents one hit of damage" if ruleset.counters[kind] else ""
        yield f"Starts with {plural(count, f'{kind} counter')}{shield}."
    if "text" in record:
        yield record["text"]
        return
    if "costChange" in record:
        yield sentence(cost_text(Wording(dict(record)), "costChange"))
    if card.has_ability:
        aim, effect = (
            AIMS[record["ability"].get("aim", "nothing")].text,
            effect_text(record["ability"]["effect"]),
        )
        yield sentence(f"use on {aim}: {effect}" if aim else effect)
    if card.needs_mirror_room:
        yield "The mirror row must have room."
    if text := lasting_text(record):
        yield text
    if card.order_sensitive:
        yield "You pick the order of your triggers that come with this card's."


def card_list(ruleset: Ruleset) -> list[dict[str, Json]]:
    sources = (shipped_pack("core"), shipped_pack(ruleset.edition), *ruleset.packs, *ruleset.plugins)
    origins = {card.name: source.name for source in sources for card in source.cards}
    origins |= {card.name: pack.name for pack in ruleset.packs for card in pack.cards if card.replaces}
    return [_listed(card, origins[card.name], ruleset) for card in ruleset.playable_cards()]


def _listed(card: CardType, pack: str, ruleset: Ruleset) -> dict[str, Json]:
    placing = {"row": card.record["row"], "tank": card.tank} if card.is_minion else {}
    identity = {"name": card.name, "pack": pack, "kind": card.record["kind"]}
    return identity | card.output(card.defaults) | placing | {"text": rules_text(card, ruleset)}
