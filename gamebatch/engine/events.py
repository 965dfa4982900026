"""Telling listeners what happened, and under which rule."""

from gamebatch.documents.text import Json
from gamebatch.engine.pieces import Card, Unit
from gamebatch.engine.state import State


def announce(state: State, event: str, rule: str, player: int | None, **details: Json) -> None:
    """An event about a player, or about the whole game."""
    if state.events is not None:
        state.events.append({"event": event, "rule": rule, "player": player, **details})


def announce_card(state: State, event: str, rule: str, player: int, card: Card, **details: Json) -> None:
    announce(state, event, rule, player, card=card.id, name=card.type.name, **details)


def announce_unit(
    state: State, event: str, rule: str, unit: Unit, source: Unit | None = None, **details: Json
) -> None:
    if source is not None:
        details["source"] = source.card.id
    announce_card(state, event, rule, unit.owner, unit.card, **details)
