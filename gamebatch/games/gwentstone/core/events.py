"""Telling listeners and triggers what happened, and under which rule."""

from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.core.pieces import HERO_ROW, Card, Unit
from gamebatch.games.gwentstone.core.state import Frame, Occurrence, State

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
        occurrence = Occurrence(event, unit.owner, unit.entered, unit.row == HERO_ROW)
        names = {"subject": [unit], "source": [source] if source else []}
        _raise_triggers(state, occurrence, names, details.get("amount", 0))


def announce_time(state: State, event: str, rule: str, player: int | None, **details: Json) -> None:
    """Tell the listener that a turn or a round starts or ends, and raise the triggers that wait for it."""
    announce(state, event, rule, player, **details)
    if event in state.ruleset.trigger_events:
        occurrence = Occurrence(event, player or _NO_PLAYER, unit=_NO_UNIT, is_hero=False)
        _raise_triggers(state, occurrence, names={}, amount=0)


def _raise_triggers(state: State, occurrence: Occurrence, names: dict[str, list[Unit]], amount: int) -> None:
    """Queue the triggers that an event sets off. Only what is in play now sees it (rule 9.4)."""
    for unit in state.units():
        for trigger in unit.type.triggers:
            if trigger.event != occurrence.event or not trigger.concerns(unit, occurrence):
                continue
            earlier = (past for past in state.this_turn if past.event == trigger.event)
            if trigger.first_only and any(trigger.concerns(unit, past) for past in earlier):
                continue
            frame = Frame(trigger.program, unit.owner, unit, dict(names))
            frame.amount = amount
            if occurrence.event == "died" and occurrence.unit == unit.entered:
                frame.names["neighbours"] = state.neighbours(unit)
            state.raised.append(frame)
    state.this_turn |= {occurrence}
