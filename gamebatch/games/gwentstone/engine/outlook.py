"""What the cards of a game may come to read, beside the table and the zones."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from gamebatch.documents.text import Json, fold
from gamebatch.games.gwentstone.engine.pieces import CardType
from gamebatch.games.gwentstone.engine.ruleset import Ruleset
from gamebatch.games.gwentstone.engine.state import State

# The groups through which an effect can bring in a card that it does not name.
_ANY_CARD = {fold("allCards"), fold("otherHeroes")}


class Outlook(NamedTuple):
    uses_chance: bool
    # The events of triggers that count only the first of each turn.
    first_events: frozenset[str]


_NOTHING = Outlook(False, frozenset())


def outlook(state: State) -> Outlook:
    """Of the cards that are in the game, and of all that those can bring into it."""
    notable = _notable_cards(state.ruleset)
    if not notable:
        return _NOTHING
    if state.ruleset.plugins:
        return Outlook(True, frozenset(state.ruleset.trigger_events))
    names = {unit.type.name for unit in state.units()}
    for player in state.players:
        names.update([card.type.name for card in (*player.hand, *player.deck)])
        if state.ruleset.is_rich:
            names.update([card.type.name for card in player.graveyard])
    names.update([attached.lasting.card for attached in state.attached])
    names.update([past.type.name for entries in state.history.values() for past in entries.values()])
    if state.choice:
        # A paused effect may hold cards that are in no zone.
        names.update(notable)
    return _together([notable[name] for name in names & notable.keys()])


def _together(outlooks: list[Outlook]) -> Outlook:
    events = [event for each in outlooks for event in each.first_events]
    return Outlook(any(each.uses_chance for each in outlooks), frozenset(events))


@lru_cache(maxsize=64)
def _notable_cards(ruleset: Ruleset) -> dict[str, Outlook]:
    """By name, the cards whose outlook is not empty. A plug-in's code may do anything."""
    if ruleset.plugins:
        return dict.fromkeys(ruleset.cards, Outlook(True, frozenset()))
    found = {name: own for name, card in ruleset.cards.items() if (own := _own_outlook(card)) != _NOTHING}
    words = {name: {word for _, word in _entries(card)} for name, card in ruleset.cards.items()}
    while True:
        before, folded = dict(found), {name: fold(name) for name in found}
        for name, used in words.items():
            brings_any = bool(used & _ANY_CARD)
            brought = [before[other] for other in before if brings_any or folded[other] in used]
            if brought:
                found[name] = _together([before.get(name, _NOTHING), *brought])
        if found == before:
            return found


def _own_outlook(card: CardType) -> Outlook:
    uses_chance = any(key == "random" or (key, word) == ("to", "deck") for key, word in _entries(card))
    events = [trigger.event for trigger in card.all_triggers() if trigger.first_only]
    return Outlook(uses_chance, frozenset(events))


def _entries(card: CardType) -> Iterator[tuple[str, str]]:
    """Each key in a card's effects, with its value as folded text."""
    waiting: list[tuple[str, Json]] = [(key, card.record.get(key)) for key in ("ability", "triggers")]
    while waiting:
        key, value = waiting.pop()
        if isinstance(value, dict):
            waiting += value.items()
        elif isinstance(value, list | tuple):
            waiting += [(key, item) for item in value]
        else:
            yield key, fold(str(value))
