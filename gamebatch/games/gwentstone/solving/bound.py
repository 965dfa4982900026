"""Proves that a position holds no win, by losing an easier game that is played with numbers alone.

In that game the player first buys cards, then removes the tanks one at a time, and attacks the hero with
the minions that are left. Every real win has a counterpart there. It knows only the abilities in
abilities.py, and proves nothing while anything else could act.
"""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from gamebatch.games.gwentstone.engine.pieces import Card, Unit
from gamebatch.games.gwentstone.engine.state import ROWS_OF, State
from gamebatch.games.gwentstone.engine.table import mirror_row
from gamebatch.games.gwentstone.solving.abilities import BLESSING, WEAKENING, Ability, ability_of, is_passive
from gamebatch.kit import Budget

# The easier game takes a level of recursion for each card.
_MOST_CARDS = 100


class _Fighter(NamedTuple):
    """A minion that can still act, or a hero that can destroy one."""

    attack: int
    ability: Ability | None
    # The health that it would trade, or 0.
    health: int = 0


class _Tank(NamedTuple):
    health: int
    attack: int
    # The least health at which it can be the healthiest of its row.
    lead: int
    # How many more times it can be burnt.
    burns: int


Fighters = tuple[_Fighter, ...]
# Each with its row.
Army = list[tuple[int, _Fighter]]


class Bound:
    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._known: dict[tuple[tuple[_Tank, ...], Fighters, int], bool] = {}

    def may_win(self, state: State) -> bool:
        """False only if the player whose turn it is cannot win in it."""
        cards = _affordable(state)
        if not _is_understood(state, cards):
            return True
        cards = [card for card in cards if card.type.is_minion or ability_of(card.type)]
        cards.sort(key=lambda card: (-card.stats.attack, card.type.name, card.stats))
        room = [state.ruleset.row_size - len(row) for row in state.rows]
        # If even all the cards together deal too little, there is no need to try each selection.
        if len(cards) > 1 and not self._wins_with(state, cards, counts_tanks=False):
            return False
        return any(
            self._wins_with(state, each) for each in self._purchases(state, cards, state.active.mana, room)
        )

    def _purchases(self, state: State, cards: list[Card], mana: int, room: list[int]) -> Iterator[list[Card]]:
        """The selections that the mana and the rows allow, the fuller ones first."""
        for at, card in enumerate(cards):
            is_repeat = at > 0 and (card.type, card.stats) == (cards[at - 1].type, cards[at - 1].stats)
            left = room[:]
            if card.type.is_minion:
                left[card.type.home_rows[state.turn]] -= 1
            has_room = not card.type.is_minion or left[card.type.home_rows[state.turn]] >= 0
            if card.mana <= mana and has_room and not is_repeat:
                for others in self._purchases(state, cards[at + 1 :], mana - card.mana, left):
                    yield [card, *others]
        self._budget.spend()
        yield []

    def _wins_with(self, state: State, bought: list[Card], counts_tanks: bool = True) -> bool:
        used = [ability_of(card.type) for card in bought if not card.type.is_minion]
        army = [(unit.row, _fighter(unit)) for unit in _minions(state, state.turn) if _is_ready(unit)]
        for card in bought:
            if card.type.is_minion:
                row = card.type.home_rows[state.turn]
                army.append((row, _fighter(Unit(card, state.turn, row, 0))))
        enemies = _minions(state, state.opponent.number)
        for stolen in combinations(enemies, min(used.count(Ability.STEAL), len(enemies))):
            whole = army + _recruits(state, stolen, army)
            standing = [unit for unit in enemies if unit.tank and unit not in stolen and counts_tanks]
            tanks = tuple(sorted([_tank(state, unit, used, whole) for unit in standing]))
            for rallied in ROWS_OF[state.turn] if Ability.RALLY in used else [None]:
                fighters = [
                    each._replace(attack=each.attack + 1) if row == rallied else each for row, each in whole
                ]
                if Ability.DESTROY in used:
                    fighters.append(_Fighter(0, Ability.DESTROY))
                self._budget.spend()
                if self._wins(tanks, tuple(sorted(fighters)), state.opponent.hero.health):
                    return True
        return False

    def _wins(self, tanks: tuple[_Tank, ...], fighters: Fighters, hero_health: int) -> bool:
        if sum([fighter.attack for fighter in fighters]) < hero_health:
            return False
        if not tanks:
            return True
        key = tanks, fighters, hero_health
        if key not in self._known:
            self._budget.spend()
            self._known[key] = any(
                self._wins((tank, *tanks[1:]) if tank.health > 0 else tanks[1:], others, hero_health)
                for tank, others in _blows(tanks[0], fighters)
            )
        return self._known[key]


