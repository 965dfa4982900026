"""Listing the legal moves: each candidate of each move that fails no check.

Only this module repeats checks, and a test holds it to them. Checking every pair of minions makes random
playouts seven times as slow. Checking every card and row for the hero halves the compiled build's speed.
"""

from functools import cache
from typing import Final

from gamebatch.games.gwentstone.actions.base import AnyMove, Move, shared
from gamebatch.games.gwentstone.actions.choices import Choose
from gamebatch.games.gwentstone.actions.moves import (
    CardUsesAbility,
    CardUsesAttack,
    EndPlayerTurn,
    PlaceCard,
    UseAttackHero,
    UseHeroAbility,
)
from gamebatch.games.gwentstone.engine.rules import ROWS
from gamebatch.games.gwentstone.engine.state import ROWS_OF, State

_END_TURN: Final = [shared(EndPlayerTurn)]
_HERO_ON_ROWS_OF: Final = {player: [shared(UseHeroAbility, x) for x in ROWS_OF[player]] for player in (1, 2)}


def legal_moves(state: State) -> list[AnyMove]:
    """The moves that are not refused, in the registry's order and then by their arguments."""
    if state.halt:
        return list(Choose.candidates(state))
    legal: list[AnyMove] = []
    listed = _common_moves(state)
    for cls in state.ruleset.moves.values():
        moves = listed.get(cls)
        if moves is not None:
            legal += moves
        else:
            legal += [move for move in cls.candidates(state) if not move.checks(state)]
    return legal


def _common_moves(state: State) -> dict[type, list[Move]]:
    """The legal moves of the commands that every game has, found without their checks."""
    found = _moves_of_minions(state)
    if state.ruleset.is_rich:
        # Keywords refuse more moves, and costs change.
        return {cls: [move for move in moves if not move.checks(state)] for cls, moves in found.items()}
    player, placings = state.active, []
    for index, card in enumerate(player.hand):
        if (
            card.mana <= player.mana
            and card.type.is_minion
            and len(state.rows[card.type.home_rows[state.turn]]) < state.ruleset.row_size
        ):
            placings.append(shared(PlaceCard, index))
    hero = player.hero
    side = state.opponent.number if hero.type.aims_at_enemies else player.number
    found[PlaceCard] = placings
    found[UseHeroAbility] = [] if hero.spent or hero.card.mana > player.mana else _HERO_ON_ROWS_OF[side]
    found[EndPlayerTurn] = _END_TURN
    found[Choose] = []
    return found


def _moves_of_minions(state: State) -> dict[type, list[Move]]:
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
    return {CardUsesAttack: attacks, CardUsesAbility: abilities, UseAttackHero: hero_attacks}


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
