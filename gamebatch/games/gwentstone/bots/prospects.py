"""How `planner` judges a position. It reads stats and never names, so it serves for any cards."""

from math import sqrt
from typing import NamedTuple

from gamebatch.games.gwentstone.bots.builtin import WIN, useful_cards, waiting_effects
from gamebatch.games.gwentstone.engine.rules import CANNOT_ATTACK
from gamebatch.games.gwentstone.engine.state import Player, State


class _Weights(NamedTuple):
    # Of the root of the hero's health, since the last points matter most.
    hero: float
    minion: float
    attack: float
    frozen_attack: float
    health: float
    # Of the root of each minion's attack times its health: one is of little use without the other.
    balance: float
    tank_health: float
    friendly_ability: float
    hostile_ability: float
    card: float
    # Of the root of the stored mana.
    mana: float
    # Of the root of the tanks' health times the attack that they shelter.
    shelter: float
    # Of the share of the enemy's tanks and hero that one turn's attacks would take.
    threat: float


# Fitted by random perturbation (SPSA) to wins against `greedy`, on the default decks and on random stats.
_TO_MOVE = _Weights(
    hero=0.92,
    minion=3.05,
    attack=0.02,
    frozen_attack=-1.62,
    health=0.71,
    balance=1.48,
    tank_health=0.21,
    friendly_ability=1.87,
    hostile_ability=0.9,
    card=7.4,
    mana=1.79,
    shelter=0.57,
    threat=1.13,
)
_WAITING = _Weights(
    hero=2.38,
    minion=2.75,
    attack=1.12,
    frozen_attack=0,
    health=0.4,
    balance=0.75,
    tank_health=0.28,
    friendly_ability=0.52,
    hostile_ability=1.48,
    card=0.62,
    mana=0.36,
    shelter=0.2,
    threat=1.28,
)
# The hero's health that the weights were fitted for.
_USUAL_HERO = 30
_COUNTER = 0.5
_WAITING_EFFECT = 1.5


def prospects(state: State, mover: int) -> float:
    """How good a position is for the player whose turn is about to start."""
    if state.is_over:
        if state.winner is None:
            return 0
        return WIN if state.winner == mover else -WIN
    one, two = state.players
    own, enemy = (one, two) if mover == 1 else (two, one)
    own_worth, own_attack, own_wall = _side(state, own, _TO_MOVE)
    enemy_worth, enemy_attack, enemy_wall = _side(state, enemy, _WAITING)
    own_worth += _TO_MOVE.threat * min(1, own_attack / enemy_wall)
    enemy_worth += _WAITING.threat * min(1, enemy_attack / own_wall)
    # Rounded, so that the order of the minions in a row does not tell equal positions apart.
    return round(own_worth - enemy_worth, 6)


def _side(state: State, player: Player, weights: _Weights) -> tuple[float, int, int]:
    """A side's worth, the attack that it has for its next turn, and the damage that it takes to beat it."""
    attack = frozen = health = tank_health = 0
    worth = balance = 0.0
    minions = player.rows[0] + player.rows[1]
    for minion in minions:
        strikes = 0 if CANNOT_ATTACK in minion.keywords else minion.attack
        attack += strikes
        health += minion.health
        if strikes > 0 and minion.health > 0:
            balance += sqrt(strikes * minion.health)
        if minion.frozen and weights is _TO_MOVE:
            # The other side's minions thaw as its turn ends.
            frozen += strikes
        if minion.tank:
            tank_health += minion.health
        if minion.type.has_ability:
            worth += weights.hostile_ability if minion.type.aims_at_enemies else weights.friendly_ability
        if minion.counters:
            worth += _COUNTER * len(minion.counters)
    if state.attached:
        worth += _WAITING_EFFECT * waiting_effects(state, player)
    hero = max(1, player.hero.health)
    worth += (
        weights.hero * sqrt(hero * _USUAL_HERO / state.ruleset.settings.hero_health)
        + weights.minion * len(minions)
        + weights.attack * attack
        + weights.frozen_attack * frozen
        + weights.health * health
        + weights.balance * balance
        + weights.tank_health * tank_health
        + weights.card * useful_cards(state, player)
        + weights.mana * sqrt(max(0, player.mana))
        + weights.shelter * sqrt(max(0, tank_health * attack))
    )
    return worth, attack - frozen, hero + max(0, tank_health)
