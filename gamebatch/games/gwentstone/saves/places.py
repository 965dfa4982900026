"""Where a card is, as a save or a view says it: by zone and index, and only as far as the viewer may know."""

from random import Random
from typing import Any

from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.effects.scope import pool_of
from gamebatch.games.gwentstone.engine.history import NAMELESS
from gamebatch.games.gwentstone.engine.pieces import Card
from gamebatch.games.gwentstone.engine.state import Player, State


def place_of(state: State, card: Card, viewer: int | None, is_known: bool = False) -> dict[str, Json]:
    """Return a card's place. `is_known` says that the viewer has seen which card it is."""
    if card is NAMELESS["secret"]:
        return {"isSecret": True}
    for player in state.players:
        number = player.number
        if card in player.hand:
            may_see = viewer in (None, number)
            return {"hand": number} | ({"index": player.hand.index(card)} if may_see else {})
        if card in player.deck:
            if viewer is None:
                return {"deck": number, "index": player.deck.index(card)}
            return {"deck": number} | ({"card": card.json} if is_known else {})
    if not state.ruleset.is_rich:
        # Played or discarded, and so seen by both.
        return {"card": card.json}
    for player in state.players:
        if card in player.graveyard:
            return {"graveyard": player.number, "index": player.graveyard.index(card)}
    if unit := state.unit_of(card):
        return {"inPlay": unit.entered}
    for attached in state.attached:
        if attached.secret is card:
            return {"secret": attached.entered}
    if not card.id:
        return {"pool": True} | ({"card": card.json} if viewer is None or is_known else {})
    return {"card": card.json | ({"id": card.id} if viewer is None else {})}


def card_at(state: State, place: Any) -> Card | None:
    """Return the card at a place that is given in full, or None if there is none."""
    for zone in ("hand", "deck", "graveyard"):
        if zone in place:
            cards = list(getattr(state.player(place[zone]), zone))
            return cards[place["index"]] if place.get("index", len(cards)) < len(cards) else None
    if "isSecret" in place:
        return NAMELESS["secret"]
    if "inPlay" in place:
        return next((unit.card for unit in state.units() if unit.entered == place["inPlay"]), None)
    if "secret" in place:
        return next((each.secret for each in state.attached if each.entered == place["secret"]), None)
    if "card" not in place:
        return None
    card: Card = place["card"].card
    return card.with_id("" if "pool" in place else place["card"].fields.get("id", "gone"))


def unseen_cards(state: State, player: Player, viewer: int) -> list[Card]:
    """Return a player's cards that the viewer cannot tell apart: the deck, and an opponent's other ones."""
    if player.number == viewer:
        return list(player.deck)
    cards = [*player.deck, *player.hand]
    for attached in state.attached:
        if attached.secret and attached.owner == player.number:
            cards.append(attached.secret)
    return cards


def in_listed_order(cards: list[Card]) -> list[Card]:
    """Return hidden cards in an order that tells nothing of their places."""
    return sorted(cards, key=lambda card: (card.type.name, card.stats))


def is_unknown(card: Card, viewer: int) -> bool:
    """Whether a card that is out of sight is on no list that the viewer has."""
    return card.known_to not in (0, viewer)


def guess_from_pool(state: State, rng: Random, kind: str | None = None) -> Card | None:
    """Return a card from outside the game, of this kind if one is given."""
    cards = [card for card in pool_of(state.ruleset) if kind in (None, card.type.kind)]
    tokens = [Card("", card, card.defaults) for card in state.ruleset.cards.values() if card.kind == kind]
    return rng.choice(cards or tokens) if cards or tokens else None
