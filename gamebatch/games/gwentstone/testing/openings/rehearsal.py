"""Playing one attempt at a position, and correcting its cards by what comes out."""

from typing import NamedTuple

from gamebatch.games.gwentstone.actions.base import Action, Move
from gamebatch.games.gwentstone.actions.choices import Choose
from gamebatch.games.gwentstone.actions.moves import (
    CardUsesAttack,
    EndPlayerTurn,
    PlaceCard,
    UseAttackHero,
    UseEnvironmentCard,
    UseHeroAbility,
)
from gamebatch.games.gwentstone.actions.open_rules import aims_at_empty_row
from gamebatch.games.gwentstone.engine.opening import Opening, deal
from gamebatch.games.gwentstone.engine.pieces import Card, Unit
from gamebatch.games.gwentstone.engine.state import ROWS_OF, Position, State
from gamebatch.games.gwentstone.testing.openings.staging import Side, Tactics, opening_of, staged

_MOST_REHEARSALS = 4
_MOST_CHOICES = 100


class Attempt(NamedTuple):
    opening: Opening
    moves: list[Action]
    # After the moves.
    state: State
    aims_at_empty_row: bool


def attempt(goal: State, tactics: Tactics, seed: int) -> Attempt | None:
    """What these tactics come to, or None if a card is left where it does not belong."""
    sides = staged(goal, tactics)
    for _ in range(_MOST_REHEARSALS):
        rehearsal = _Rehearsal(goal, sides, seed)
        if not rehearsal.play():
            return None
        before = _written(sides)
        rehearsal.correct_cards()
        if _written(sides) == before:
            break
    if rehearsal.has_leftovers():
        return None
    return Attempt(rehearsal.opening, rehearsal.moves, rehearsal.state, rehearsal.aimed_at_empty_row)


def _written(sides: tuple[Side, Side]) -> object:
    return [([card.stats for card in (side.hero, *side.drawn())], side.hero_uses) for side in sides]


