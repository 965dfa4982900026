"""What differs between two answers to a query, and which events touch that."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from gamebatch.documents.long_lists import digest
from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.actions.queries import (
    GetCardAtPosition,
    GetCardsOnTable,
    GetFrozenCardsOnTable,
    GetPlayerHero,
    Query,
)
from gamebatch.games.gwentstone.engine.pieces import Unit
from gamebatch.games.gwentstone.engine.state import State
from gamebatch.kit import Event

# The field that each event touches. A "changed" event names its own.
_FIELD_OF_EVENT = {
    "damaged": "health",
    "healed": "health",
    "prevented": "health",
    "countersChanged": "counters",
    "frozen": "frozen",
    "thawed": "frozen",
    "readied": "frozen",
    "placed": "position",
    "summoned": "position",
    "stolen": "position",
    "died": "position",
    "became": "position",
}
_FIELD_OF_KEY = {"attackDamage": "attack", "health": "health", "counters": "counters"}


class Aspect(NamedTuple):
    """One field of a card. A card that only the other engine shows is known by its name alone."""

    field: str
    name: Json
    card_id: str | None = None

    def is_touched_by(self, event: Event) -> bool:
        field = event["stat"] if event["event"] == "changed" else _FIELD_OF_EVENT.get(event["event"])
        # A card that dies leaves the list of frozen ones too.
        if field != self.field and (event["event"], self.field) != ("died", "frozen"):
            return False
        return bool(event["card"] == self.card_id if self.card_id else event["name"] == self.name)


def differing_aspects(query: Query, state: State, theirs: Json) -> list[Aspect]:
    """What the other engine's answer has wrong about the units in play."""
    units, shown = _units_shown(query, state), list(cards_in(theirs))
    if units is None:
        return []
    if _layout(query.answer(state)) == _layout(theirs):
        return [
            _aspect(field, unit)
            for unit, card in zip(units, shown, strict=True)
            for key, field in _FIELD_OF_KEY.items()
            if unit.to_output().get(key) != card.get(key)
        ]
    ours = Counter(unit.type.name for unit in units)
    others = Counter(str(card["name"]) for card in shown)
    lost = [unit for unit in units if unit.type.name in ours - others]
    if query.is_a_selection:
        return [_aspect("frozen", unit) for unit in lost] + [Aspect("frozen", name) for name in others - ours]
    if ours == others:
        misplaced = set(_layout(query.answer(state))) - set(_layout(theirs))
        return [Aspect("position", name) for _, name in misplaced]
    # A card that it lacks may never have come, or may have been killed.
    absent = [_aspect(field, unit) for unit in lost for field in ("position", "health")]
    return absent + [Aspect("position", name) for name in others - ours]


def differing_names(ours: Json, theirs: Json) -> list[Json]:
    cards = {digest(card): card for card in (*cards_in(ours), *cards_in(theirs))}
    left, right = (Counter(map(digest, cards_in(side))) for side in (ours, theirs))
    return [cards[key]["name"] for key in (left - right) + (right - left)]


def cards_in(output: Json) -> Iterator[dict[str, Json]]:
    return (card for _, card in _placed_cards(output, ()))


def _aspect(field: str, unit: Unit) -> Aspect:
    return Aspect(field, unit.type.name, unit.card.id)


def _units_shown(query: Query, state: State) -> list[Unit] | None:
    """In the order of the answer. None for a query that shows no units."""
    if isinstance(query, GetCardsOnTable):
        return list(state.minions())
    if isinstance(query, GetFrozenCardsOnTable):
        return [minion for minion in state.minions() if minion.frozen]
    if isinstance(query, GetCardAtPosition):
        minion = state.at((query.x, query.y))
        return [minion] if minion else []
    if isinstance(query, GetPlayerHero):
        return [state.player(query.player).hero]
    return None


def _layout(output: Json) -> list[tuple[tuple[int, ...], str]]:
    return [(place, str(card["name"])) for place, card in _placed_cards(output, ())]


def _placed_cards(output: Json, place: tuple[int, ...]) -> Iterator[tuple[tuple[int, ...], dict[str, Json]]]:
    if type(output) is dict and "name" in output:
        yield place, output
    elif type(output) is list:
        for index, item in enumerate(output):
            yield from _placed_cards(item, (*place, index))
