"""The cards that an opening borrows. They are found by what they do, since a pack may replace any card."""

from functools import lru_cache
from typing import NamedTuple

from gamebatch.games.gwentstone.actions.moves import UseEnvironmentCard, UseHeroAbility
from gamebatch.games.gwentstone.engine import table
from gamebatch.games.gwentstone.engine.pieces import Card, CardType
from gamebatch.games.gwentstone.engine.ruleset import Ruleset
from gamebatch.games.gwentstone.engine.state import State

# The health, and whether it is frozen, of each minion in a row.
_Row = list[tuple[int, bool]]
_BEFORE: _Row = [(1, False), (5, False)]
_FROZEN: _Row = [(1, True), (5, True)]
_BURNT: _Row = [(4, False)]


class Props(NamedTuple):
    """Each is None if the game has no such card."""

    # A minion with no text.
    filler: CardType | None = None
    # An environment card that deals 1 damage to a row.
    fire: CardType | None = None
    # An environment card that freezes a row, and a hero that does.
    frost: CardType | None = None
    frost_hero: CardType | None = None


def free_card(id: str, type: CardType, attack: int = 0, health: int = 0) -> Card:
    return Card(id, type, type.defaults._replace(mana=0, attack=attack, health=health))


@lru_cache(maxsize=8)
def props_of(ruleset: Ruleset) -> Props:
    cards = [card for card in ruleset.playable_cards() if not card.is_token]
    filler = next(filter(_is_blank, cards), None)
    heroes = [card for card in cards if card.kind == "hero"]
    if filler is None or not heroes:
        return Props()

    def first(kind: str, wanted: _Row) -> CardType | None:
        fitting = (card for card in cards if card.kind == kind and card.aims_at_enemies)
        return next((card for card in fitting if _tried(ruleset, card, heroes[0], filler) == wanted), None)

    return Props(filler, first("environment", _BURNT), first("environment", _FROZEN), first("hero", _FROZEN))


def _is_blank(card: CardType) -> bool:
    has_text = (
        card.has_ability
        or card.uses_section_11
        or card.triggers
        or card.auras
        or card.keywords
        or card.counters
    )
    return card.is_minion and not (has_text or card.tank or card.cost_change)


def _tried(ruleset: Ruleset, card: CardType, other_hero: CardType, filler: CardType) -> _Row:
    """What a hero or an environment card makes of an enemy row."""
    is_hero = card.kind == "hero"
    own = free_card("p1.hero", card if is_hero else other_hero, health=1)
    state = State(ruleset, (own, free_card("p2.hero", other_hero, health=1)), [[], []], 1)
    for health, _ in _BEFORE:
        table.add_minion(state, free_card(f"p2.table{health}", filler, health=health), 0)
    if is_hero:
        UseHeroAbility(0).perform(state)
    else:
        state.active.hand.append(free_card("p1.hand0", card))
        UseEnvironmentCard(0, 0).perform(state)
    return [(minion.health, minion.frozen) for minion in state.rows[0]]
