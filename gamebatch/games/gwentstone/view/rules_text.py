"""A card's rules text, made from its record."""

from collections.abc import Iterator

from gamebatch.documents.text import Json, plural
from gamebatch.games.gwentstone.cards.pack_finding import shipped_pack
from gamebatch.games.gwentstone.effects.compiler import WORDS
from gamebatch.games.gwentstone.engine.pieces import CardType
from gamebatch.games.gwentstone.engine.ruleset import Ruleset
from gamebatch.games.gwentstone.wording.choices import aimed_text
from gamebatch.games.gwentstone.wording.effects import Wording, sentence
from gamebatch.games.gwentstone.wording.lasting import cost_text, own_text

_KEYWORDS = {
    "doubleAttack": "Attacks twice a turn",
    "untargetable": "Your opponent cannot aim at this",
    "cannotAttack": "Cannot attack",
}
_HEADINGS = {"secret": "Secret:", "rule": "For each player:"}


def rules_text(card: CardType, ruleset: Ruleset) -> str:
    """Return what a card does, in whole sentences."""
    return " ".join(_sentences(card, ruleset))


def _sentences(card: CardType, ruleset: Ruleset) -> Iterator[str]:
    record = card.record
    if card.tank:
        yield "Tank."
    yield from (f"{_KEYWORDS[keyword]}." for keyword in _KEYWORDS if keyword in card.keywords)
    for kind, count in card.counters.items():
        which = "which" if count == 1 else "each of which"
        shield = f", {which} prevents one hit of damage" if ruleset.counters[kind] else ""
        yield f"Starts with {plural(count, f'{kind} counter')}{shield}."
    if card.kind in _HEADINGS:
        yield _HEADINGS[card.kind]
    if "text" in record:
        yield record["text"]
        return
    words = Wording(WORDS)
    if "costChange" in record:
        yield f"Costs {cost_text(words.but(written=record), 'costChange')}."
    standing = own_text(words, record, "secret" if card.kind == "secret" else "card")
    if card.order_sensitive:
        standing.append("If your other triggers come at the same time, you choose their order.")
    if not card.has_ability:
        yield from standing
        return
    is_used = card.kind in ("minion", "hero")
    text = sentence(
        aimed_text(
            words.but(is_being_played=not is_used, is_own_turn=True), card.aim, record["ability"]["effect"]
        )
    )
    # An ability comes last, so that no trigger reads as a part of it.
    yield from [*standing, f"Ability: {text}"] if is_used else [text, *standing]
    if card.needs_mirror_room:
        yield "Use this only if your matching row has room."


def card_list(ruleset: Ruleset) -> list[dict[str, Json]]:
    sources = (shipped_pack("core"), shipped_pack(ruleset.edition), *ruleset.packs, *ruleset.plugins)
    origins = {card.name: source.name for source in sources for card in source.cards}
    origins |= {card.name: pack.name for pack in ruleset.packs for card in pack.cards if card.replaces}
    return [_listed(card, origins[card.name], ruleset) for card in ruleset.playable_cards()]


def _listed(card: CardType, pack: str, ruleset: Ruleset) -> dict[str, Json]:
    placing = {"row": card.record["row"], "tank": card.tank} if card.is_minion else {}
    identity = {"name": card.name, "pack": pack, "kind": card.record["kind"]}
    return identity | card.output(card.defaults) | placing | {"text": rules_text(card, ruleset)}
