"""Telling listeners and triggers what happened, and under which rule."""

from collections.abc import Callable
from typing import NamedTuple

from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.engine.pieces import HERO_ROW, Attachment, Card, Unit
from gamebatch.games.gwentstone.engine.programs import Occurrence, Program, Trigger
from gamebatch.games.gwentstone.engine.state import Frame, State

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
    state: State, event: str, subject: Unit, names: dict[str, list[Unit]], amount: int = 0
) -> None:
    """Queue the triggers that an event about a unit sets off."""
    for frame, _ in reactions_to(
        state, occurrence_of(event, subject), {"subject": [subject], **names}, amount
    ):
        if event == "died" and frame.unit is subject:
            frame.names["neighbours"] = state.neighbours(subject)
        state.raised.append(frame)


def raise_for_player(state: State, event: str, player: int) -> None:
    occurrence = Occurrence(event, player, unit=_NO_UNIT, is_hero=False)
    state.raised += [frame for frame, _ in reactions_to(state, occurrence, {}, 0)]


def order_of(state: State, frame: Frame) -> tuple[bool, int]:
    """The active player's triggers come first, and each player's from the oldest on (rule 9.3)."""
    return frame.owner != state.turn, entered_of(frame)


def announce_start(state: State, frame: Frame) -> None:
    if frame.attachment:
        announce(state, "effectTriggered", "10.6", frame.owner, effect=frame.program.card)
    elif frame.unit:
        announce_unit(state, "triggered", "9.2", frame.unit)


def use_up(state: State, frame: Frame) -> bool:
    """Spend a trigger that fires once. False if a unit has spent it already."""
    if frame.attachment:
        end_attachments(state, lambda attached: attached.entered == frame.attachment, "10.7")
    elif frame.unit and frame.unit.present:
        marks = frame.unit.marks
        if frame.program.slot in marks.used:
            return False
        frame.unit.marks = marks._replace(used=marks.used | {frame.program.slot})
    return True


def end_attachments(state: State, ends: Callable[[Attachment], bool], rule: str | None) -> None:
    """Remove attached effects, with an event unless `rule` is None. A secret is shown, and is buried."""
    ended = [attached for attached in state.attached if ends(attached)]
    state.attached = tuple(attached for attached in state.attached if not ends(attached))
    for attached in ended:
        if attached.secret:
            state.player(attached.owner).graveyard += (attached.secret,)
            announce_card(state, "revealed", "10.10", attached.owner, attached.secret)
        elif rule:
            announce_attachment(state, "expired", rule, attached)


def end_attachments_of(state: State, card: Card) -> None:
    """Drop all that is attached to a card which has left play, or been used."""
    if state.attached:
        end_attachments(state, lambda attached: attached.card is card, None)


def frame_for(state: State, attached: Attachment, program: Program, names: dict[str, list[Unit]]) -> Frame:
    """A frame for a part of an attached effect. Its `self` is the unit that it is attached to, if any."""
    frame = Frame(program, attached.owner, state.unit_of(attached.card), dict(names), attached.row)
    frame.attachment = attached.entered
    return frame


class _Holder(NamedTuple):
    """What a trigger's filter asks of whatever has the trigger."""

    entered: int
    owner: int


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


def occurrence_of(event: str, unit: Unit) -> Occurrence:
    return Occurrence(event, unit.owner, unit.entered, unit.row == HERO_ROW)


def entered_of(frame: Frame) -> int:
    """When the unit or the attached effect that has this trigger came into play."""
    return frame.attachment or (frame.unit.entered if frame.unit else 0)


def reactions_to(
    state: State, occurrence: Occurrence, names: dict[str, list[Unit]], amount: int
) -> list[tuple[Frame, Trigger]]:
    """The triggers that an event sets off. Only what is in play now sees it (rule 9.4)."""
    found = []
    for unit in state.units():
        for trigger in unit.type.triggers:
            if trigger.event != occurrence.event or trigger.program.slot in unit.marks.used:
                continue
            if _sets_off(state, occurrence, trigger, unit):
                found.append((Frame(trigger.program, unit.owner, unit, dict(names)), trigger))
    for attached in state.attached:
        for trigger in attached.lasting.triggers:
            if trigger.event == occurrence.event:
                frame = frame_for(state, attached, trigger.program, names)
                holder = _Holder(frame.unit.entered if frame.unit else attached.entered, attached.owner)
                is_in_play = frame.unit or not attached.card
                if is_in_play and _sets_off(state, occurrence, trigger, holder):
                    found.append((frame, trigger))
    for frame, _ in found:
        frame.amount = amount
    state.this_turn |= {occurrence}
    return found


def _sets_off(state: State, occurrence: Occurrence, trigger: Trigger, holder: Unit | _Holder) -> bool:
    if not trigger.concerns(holder, occurrence):
        return False
    earlier = (past for past in state.this_turn if past.event == trigger.event)
    return not (trigger.first_only and any(trigger.concerns(holder, past) for past in earlier))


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
