"""A game's history to and from JSON. Both players may know all of it, so a save and a view hold the same."""

from collections.abc import Mapping
from typing import Any

from gamebatch.documents.document import Document
from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.cards.kinds import with_stats
from gamebatch.games.gwentstone.engine.history import NAMELESS, enter
from gamebatch.games.gwentstone.engine.pieces import Card, Past
from gamebatch.games.gwentstone.engine.state import State


def history_json(state: State) -> dict[str, Json]:
    """The keys that a game has whose cards read its history."""
    written: dict[str, Json] = {}
    if state.ruleset.notes_the_dead:
        fallen = set(state.fallen)
        written["dead"] = [
            [at for at, card in enumerate(each.graveyard) if card in fallen] for each in state.players
        ]
    if state.ruleset.ledgers:
        written["history"] = [
            {"event": event, "player": player, "span": span, **_entry(past)}
            for event, player, span in sorted(state.history)
            for past in state.history[event, player, span].values()
        ]
    return written


def _entry(past: Past) -> dict[str, Json]:
    card = {"card": past.json} if past.type.name else {"isSecret": True} if past.type.kind else {}
    return card | {"amount": past.amount, "times": past.times}


def restore_history(state: State, fields: Mapping[str, Any], document: Document) -> None:
    """The graveyards must be in place."""
    for entry in fields.get("history", ()):
        card = NAMELESS["secret" if entry.get("isSecret") else ""]
        if "card" in entry:
            card_type = state.ruleset.cards[entry["card"]["name"]]
            card = Card("", card_type, with_stats(card_type.defaults, entry["card"]))
        enter(state, (entry["event"], entry["player"], entry["span"]), card, entry["amount"], entry["times"])
    for player, indices in zip(state.players, fields.get("dead", ()), strict=False):
        if any(index >= len(player.graveyard) for index in indices):
            raise document.error(("dead", player.number - 1), "the graveyard has no such card")
        state.fallen += tuple(player.graveyard[index] for index in indices)
