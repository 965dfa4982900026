"""A quicker way through a script that nothing watches. It only saves time, and decides nothing.

A shortcut carries out a move that is plainly legal. Otherwise it returns False, having changed nothing, and
the move takes its usual way. So a new check in `moves.py` must also make its shortcut stand back.
"""

from collections.abc import Callable, Iterable
from typing import Any, Final

from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.actions.moves import (
    CardUsesAbility,
    CardUsesAttack,
    EndPlayerTurn,
    PlaceCard,
    UseAttackHero,
    UseHeroAbility,
)
from gamebatch.games.gwentstone.effects import machine
from gamebatch.games.gwentstone.engine import table, turns
from gamebatch.games.gwentstone.engine.state import ROW_OWNERS, Frame, State


def perform_all(state: State, actions: Iterable[Any]) -> list[dict[str, Json]]:
    """The entries of a game that has no listener, trigger or rich card, and so no keyword."""
    entries: list[dict[str, Json]] = []
    for action in actions:
        # A move with a plug-in's check is of a subclass, and so has no shortcut.
        shortcut = _SHORTCUTS.get(type(action))
        if shortcut is None or state.halt or not shortcut(state, action):
            if (entry := action.perform(state)) is not None:
                entries.append(entry)
        elif state.is_over:
            entries.append({"gameEnded": state.ruleset.endings[state.winner]})
    return entries


def _place_card(state: State, move: PlaceCard) -> bool:
    player = state.active
    try:
        card = player.hand[move.hand_index]
    except IndexError:
        return False
    row = card.type.home_rows[state.turn]
    if card.mana > player.mana or not card.type.is_minion or len(state.rows[row]) >= state.ruleset.row_size:
        return False
    del player.hand[move.hand_index]
    player.mana -= card.mana
    table.add_minion(state, card, row)
    return True


def _attack(state: State, move: CardUsesAttack) -> bool:
    x, y = move.attacker
    to_x, to_y = move.attacked
    try:
        attacker, target = state.rows[x][y], state.rows[to_x][to_y]
    except IndexError:
        return False
    if attacker.owner != state.turn or attacker.spent or attacker.frozen:
        return False
    if target.owner == state.turn or target.counters or (state.opponent.tanks and not target.tank):
        return False
    attacker.spent = True
    target.health -= attacker.attack
    if target.health <= 0 < attacker.attack:
        table.destroy(state, target, "", attacker)
    return True


def _attack_hero(state: State, move: UseAttackHero) -> bool:
    x, y = move.attacker
    try:
        attacker = state.rows[x][y]
    except IndexError:
        return False
    if attacker.owner != state.turn or attacker.spent or attacker.frozen:
        return False
    hero = state.opponent.hero
    if state.opponent.tanks or hero.counters or hero.health <= attacker.attack:
        return False
    attacker.spent = True
    hero.health -= attacker.attack
    return True


def _use_ability(state: State, move: CardUsesAbility) -> bool:
    x, y = move.attacker
    to_x, to_y = move.attacked
    try:
        user, target = state.rows[x][y], state.rows[to_x][to_y]
    except IndexError:
        return False
    if user.owner != state.turn or user.spent or user.frozen or not user.type.has_ability:
        return False
    if user.type.aims_at_enemies:
        if target.owner == state.turn or (state.opponent.tanks and not target.tank):
            return False
    elif target.owner != state.turn:
        return False
    user.spent = True
    machine.run(state, Frame(user.type.ability, state.turn, user, {"target": [target]}))
    return True


def _use_hero_ability(state: State, move: UseHeroAbility) -> bool:
    player = state.active
    hero = player.hero
    is_own_row = ROW_OWNERS[move.row] == state.turn
    if hero.spent or hero.card.mana > player.mana or is_own_row == hero.type.aims_at_enemies:
        return False
    hero.spent = True
    player.mana -= hero.card.mana
    machine.run(state, Frame(hero.type.ability, state.turn, hero, {}, move.row))
    return True


def _end_turn(state: State, move: EndPlayerTurn) -> bool:
    turns.pass_turn(state)
    return True


_SHORTCUTS: Final[dict[type, Callable[[State, Any], bool]]] = {
    PlaceCard: _place_card,
    CardUsesAttack: _attack,
    UseAttackHero: _attack_hero,
    CardUsesAbility: _use_ability,
    UseHeroAbility: _use_hero_ability,
    EndPlayerTurn: _end_turn,
}
