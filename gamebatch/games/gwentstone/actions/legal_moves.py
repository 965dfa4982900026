"""Listing the legal moves: each candidate of each move that fails no check."""

from functools import cache

from gamebatch.games.gwentstone.actions.base import AnyMove, Move, shared
from gamebatch.games.gwentstone.actions.choices import Choose
from gamebatch.games.gwentstone.actions.moves import (
    CardUsesAbility,
    CardUsesAttack,
    UseAttackHero,
    UseHeroAbility,
)
from gamebatch.games.gwentstone.engine.rules import ROWS
from gamebatch.games.gwentstone.engine.state import ROWS_OF, State


def legal_moves(state: State) -> list[AnyMove]:
    """The moves that are not refused, in the registry's order and then by their arguments."""
    if state.halt:
        return list(Choose.candidates(state))
    legal: list[AnyMove] = []
    listed = _moves_of_minions(state)
    if state.active.hero.spent:
        # This spares four calls of its checks.
        listed[UseHeroAbility] = []
    for cls in state.ruleset.moves.values():
        if cls in listed:
            legal += listed[cls]
        elif cls is not Choose:
            for move in cls.candidates(state):
                if not move.checks(state):
                    legal.append(move)
    return legal


def _moves_of_minions(state: State) -> dict[type, list[Move]]:
    """The legal moves of three commands, found in one pass over the table.

    Only this module repeats checks. Checking every pair of minions makes random playouts seven
    times as slow, and checking only the moves found here a third slower. A test holds it to the checks.
    """
    attacks: list[Move] = []
    abilities: list[Move] = []
    hero_attacks: list[Move] = []
    row_size, tanks = state.ruleset.row_size, state.opponent.tanks
    enemies = None
    for x in ROWS_OF[state.turn]:
        place = x * row_size
        for minion in state.rows[x]:
            if not minion.spent and not minion.frozen:
                if enemies is None:
                    enemies = _places_of(state, state.opponent.number, tanks)
                attack_on, ability_on, attack_on_hero = _moves_by_place(row_size)[place]
                for target in enemies:
                    attacks.append(attack_on[target])
                if minion.type.has_ability:
                    for target in enemies if minion.type.aims_at_enemies else _places_of(state, state.turn):
                        abilities.append(ability_on[target])
                if not tanks:
                    hero_attacks.append(attack_on_hero)
            place += 1
    found: dict[type, list[Move]] = {
        CardUsesAttack: attacks,
        CardUsesAbility: abilities,
        UseAttackHero: hero_attacks,
    }
    if state.ruleset.is_rich:
        # Keywords refuse more moves.
        return {cls: [move for move in moves if not move.checks(state)] for cls, moves in found.items()}
    return found


def _places_of(state: State, player: int, only_tanks: int = 0) -> list[int]:
    """The places of a player's minions. A place is the number `x * row_size + y`."""
    places = []
    for x in ROWS_OF[player]:
        place = x * state.ruleset.row_size
        for minion in state.rows[x]:
            if not only_tanks or minion.tank:
                places.append(place)
            place += 1
    return places


@cache
def _moves_by_place(row_size: int) -> list[tuple[list[Move], list[Move], Move]]:
    """For each place: its attack on each place, its ability on each place, and its attack on the hero."""
    positions = [(x, y) for x in range(ROWS) for y in range(row_size)]
    return [
        (
            [shared(CardUsesAttack, position, target) for target in positions],
            [shared(CardUsesAbility, position, target) for target in positions],
            shared(UseAttackHero, position),
        )
        for position in positions
    ]