def _blows(tank: _Tank, fighters: Fighters) -> Iterator[tuple[_Tank, Fighters]]:
    """Each way to change a tank, with the fighters that it leaves."""
    health, attack, lead, burns = tank
    if burns:
        yield _Tank(health - 1, attack, lead, burns - 1), fighters
    for at, fighter in enumerate(fighters):
        others = fighters[:at] + fighters[at + 1 :]
        if fighter.attack:
            yield _Tank(health - fighter.attack, attack, lead, burns), others
        if fighter.ability is Ability.WEAKEN:
            yield _Tank(health, max(0, attack - WEAKENING), lead, burns), others
        elif fighter.ability is Ability.TRADE_HEALTH:
            yield _Tank(fighter.health, attack, lead, burns), others
        elif fighter.ability is Ability.FLIP:
            yield _Tank(attack, health, lead, burns), others
        elif fighter.ability is Ability.DESTROY and health >= lead:
            yield _Tank(0, attack, lead, burns), others


def _affordable(state: State) -> list[Card]:
    """The cards in hand and the hero's ability. No ability that is understood gives mana or cards."""
    player = state.active
    cards = player.hand if player.hero.spent else [*player.hand, player.hero.card]
    return [card for card in cards if card.mana <= player.mana]


def _is_understood(state: State, cards: list[Card]) -> bool:
    units = state.units()
    if state.ruleset.plugins or state.attached or state.choice or state.costs:
        return False
    if state.ruleset.zone_events or state.ruleset.aura_zones:
        return False
    if len(units) + len(cards) > _MOST_CARDS or any(card.type.cost_change for card in state.active.hand):
        return False
    if not all(is_passive(unit.type) for unit in units):
        return False
    abilities = [ability_of(card.type) for card in cards]
    actors = state.minions() if Ability.STEAL in abilities else _minions(state, state.turn)
    return None not in abilities + [ability_of(unit.type) for unit in actors if _is_ready(unit)]


def _minions(state: State, player: int) -> list[Unit]:
    upper, lower = state.player(player).rows
    return upper + lower


def _is_ready(unit: Unit) -> bool:
    return not (unit.spent or unit.frozen)


def _fighter(unit: Unit) -> _Fighter:
    ability = ability_of(unit.type)
    return _Fighter(unit.attack, ability, unit.health if ability is Ability.TRADE_HEALTH else 0)


def _recruits(state: State, stolen: tuple[Unit, ...], army: Army) -> Army:
    """Stolen minions at their best: a flip may have raised their attack, and damage lowered their health."""
    ready = [unit for unit in stolen if _is_ready(unit)]
    abilities = [fighter.ability for _, fighter in army] + [ability_of(unit.type) for unit in ready]
    recruits = []
    for unit in ready:
        attack = unit.attack
        if Ability.FLIP in abilities:
            attack = max(attack, unit.health)
        if Ability.FLIP in abilities and Ability.TRADE_HEALTH in abilities:
            # Trades can pass on any stat on the table, and blessings can add to it.
            stats = [max(each.attack, each.health) for each in state.minions()]
            stats += [fighter.health for _, fighter in army]
            attack = max(stats) + BLESSING * abilities.count(Ability.BLESS) + 1
        fighter = _fighter(unit)
        recruits.append((mirror_row(unit.row), _Fighter(attack, fighter.ability, min(fighter.health, 1))))
    return recruits


def _tank(state: State, unit: Unit, used: list[Ability | None], army: Army) -> _Tank:
    burns = used.count(Ability.BURN)
    lead = 0
    if Ability.DESTROY in used and Ability.STEAL not in used:
        # While a tank stands, only burning reaches the others in its row. The leftmost wins a tie.
        row = state.rows[unit.row]
        place = row.index(unit)
        rivals = [other.health + (at < place) for at, other in enumerate(row) if not other.tank]
        lead = max(rivals, default=0) - burns
        abilities = [fighter.ability for _, fighter in army]
        if Ability.TRADE_HEALTH in abilities:
            # A blessed minion has more health to trade.
            lead -= BLESSING * abilities.count(Ability.BLESS)
    return _Tank(unit.health, unit.attack, lead, burns)
