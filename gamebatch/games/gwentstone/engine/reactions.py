"""Finding the triggers that an event sets off, wherever their cards are."""

from typing import Any, Final, NamedTuple

from gamebatch.games.gwentstone.engine.history import NAMELESS, remember
from gamebatch.games.gwentstone.engine.pieces import HERO_ROW, Attachment, Card, Unit
from gamebatch.games.gwentstone.engine.programs import GRANT, OWN_CARD, Occurrence, Program, Trigger
from gamebatch.games.gwentstone.engine.state import Frame, State

ZONES: Final = ("hand", "deck", "graveyard")
# What is off the table comes after all that is in play.
OFF_TABLE: Final = 2**62
Reaction = tuple[Frame, Trigger]


class _Holder(NamedTuple):
    """What a trigger's filter asks of whatever has the trigger."""

    entered: int
    owner: int


def occurrence_of(event: str, unit: Unit, about: str = "") -> Occurrence:
    return Occurrence(event, unit.owner, unit.entered, unit.row == HERO_ROW, about)


def entered_of(frame: Frame) -> int:
    """When the unit or the attached effect that has this trigger came into play."""
    return frame.attachment or (frame.unit.entered if frame.unit else OFF_TABLE)


def order_of(state: State, frame: Frame) -> tuple[bool, int]:
    """The active player's triggers come first, and each player's from the oldest on (rule 9.3)."""
    return frame.owner != state.turn, entered_of(frame)


def frame_for(state: State, attached: Attachment, program: Program, names: dict[str, list[Any]]) -> Frame:
    """A frame for a part of an attached effect. Its `self` is the unit that it is attached to, if any."""
    unit = state.unit_of(attached.card)
    owner = unit.owner if unit and attached.lasting.role == GRANT else attached.owner
    frame = Frame(program, owner, unit, dict(names), attached.row)
    frame.attachment = attached.entered
    return frame


def trigger_of(state: State, frame: Frame) -> Trigger | None:
    card = state.ruleset.cards.get(frame.program.card)
    triggers = card.all_triggers() if card else []
    return next((trigger for trigger in triggers if trigger.program is frame.program), None)


def is_in_its_zone(state: State, frame: Frame, trigger: Trigger) -> bool:
    """Whether the card of a trigger from off the table is still where that works."""
    if trigger.zone == OWN_CARD:
        return True
    return any(card is frame.own_card() for card in state.player(frame.owner).acting_from(trigger.zone))


def reactions_to(
    state: State, occurrence: Occurrence, names: dict[str, list[Any]], amount: int
) -> list[Reaction]:
    """The triggers that an event sets off. Only what is there now sees it (rule 9.4)."""
    # A card does not see itself being played or drawn, unless it waits for just that.
    card: Card | None = names["card"][0] if "card" in names else None
    found = _in_play(state, occurrence, names, card)
    if state.ruleset.zone_events:
        found += _off_the_table(state, occurrence, names, card)
    for frame, trigger in found:
        frame.amount = amount
        for name in ("card", "target") if card else ():
            if name not in trigger.reads:
                frame.names.pop(name, None)
        is_secret = card and occurrence.event == "played" and card.type.kind == "secret"
        if is_secret and frame.owner != occurrence.player and "card" in frame.names:
            frame.names["card"] = [NAMELESS["secret"]]
    state.this_turn |= {occurrence}
    if state.ruleset.ledgers:
        is_about_unit = "subject" in names and occurrence.event not in ("manaGained", "emptyDraw")
        about = card or (names["subject"][0].card if is_about_unit else None)
        remember(state, occurrence.event, occurrence.player, about, amount)
    return found


def _in_play(
    state: State, occurrence: Occurrence, names: dict[str, list[Any]], card: Card | None
) -> list[Reaction]:
    found = []
    for unit in state.units():
        for trigger in unit.type.triggers:
            if trigger.event != occurrence.event or trigger.program.slot in unit.marks.used:
                continue
            if unit.card is not card and _sets_off(state, occurrence, trigger, unit):
                found.append((Frame(trigger.program, unit.owner, unit, dict(names)), trigger))
    for attached in state.attached:
        for trigger in attached.lasting.triggers:
            if trigger.event == occurrence.event and not (card and attached.secret is card):
                frame = frame_for(state, attached, trigger.program, names)
                holder = _Holder(frame.unit.entered if frame.unit else attached.entered, frame.owner)
                is_in_play = frame.unit or not attached.card
                if is_in_play and _sets_off(state, occurrence, trigger, holder):
                    found.append((frame, trigger))
    return found


def _off_the_table(
    state: State, occurrence: Occurrence, names: dict[str, list[Any]], card: Card | None
) -> list[Reaction]:
    held = [(occurrence.player, OWN_CARD, card)] if card else []
    for zone in ZONES:
        if (occurrence.event, zone) in state.ruleset.zone_events:
            for player in state.players:
                held += [(player.number, zone, each) for each in player.acting_from(zone) if each is not card]
    return [
        (Frame(trigger.program, owner, None, {**names, "self": [each]}), trigger)
        for owner, zone, each in held
        for trigger in each.type.zone_triggers
        if trigger.event == occurrence.event
        and trigger.zone == zone
        and _sets_off(state, occurrence, trigger, _Holder(OFF_TABLE, owner))
    ]


def _sets_off(state: State, occurrence: Occurrence, trigger: Trigger, holder: Unit | _Holder) -> bool:
    if not trigger.concerns(holder, occurrence):
        return False
    earlier = (past for past in state.this_turn if past.event == trigger.event)
    return not (trigger.first_only and any(trigger.concerns(holder, past) for past in earlier))
