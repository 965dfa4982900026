"""The moves (section 5 of the rules). Each class's docstring is its description in the schema.

A plug-in's check makes a subclass of its move, which a compiled class must allow.
"""

from gamebatch.games.gwentstone.actions.arguments import AffectedRow, Attacked, Attacker, HandIndex
from gamebatch.games.gwentstone.actions.base import Move, keyword_checks
from gamebatch.games.gwentstone.engine import machine, phases, rules, table, turns
from gamebatch.games.gwentstone.engine.events import announce_card, end_attachments_of, raise_for_card
from gamebatch.games.gwentstone.engine.state import ROW_OWNERS, Frame, State
from gamebatch.kit import Refusal
from gamebatch.system.compiled import mypyc_attr


@mypyc_attr(allow_interpreted_subclasses=True)
class PlaceCard(Move):
    """Pay for a minion in hand, and put it at the right end of its row."""

    command = "placeCard"
    rule = "5.1"
    is_plain = True
    shared_refusals = (rules.NO_CARD_IN_HAND, rules.PLACE_SPELL)
    hand_index: HandIndex

    def checks(self, state: State) -> list[Refusal]:
        player = state.active
        if self.hand_index >= len(player.hand):
            return [rules.NO_CARD_IN_HAND]
        card = player.hand[self.hand_index]
        failed = []
        if not card.type.is_minion:
            failed.append(rules.PLACE_ENVIRONMENT if card.type.kind == "environment" else rules.PLACE_SPELL)
        if (state.cost(card) if state.costs else card.mana) > player.mana:
            failed.append(rules.PLACE_MANA)
        if card.type.is_minion and len(state.rows[card.type.home_rows[state.turn]]) >= state.ruleset.row_size:
            failed.append(rules.PLACE_ROW_FULL)
        return failed

    def take_effect(self, state: State) -> None:
        card = state.active.hand.pop(self.hand_index)
        turns.change_mana(state, state.active, -state.cost(card), "5.1")
        table.place(state, card, card.type.home_rows[state.turn], "5.1")
        if state.observed:
            raise_for_card(state, "played", state.active, card)
            machine.settle(state)


@mypyc_attr(allow_interpreted_subclasses=True)
class CardUsesAttack(Move):
    """Attack an enemy minion with one of your own."""

    command = "cardUsesAttack"
    rule = "5.2"
    is_plain = True
    shared_refusals = (
        rules.NO_CARD_ON_TABLE,
        rules.ATTACKER_NOT_OWN,
        rules.CANNOT_BE_AIMED_AT,
        rules.ATTACKER_CANNOT_ATTACK,
    )
    attacker: Attacker
    attacked: Attacked

    def checks(self, state: State) -> list[Refusal]:
        # Two calls of `state.at` would double the cost.
        x, y = self.attacker
        to_x, to_y = self.attacked
        try:
            attacker, target = state.rows[x][y], state.rows[to_x][to_y]
        except IndexError:
            return [rules.NO_CARD_ON_TABLE]
        failed = []
        if attacker.owner != state.turn:
            failed.append(rules.ATTACKER_NOT_OWN)
        if target.owner == state.turn:
            failed.append(rules.ATTACK_NOT_ENEMY)
        if attacker.spent:
            failed.append(rules.ATTACK_SPENT)
        if attacker.frozen:
            failed.append(rules.ATTACK_FROZEN)
        if state.opponent.tanks and not target.tank:
            failed.append(rules.ATTACK_NOT_TANK)
        if attacker.keywords or target.keywords:
            failed += keyword_checks(state, attacker, target)
        return failed

    def take_effect(self, state: State) -> None:
        x, y = self.attacker
        to_x, to_y = self.attacked
        phases.attack(state, state.rows[x][y], state.rows[to_x][to_y])


@mypyc_attr(allow_interpreted_subclasses=True)
class CardUsesAbility(Move):
    """Use a minion's ability on a minion."""

    command = "cardUsesAbility"
    rule = "5.3"
    is_plain = True
    shared_refusals = (
        rules.NO_CARD_ON_TABLE,
        rules.ATTACKER_NOT_OWN,
        rules.NO_ABILITY,
        rules.CANNOT_BE_AIMED_AT,
    )
    attacker: Attacker
    attacked: Attacked

    def checks(self, state: State) -> list[Refusal]:
        x, y = self.attacker
        to_x, to_y = self.attacked
        try:
            user, target = state.rows[x][y], state.rows[to_x][to_y]
        except IndexError:
            return [rules.NO_CARD_ON_TABLE]
        failed = []
        if user.owner != state.turn:
            failed.append(rules.ATTACKER_NOT_OWN)
        if not user.type.has_ability:
            return [*failed, rules.NO_ABILITY]
        hostile = user.type.aims_at_enemies
        if user.frozen:
            failed.append(rules.ABILITY_FROZEN)
        if user.spent or user.marks.attacks_this_turn:
            failed.append(rules.ABILITY_SPENT)
        if not hostile and target.owner != state.turn:
            failed.append(rules.ABILITY_NOT_FRIEND)
        if hostile and target.owner == state.turn:
            failed.append(rules.ABILITY_NOT_ENEMY)
        if hostile and state.opponent.tanks and not target.tank:
            failed.append(rules.ABILITY_NOT_TANK)
        if target.keywords:
            failed += keyword_checks(state, None, target)
        return failed

    def take_effect(self, state: State) -> None:
        x, y = self.attacker
        to_x, to_y = self.attacked
        user, target = state.rows[x][y], state.rows[to_x][to_y]
        user.spent = True
        if state.observed:
            phases.use_ability(state, user, target, -1, "5.3")
        else:
            machine.run(state, Frame(user.type.ability, state.turn, user, {"target": [target]}))