class _Rehearsal:
    def __init__(self, goal: State, sides: tuple[Side, Side], seed: int) -> None:
        self.goal, self.sides, self.tactics = goal, sides, sides[0].tactics
        self.opening = opening_of(sides, seed)
        self.state = deal(goal.ruleset, self.opening)
        self.moves: list[Action] = []
        self.aimed_at_empty_row = False
        self.played: set[str] = set()
        # By player: the mana after their last turn, and how often their hero has used mana up.
        self.mana_left = {1: 0, 2: 0}
        self.hero_uses = {1: 0, 2: 0}

    def play(self) -> bool:
        """Whether it comes to the position's turn with every card played."""
        goes_second = self.goal.turn != self.tactics.starting_player
        for turns_left in reversed(range(2 * self.tactics.rounds - 1 + goes_second)):
            self._answer_choices()
            own, enemy = self.sides[self.state.turn - 1], self.sides[self.state.opponent.number - 1]
            self._take_turn(own, enemy, turns_left)
            self.mana_left[own.number] = self.state.active.mana
            if turns_left and not self._try(EndPlayerTurn()):
                return False
        return all(card.id in self.played for side in self.sides for card in side.props_in_order())

    def has_leftovers(self) -> bool:
        extras = (card for side in self.sides for card in (*side.fillers, side.target))
        return any(card and self._unit(card) for card in extras)

    def correct_cards(self) -> None:
        for side, player in zip(self.sides, self.state.players, strict=True):
            for role in side.roles:
                if unit := self._unit(role.card):
                    stats, wanted = role.card.stats, role.wanted
                    attack = stats.attack + wanted.attack - unit.attack
                    role.rewrite(stats.mana, attack, stats.health + wanted.health - unit.health)
            if self.tactics.spending != "own costs" and not side.hero_uses:
                side.spend(side.surplus + min(player.mana - side.goal.mana, self.mana_left[side.number]))
            if side.is_current:
                side.reprice(player.mana - side.goal.mana)

    def _take_turn(self, own: Side, enemy: Side, turns_left: int) -> None:
        if self.tactics.sweeper:
            self._play_fillers(own, enemy, may_use_minions=turns_left > 0)
        may_use_hero = turns_left < 2 if self.tactics.spending == "costly hero" else turns_left > 0
        if may_use_hero and self.hero_uses[own.number] < own.hero_uses:
            self.hero_uses[own.number] += self._use_hero()
        if turns_left > 2 or self._fillers_left(own):
            return
        # Minions come as late as they can, so that their effects have the least time to act.
        if turns_left == 2:
            self._place_early(own, enemy)
            return
        for card in (*(role.card for role in own.roles), own.target):
            if card and card.id not in self.played and not self._place(card):
                return
        self._freeze(own)
        if own.sink:
            self._cast(own.sink, max(ROWS_OF[enemy.number], key=lambda row: len(self.state.rows[row])))
        if not turns_left:
            self._tire(own)

    def _place_early(self, own: Side, enemy: Side) -> None:
        """The minions that the enemy is to freeze, or to aim at."""
        for role in own.roles:
            row = role.wanted.row
            is_needed = len(self.state.rows[row]) < enemy.freezes.get(row, 0)
            if enemy.sink and role is own.roles[0] and not enemy.freezes:
                is_needed = True
            if is_needed and role.card.id not in self.played and not self._place(role.card):
                return

    def _play_fillers(self, own: Side, enemy: Side, may_use_minions: bool) -> None:
        for card in own.fillers:
            if self._place(card) and card is own.fillers[0] and own.damage and (unit := self._unit(card)):
                self._try(UseAttackHero(self._position(unit)))
        is_sweeper = own.number == self.tactics.sweeper
        for unit in filter(None, map(self._unit, own.fillers)):
            # The enemy's last filler stays for as long as it has some of ours to kill.
            if self._fillers_left(enemy) > 1 or (not is_sweeper and self._fillers_left(own) == 1):
                self._attack_filler(unit, enemy)
        if is_sweeper and not self._fillers_left(own) and self._fillers_left(enemy) == 1:
            self._sweep(own, enemy, may_use_minions)

    def _sweep(self, own: Side, enemy: Side, may_use_minions: bool) -> None:
        last = next(filter(None, map(self._unit, enemy.fillers)), None)
        if last is None:
            return
        if own.fire:
            self._cast(own.fire, last.row)
        elif may_use_minions:
            for role in own.roles if any(role.wanted.attack for role in own.roles) else ():
                if role.card.id not in self.played and not self._place(role.card):
                    return
                if (unit := self._unit(role.card)) and unit.attack:
                    self._attack_filler(unit, enemy)
                    return
            trial = self.state.copy()
            UseHeroAbility(last.row).perform(trial)
            if not trial.rows[last.row]:
                self._try(UseHeroAbility(last.row))

    def _attack_filler(self, attacker: Unit, enemy: Side) -> None:
        if victim := next(filter(None, map(self._unit, enemy.fillers)), None):
            self._try(CardUsesAttack(self._position(attacker), self._position(victim)))

    def _fillers_left(self, side: Side) -> int:
        living = {minion.card.id for row in self.state.players[side.number - 1].rows for minion in row}
        return sum(card.id not in self.played or card.id in living for card in side.fillers)

    def _freeze(self, own: Side) -> None:
        for index, row in enumerate(own.freezes):
            if own.frosts:
                self._cast(own.frosts[index], row)
            elif own.hero.type is own.props.frost_hero:
                self._try(UseHeroAbility(row))

    def _tire(self, own: Side) -> None:
        """Let those act that the position has as spent. The weakest go first, while a target lives."""
        for role in sorted(own.roles, key=lambda role: role.wanted.attack):
            if role.wanted.spent and (unit := self._unit(role.card)):
                source = self._position(unit)
                targets = [self._position(minion) for row in self.state.opponent.rows for minion in row]
                if not any(self._try(CardUsesAttack(source, target)) for target in targets):
                    self._try(UseAttackHero(source))
        if self.tactics.uses_hero:
            self._use_hero()

    def _use_hero(self) -> bool:
        """Aim at a row where nobody dies or freezes, and which is not empty if there is such a row."""
        for row in sorted(range(len(self.state.rows)), key=lambda row: not self.state.rows[row]):
            move = UseHeroAbility(row)
            if move.refusal(self.state) is None:
                trial = self.state.copy()
                move.perform(trial)
                if [unit.frozen for unit in trial.rows[row]] == [
                    unit.frozen for unit in self.state.rows[row]
                ]:
                    return self._try(move)
        return False

    def _place(self, card: Card) -> bool:
        hand = self.state.active.hand
        return card in hand and self._try(PlaceCard(hand.index(card)), card)

    def _cast(self, card: Card, row: int) -> bool:
        hand = self.state.active.hand
        return card in hand and self._try(UseEnvironmentCard(hand.index(card), row), card)

    def _try(self, move: Move, card: Card | None = None) -> bool:
        """Make a move, unless it would be refused."""
        if move.command not in self.state.ruleset.commands or move.refusal(self.state):
            return False
        self.aimed_at_empty_row |= aims_at_empty_row(move, self.state)
        move.perform(self.state)
        self.moves.append(move)
        if card:
            self.played.add(card.id)
        self._answer_choices()
        return True

    def _answer_choices(self) -> None:
        for _ in range(_MOST_CHOICES):
            if not self.state.choice:
                return
            self.moves.append(Choose(0))
            self.moves[-1].perform(self.state)

    def _unit(self, card: Card) -> Unit | None:
        return next((unit for row in self.state.rows for unit in row if unit.card.id == card.id), None)

    def _position(self, unit: Unit) -> Position:
        return unit.row, self.state.rows[unit.row].index(unit)
