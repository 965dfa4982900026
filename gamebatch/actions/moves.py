"""The moves (section 5 of the rules). Each class's docstring is its description in the schema."""

from collections.abc import Iterator

from gamebatch.actions.arguments import AffectedRow, Attacked, Attacker, HandIndex
from gamebatch.actions.base import Move, command
from gamebatch.effects import machine
from gamebatch.engine import rules, table, turns
from gamebatch.engine.events import announce_card, announce_unit
from gamebatch.engine.pieces import Unit
from gamebatch.engine.rules import ROW_SIZE, Refusal
from gamebatch.engine.state import ROW_OWNERS, Frame, State


@command("placeCard")
class PlaceCard(Move):
    """Pay for a minion in hand, and put it at the right end of its row."""

    hand_index: HandIndex

    def checks(self, state: State) -> Iterator[Refusal]:
        player = state.active
        if self.hand_index >= len(player.hand):
            yield rules.NO_CARD_IN_HAND
            return
        card = player.hand[self.hand_index]
        if not card.type.is_minion:
            yield rules.PLACE_ENVIRONMENT
        if card.mana > player.mana:
            yield rules.PLACE_MANA
        if card.type.is_minion and len(state.rows[card.type.home_rows[state.turn]]) >= ROW_SIZE:
            yield rules.PLACE_ROW_FULL

    def take_effect(self, state: State) -> None:
        card = state.active.hand.pop(self.hand_index)
        turns.change_mana(state, state.active, -card.mana, "5.1")
        table.place(state, card, card.type.home_rows[state.turn], "5.1")


@command("cardUsesAttack")
class CardUsesAttack(Move):
    """Attack an enemy minion with one of your own."""

    attacker: Attacker
    attacked: Attacked

    def checks(self, state: State) -> Iterator[Refusal]:
        attacker, target = state.at(self.attacker), state.at(self.attacked)
        if attacker is None or target is None:
            yield rules.NO_CARD_ON_TABLE
            return
        if attacker.owner != state.turn:
            yield rules.ATTACKER_NOT_OWN
        if target.owner == state.turn:
            yield rules.ATTACK_NOT_ENEMY
        if attacker.spent:
            yield rules.ATTACK_SPENT
        if attacker.frozen:
            yield rules.ATTACK_FROZEN
        if state.opponent.tanks and not target.type.tank:
            yield rules.ATTACK_NOT_TANK

    def take_effect(self, state: State) -> None:
        _strike(state, state.minion(self.attacker), state.minion(self.attacked), "5.2")


@command("cardUsesAbility")
class CardUsesAbility(Move):
    """Use a minion's ability on a minion."""

    attacker: Attacker
    attacked: Attacked

    def checks(self, state: State) -> Iterator[Refusal]:
        user, target = state.at(self.attacker), state.at(self.attacked)
        if user is None or target is None:
            yield rules.NO_CARD_ON_TABLE
            return
        if user.owner != state.turn:
            yield rules.ATTACKER_NOT_OWN
        if not user.type.has_ability:
            yield rules.NO_ABILITY
            return
        hostile = user.type.aims_at_enemies
        if user.frozen:
            yield rules.ABILITY_FROZEN
        if user.spent:
            yield rules.ABILITY_SPENT
        if not hostile and target.owner != state.turn:
            yield rules.ABILITY_NOT_FRIEND
        if hostile and target.owner == state.turn:
            yield rules.ABILITY_NOT_ENEMY
        if hostile and state.opponent.tanks and not target.type.tank:
            yield rules.ABILITY_NOT_TANK

    def take_effect(self, state: State) -> None:
        user, target = state.minion(self.attacker), state.minion(self.attacked)
        user.spent = True
        if state.observed:
            announce_unit(state, "used", "5.3", user, target=target.card.id)
        machine.run(state, Frame(user.type.ability, state.turn, user, {"target": [target]}))


@command("useAttackHero")
class UseAttackHero(Move):
    """Attack the enemy hero with one of your minions."""

    attacker: Attacker

    def checks(self, state: State) -> Iterator[Refusal]:
        attacker = state.at(self.attacker)
        if attacker is None:
            yield rules.NO_CARD_ON_TABLE
            return
        if attacker.owner != state.turn:
            yield rules.ATTACKER_NOT_OWN
        if attacker.frozen:
            yield rules.HERO_ATTACK_FROZEN
        if attacker.spent:
            yield rules.HERO_ATTACK_SPENT
        if state.opponent.tanks:
            yield rules.HERO_ATTACK_TANK

    def take_effect(self, state: State) -> None:
        _strike(state, state.minion(self.attacker), state.opponent.hero, "5.4")


@command("useHeroAbility")
class UseHeroAbility(Move):
    """Pay for your hero's ability, and use it on a row."""

    row: AffectedRow

    def checks(self, state: State) -> Iterator[Refusal]:
        hero = state.active.hero
        if hero.card.mana > state.active.mana:
            yield rules.HERO_MANA
        if hero.spent:
            yield rules.HERO_SPENT
        own_row = ROW_OWNERS[self.row] == state.turn
        if hero.type.aims_at_enemies and own_row:
            yield rules.HERO_NOT_ENEMY_ROW
        if not hero.type.aims_at_enemies and not own_row:
            yield rules.HERO_NOT_OWN_ROW

    def take_effect(self, state: State) -> None:
        hero = state.active.hero
        hero.spent = True
        turns.change_mana(state, state.active, -hero.card.mana, "5.5")
        if state.observed:
            announce_unit(state, "used", "5.5", hero, row=self.row)
        machine.run(state, Frame(hero.type.ability, state.turn, hero, {}, self.row))


@command("useEnvironmentCard", editions=("classic",))
class UseEnvironmentCard(Move):
    """Pay for an environment card in hand, and use it on an enemy row. Classic edition only."""

    hand_index: HandIndex
    row: AffectedRow

    def checks(self, state: State) -> Iterator[Refusal]:
        player = state.active
        if self.hand_index >= len(player.hand):
            yield rules.NO_CARD_IN_HAND
            return
        card = player.hand[self.hand_index]
        if card.type.is_minion:
            yield rules.NOT_ENVIRONMENT
        if card.mana > player.mana:
            yield rules.ENVIRONMENT_MANA
        if ROW_OWNERS[self.row] == state.turn:
            yield rules.ENVIRONMENT_NOT_ENEMY_ROW
        if card.type.needs_mirror_room and table.mirror_row_is_full(state, self.row):
            yield rules.MIRROR_ROW_FULL

    def take_effect(self, state: State) -> None:
        card = state.active.hand.pop(self.hand_index)
        turns.change_mana(state, state.active, -card.mana, "5.6")
        if state.observed:
            announce_card(state, "used", "5.6", state.turn, card, row=self.row)
        machine.run(state, Frame(card.type.ability, state.turn, None, {}, self.row))


@command("endPlayerTurn")
class EndPlayerTurn(Move):
    """End the current player's turn. After both turns a new round starts."""

    def take_effect(self, state: State) -> None:
        turns.announce_turn(state, "turnEnd")
        turns.pass_turn(state)
        turns.announce_turn(state, "turnStart")


def _strike(state: State, attacker: Unit, target: Unit, rule: str) -> None:
    attacker.spent = True
    if state.observed:
        announce_unit(state, "attacked", rule, target, attacker)
    table.damage(state, target, attacker.attack, rule, attacker)
    if target.health <= 0:
        turns.end_if_a_hero_fell(state)
