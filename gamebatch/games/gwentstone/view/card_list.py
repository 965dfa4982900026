"""The cards of a ruleset as JSON, for `gamebatch cards` and the API."""

from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.cards.pack_finding import shipped_pack
from gamebatch.games.gwentstone.engine.pieces import CardType
from gamebatch.games.gwentstone.engine.ruleset import Ruleset
from gamebatch.games.gwentstone.view.rules_text import rules_text


def card_list(ruleset: Ruleset) -> list[dict[str, Json]]:
    sources = (shipped_pack("core"), shipped_pack(ruleset.edition), *ruleset.packs, *ruleset.plugins)
    origins = {card.name: source.name for source in sources for card in source.cards}
    origins |= {card.name: pack.name for pack in ruleset.packs for card in pack.cards if card.replaces}
    return [_listed(card, origins[card.name], ruleset) for card in ruleset.playable_cards()]


def _listed(card: CardType, pack: str, ruleset: Ruleset) -> dict[str, Json]:
    placing = {"row": card.record["row"], "tank": card.tank} if card.is_minion else {}
    identity = {"name": card.name, "pack": pack, "kind": card.record["kind"]}
    return identity | card.output(card.defaults) | placing | {"text": rules_text(card, ruleset)}
