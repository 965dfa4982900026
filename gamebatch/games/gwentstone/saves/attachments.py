"""Attached effects to and from JSON. Each is named by its card and the place in it where it is written."""

from collections.abc import Mapping
from random import Random
from typing import Any

from gamebatch.documents.document import Document
from gamebatch.documents.text import Json, show
from gamebatch.games.gwentstone.engine.modifiers import apply_grants
from gamebatch.games.gwentstone.engine.pieces import Attachment, Card
from gamebatch.games.gwentstone.engine.programs import TALLY, Lasting, Modifier
from gamebatch.games.gwentstone.engine.state import State
from gamebatch.games.gwentstone.saves.places import card_at, place_of, unseen_cards
from gamebatch.games.gwentstone.scenarios.rich_setup import WRITTEN_BUFFS

Fields = Mapping[str, Any]
_AMOUNTS = ("attack", "health", "cost")


def attachment_json(state: State, attached: Attachment, viewer: int | None) -> dict[str, Json]:
    """Return an attached effect, without what the viewer may not know."""
    known: dict[str, Json] = {"owner": attached.owner, "entered": attached.entered}
    progress = {"progress": dict(attached.progress)} if attached.progress else {}
    if attached.secret:
        known |= {"on": {"player": attached.player}, "isSecret": True}
        if viewer not in (None, attached.owner):
            return known
        return known | {"secret": card_json(attached.secret, viewer), "paid": attached.paid} | progress
    known |= progress
    lasting, modifier = attached.lasting, attached.modifier
    known |= {"card": lasting.card, "effect": lasting.slot, "on": _host(state, attached, viewer)}
    if lasting.until:
        known |= {"until": lasting.written["until"], "times": attached.times}
    if modifier:
        amounts = {key: getattr(modifier, key) for key in _AMOUNTS}
        if "unseen" in known["on"]:
            # An amount that was worked out from a hidden card would tell of that card.
            amounts = {key: amounts[key] for key in _AMOUNTS if type(lasting.written.get(key)) is int}
        changes = amounts | {"gains": sorted(modifier.gains), "loses": sorted(modifier.loses)}
        known["modifier"] = {key: value for key, value in changes.items() if value}
    return known


def card_json(card: Card, viewer: int | None) -> dict[str, Json]:
    """Return a card. Only a save has its id, and who knows of it if that is one player."""
    if viewer is not None:
        return card.json
    return card.json | {"id": card.id} | ({"knownTo": card.known_to} if card.known_to else {})


def _host(state: State, attached: Attachment, viewer: int | None) -> dict[str, Json]:
    if attached.card is None:
        return {"player": attached.player} if attached.player else {"row": attached.row}
    for player in state.players:
        if viewer is not None and attached.card in unseen_cards(state, player, viewer):
            return {"unseen": player.number}
    return place_of(state, attached.card, viewer)


def restore_secrets(
    state: State, listed: list[Fields], cards: Mapping[int, Card], document: Document
) -> None:
    """Put the secrets into play. `cards` has the card of each, by its `entered`."""
    for index, fields in enumerate(listed):
        if fields.get("isSecret"):
            card, owner = cards.get(fields["entered"]), fields["owner"]
            if card is None or card.type.kind != "secret":
                raise document.error(("attached", index), "a secret needs a card of that kind")
            secret = Attachment(card.type.lastings[0], owner, fields["entered"], player=owner, secret=card)
            state.attached += (secret._replace(paid=fields.get("paid", 0), progress=_progress(fields)),)


def restore_others(
    state: State, listed: list[Fields], document: Document, guess: tuple[int, Random] | None
) -> None:
    """Add the attached effects that are not secrets. `guess` is the viewer, and what picks hidden cards."""
    secrets, ordered = iter(state.attached), []
    for index, fields in enumerate(listed):
        if fields.get("isSecret"):
            ordered.append(next(secrets))
            continue
        lasting = _lasting(state, fields)
        if lasting is None:
            cause = f"the card {show(fields.get('card'))} attaches no effect at {show(fields.get('effect'))}"
            raise document.error(
                ("attached", index), f"{cause}; open this with the cards that it was saved with"
            )
        on = fields["on"]
        card = card_at(state, on)
        if "unseen" in on and guess:
            card = _guess_host(state, lasting, on["unseen"], *guess)
        if card is None and list(on) not in (["player"], ["row"]):
            raise document.error(("attached", index, "on"), "there is nothing at this place")
        modifier = None
        if (given := fields.get("modifier")) is not None:
            keywords = (frozenset(given.get(key, ())) for key in ("gains", "loses"))
            modifier = Modifier(
                given.get("attack", 0), given.get("health", 0), given.get("cost", 0), *keywords
            )
        attached = Attachment(lasting, fields["owner"], fields["entered"], card, modifier=modifier)
        place = {"player": on.get("player", 0), "row": on.get("row", -1)}
        ordered.append(attached._replace(times=fields.get("times", 1), progress=_progress(fields), **place))
        state.attached += (ordered[-1],)
    state.attached = tuple(ordered)
    if state.ruleset.has_grants:
        apply_grants(state)


def _progress(fields: Fields) -> tuple[tuple[str, int], ...]:
    return tuple(sorted(fields.get("progress", {}).items()))


def _lasting(state: State, fields: Fields) -> Lasting | None:
    if fields.get("card") == "":
        return (WRITTEN_BUFFS | {TALLY.slot: TALLY}).get(fields.get("effect", ""))
    card = state.ruleset.cards.get(fields.get("card", ""))
    return next((each for each in card.lastings if each.slot == fields.get("effect")), None) if card else None


def _guess_host(state: State, lasting: Lasting, holder: int, viewer: int, rng: Random) -> Card | None:
    """Pick a hidden card, if possible one that does not have this effect yet."""
    cards = unseen_cards(state, state.player(holder), viewer)
    taken = [attached.card for attached in state.attached if attached.lasting is lasting]
    return rng.choice([card for card in cards if card not in taken] or cards) if cards else None