@mypyc_attr(allow_interpreted_subclasses=True)
class UseAttackHero(Move):
    """Attack the enemy hero with one of your minions."""

    suspected_of_ending = True
    command = "useAttackHero"
    rule = "5.4"
    is_plain = True
    shared_refusals = (
        rules.NO_CARD_ON_TABLE,
        rules.ATTACKER_NOT_OWN,
        rules.CANNOT_BE_AIMED_AT,
        rules.ATTACKER_CANNOT_ATTACK,
    )
    attacker: Attacker

    def checks(self, state: State) -> list[Refusal]:
        x, y = self.attacker
        try:
            attacker = state.rows[x][y]
        except IndexError:
            return [rules.NO_CARD_ON_TABLE]
        failed = []
        if attacker.owner != state.turn:
            failed.append(rules.ATTACKER_NOT_OWN)
        if attacker.frozen:
            failed.append(rules.HERO_ATTACK_FROZEN)
        if attacker.spent:
            failed.append(rules.HERO_ATTACK_SPENT)
        if state.opponent.tanks:
            failed.append(rules.HERO_ATTACK_TANK)
        if attacker.keywords:
            failed += keyword_checks(state, attacker, state.opponent.hero)
        return failed

    def take_effect(self, state: State) -> None:
        x, y = self.attacker
        phases.attack(state, state.rows[x][y], state.opponent.hero)


@mypyc_attr(allow_interpreted_subclasses=True)
class UseHeroAbility(Move):
    """Pay for your hero's ability, and use it on a row."""

    command = "useHeroAbility"
    rule = "5.5"
    is_plain = True
    row: AffectedRow

    def checks(self, state: State) -> list[Refusal]:
        hero = state.active.hero
        failed = []
        if (state.cost(hero.card) if state.costs else hero.card.mana) > state.active.mana:
            failed.append(rules.HERO_MANA)
        if hero.spent:
            failed.append(rules.HERO_SPENT)
        if ROW_OWNERS[self.row] == state.turn:
            if hero.type.aims_at_enemies:
                failed.append(rules.HERO_NOT_ENEMY_ROW)
        elif not hero.type.aims_at_enemies:
            failed.append(rules.HERO_NOT_OWN_ROW)
        return failed

    def take_effect(self, state: State) -> None:
        hero = state.active.hero
        hero.spent = True
        turns.change_mana(state, state.active, -state.cost(hero.card), "5.5")
        if state.observed:
            phases.use_ability(state, hero, None, self.row, "5.5")
        else:
            machine.run(state, Frame(hero.type.ability, state.turn, hero, {}, self.row))


@mypyc_attr(allow_interpreted_subclasses=True)
class UseEnvironmentCard(Move):
    """Pay for an environment card in hand, and use it on an enemy row. Classic edition only."""

    command = "useEnvironmentCard"
    rule = "5.6"
    editions = ("classic",)
    is_plain = True
    shared_refusals = (rules.NO_CARD_IN_HAND,)
    hand_index: HandIndex
    row: AffectedRow

    def checks(self, state: State) -> list[Refusal]:
        player = state.active
        if self.hand_index >= len(player.hand):
            return [rules.NO_CARD_IN_HAND]
        card = player.hand[self.hand_index]
        failed = []
        if card.type.kind != "environment":
            failed.append(rules.NOT_ENVIRONMENT)
        if state.cost(card) > player.mana:
            failed.append(rules.ENVIRONMENT_MANA)
        if ROW_OWNERS[self.row] == state.turn:
            failed.append(rules.ENVIRONMENT_NOT_ENEMY_ROW)
        if card.type.needs_mirror_room and table.mirror_row_is_full(state, self.row):
            failed.append(rules.MIRROR_ROW_FULL)
        return failed

    def take_effect(self, state: State) -> None:
        card = state.active.hand.pop(self.hand_index)
        turns.change_mana(state, state.active, -state.cost(card), "5.6")
        if state.observed:
            announce_card(state, "used", "5.6", state.turn, card, row=self.row)
            end_attachments_of(state, card)
            raise_for_card(state, "played", state.active, card)
        state.active.graveyard += (card,)
        machine.run(state, Frame(card.type.ability, state.turn, None, {}, self.row))


@mypyc_attr(allow_interpreted_subclasses=True)
class EndPlayerTurn(Move):
    """End the current player's turn. After both turns a new round starts."""

    command = "endPlayerTurn"
    rule = "3.2"
    is_plain = True

    def take_effect(self, state: State) -> None:
        phases.end_turn(state)
