"""Telling listeners and triggers what happened, and under which rule."""

from collections.abc import Callable
from typing import Any

from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.engine.pieces import Attachment, Card, Unit
from gamebatch.games.gwentstone.engine.programs import Occurrence
from gamebatch.games.gwentstone.engine.reactions import frame_for, occurrence_of, reactions_to
from gamebatch.games.gwentstone.engine.state import Frame, Player, State

# What an occurrence holds when it concerns no player, or no unit. Saved games hold these values.
_NO_PLAYER = 0
_NO_UNIT = -1


def announce(state: State, event: str, rule: str, player: int | None, **details: Json) -> None:
    """Tell the listener, if any, of an event about a player or the whole game."""
    if state.events is not None:
        state.events.append({"event": event, "rule": rule, "player": player, **details})


def announce_card(state: State, event: str, rule: str, player: int, card: Card, **details: Json) -> None:
    """Tell the listener of an event about a card. It raises no triggers."""
    announce(state, event, rule, player, card=card.id, name=card.type.name, **details)


def announce_unit(
    state: State, event: str, rule: str, unit: Unit, source: Unit | None = None, **details: Json
) -> None:
    """Tell the listener of an event about a unit, and raise the triggers that wait for it."""
    if source is not None:
        details["source"] = source.card.id
    announce_card(state, event, rule, unit.owner, unit.card, **details)
    if event in state.ruleset.trigger_events:
        raise_triggers(state, event, unit, {"source": [source] if source else []}, details.get("amount", 0))


def announce_time(state: State, event: str, rule: str, player: int | None, **details: Json) -> None:
    """Tell the listener that a turn or a round starts or ends, and raise the triggers that wait for it."""
    announce(state, event, rule, player, **details)
    if event in state.ruleset.trigger_events:
        raise_for_player(state, event, player or _NO_PLAYER)
    if state.attached:
        state.attached = tuple(_counted_down(state, attached, event, player) for attached in state.attached)


def announce_attachment(state: State, event: str, rule: str, attached: Attachment) -> None:
    """Tell the listener of an attached effect. Only its owner learns which secret it is."""
    if state.events is not None:
        host = {"card": attached.card.id, "name": attached.card.type.name} if attached.card else {}
        place = (
            {"row": attached.row} if attached.row >= 0 else {"on": attached.player} if attached.player else {}
        )
        knowers = _knowers(state, attached)
        seen_by = {} if knowers is None else {"seenBy": knowers}
        announce(state, event, rule, attached.owner, effect=attached.lasting.card, **host, **place, **seen_by)


def raise_triggers(
    state: State, event: str, subject: Unit, names: dict[str, list[Any]], amount: int = 0, about: str = ""
) -> None:
    """Queue the triggers that an event about a unit sets off."""
    for frame, _ in reactions_to(
        state, occurrence_of(event, subject, about), {"subject": [subject], **names}, amount
    ):
        if event == "died" and frame.unit is subject:
            frame.names["neighbours"] = state.neighbours(subject)
        state.raised.append(frame)


def raise_for_player(state: State, event: str, player: int) -> None:
    occurrence = Occurrence(event, player, unit=_NO_UNIT, is_hero=False)
    state.raised += [frame for frame, _ in reactions_to(state, occurrence, {}, 0)]


def raise_for_card(
    state: State, event: str, player: Player, card: Card | None, amount: int = 0, **names: list[Unit]
) -> None:
    """Queue the triggers on what a player does, perhaps with a card. Their subject is the player's hero."""
    if event in state.ruleset.trigger_events:
        raise_triggers(state, event, player.hero, with_card(card, **names), amount)


def with_card(card: Card | None, **names: list[Unit]) -> dict[str, list[Any]]:
    return {"source": [], **({"card": [card]} if card else {}), **names}


def announce_start(state: State, frame: Frame) -> None:
    card = frame.own_card()
    if frame.attachment:
        announce(state, "effectTriggered", "10.6", frame.owner, effect=frame.program.card)
    elif frame.unit:
        announce_card(state, "triggered", "9.2", frame.unit.owner, frame.unit.card)
    elif card:
        knowers = knowers_of(state, card)
        frame.is_hidden = knowers is not None
        seen_by = {} if knowers is None else {"seenBy": knowers}
        announce_card(state, "triggered", "11.2", frame.owner, card, **seen_by)


def show_own_card(state: State, frame: Frame) -> None:
    """A trigger from a hand or a deck is about to do what the opponent can see (rule 11.3)."""
    if frame.is_hidden and (card := frame.own_card()):
        frame.is_hidden = False
        announce_card(state, "shown", "11.3", frame.owner, card)


def end_attachments(state: State, ends: Callable[[Attachment], bool], rule: str | None) -> None:
    """Remove attached effects, with an event unless `rule` is None. A secret is shown, and is buried."""
    ended = [attached for attached in state.attached if ends(attached)]
    state.attached = tuple(attached for attached in state.attached if not ends(attached))
    for attached in ended:
        if attached.secret:
            state.player(attached.owner).graveyard += (attached.secret,)
            announce_card(state, "revealed", "10.10", attached.owner, attached.secret)
            raise_for_card(state, "revealed", state.player(attached.owner), attached.secret)
        elif rule:
            announce_attachment(state, "expired", rule, attached)


def end_attachments_of(state: State, card: Card) -> None:
    """Drop all that is attached to a card which has left play, or been used."""
    if state.attached:
        end_attachments(state, lambda attached: attached.card is card, None)


def _knowers(state: State, attached: Attachment) -> list[int] | None:
    """Who may know of an attached effect and of the card that has it, or None if both players may."""
    return [attached.owner] if attached.secret else knowers_of(state, attached.card)


def knowers_of(state: State, card: Card | None) -> list[int] | None:
    """Who may know of a card where it is now, or None if both players may."""
    for player in state.players:
        if card in player.hand:
            return [player.number]
        if card in player.deck:
            return []
    owners = [each.owner for each in state.attached if each.secret and each.secret is card]
    return owners or None


def is_in_sight(state: State, card: Card | None, viewer: int | None) -> bool:
    knowers = None if viewer is None or card is None else knowers_of(state, card)
    return knowers is None or viewer in knowers


def is_known(state: State, attached: Attachment, viewer: int | None) -> bool:
    """Whether a player may know that there is such an effect at all (rule 11.3)."""
    return attached.entered > 0 or is_in_sight(state, attached.card, viewer)


def _counted_down(state: State, attached: Attachment, event: str, player: int | None) -> Attachment:
    """An attached effect after a moment has come. If that is its last, what it does then is raised."""
    until, then = attached.lasting.until, attached.lasting.then
    if until is None or until.event != event or attached.times == 0:
        return attached
    if until.whose != "either" and (until.whose == "you") != (player == attached.owner):
        return attached
    if attached.times == 1 and then:
        state.raised.append(frame_for(state, attached, then, {}))
    return attached._replace(times=attached.times - 1)
