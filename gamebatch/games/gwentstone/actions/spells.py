"""Casting spells and secrets (rule 5.8). A game has these commands only if it has such cards."""

from typing import ClassVar

from gamebatch.games.gwentstone.actions.arguments import AffectedRow, Attacked, HandIndex
from gamebatch.games.gwentstone.actions.base import Move, keyword_checks
from gamebatch.games.gwentstone.engine import machine, phases, rules, turns, zones
from gamebatch.games.gwentstone.engine.events import announce_card, end_attachments_of, raise_for_card
from gamebatch.games.gwentstone.engine.pieces import Unit
from gamebatch.games.gwentstone.engine.state import ROW_OWNERS, State
from gamebatch.kit import Refusal


class _Cast(Move):
    rule = "5.8"
    shared_refusals: ClassVar[tuple[Refusal, ...]] = (rules.NO_CARD_IN_HAND,)
    # The aims of the cards that this command casts.
    aims: ClassVar[tuple[str, ...]]
    hand_index: HandIndex

    def card_checks(self, state: State, target_owner: int = 0) -> list[Refusal]:
        if self.hand_index >= len(state.active.hand):
            return [rules.NO_CARD_IN_HAND]
        card = state.active.hand[self.hand_index]
        if card.type.kind not in ("spell", "secret"):
            return [rules.NOT_SPELL]
        if card.type.aim not in self.aims:
            return [rules.SPELL_AIM]
        failed = []
        if state.cost(card) > state.active.mana:
            failed.append(rules.SPELL_MANA)
        if card.type.aim in ("enemyMinion", "enemyRow") and target_owner == state.turn:
            failed.append(rules.SPELL_NOT_ENEMY)
        if card.type.aim in ("friendlyMinion", "friendlyRow") and target_owner != state.turn:
            failed.append(rules.SPELL_NOT_OWN)
        return failed

    def cast(self, state: State, target: Unit | None = None, row: int = -1) -> None:
        player = state.active
        card = player.hand.pop(self.hand_index)
        cost = state.cost(card)
        end_attachments_of(state, card)
        if card.type.kind == "secret":
            # It is set first, so that the payment is hidden with it.
            zones.set_secret(state, card, player, self.rule, cost)
            turns.change_mana(state, player, -cost, self.rule)
            raise_for_card(state, "played", player, card)
            machine.settle(state)
            return
        turns.change_mana(state, player, -cost, self.rule)
        aim = {"target": target.card.id} if target else {"row": row} if row >= 0 else {}
        announce_card(state, "spellCast", self.rule, player.number, card, **aim)
        player.graveyard += (card,)
        raise_for_card(state, "played", player, card)
        phases.cast(state, card, target, row)


class CastSpell(_Cast):
    """Pay for a secret in hand, or a spell that is aimed at nothing, and cast it."""

    command = "castSpell"
    aims = ("nothing",)

    def checks(self, state: State) -> list[Refusal]:
        return self.card_checks(state)

    def take_effect(self, state: State) -> None:
        self.cast(state)


class CastSpellOnMinion(_Cast):
    """Pay for a spell in hand, and cast it at a minion. Tanks do not matter."""

    command = "castSpellOnMinion"
    aims = ("enemyMinion", "friendlyMinion", "anyMinion")
    shared_refusals = (rules.NO_CARD_IN_HAND, rules.NO_CARD_ON_TABLE, rules.CANNOT_BE_AIMED_AT)
    attacked: Attacked

    def checks(self, state: State) -> list[Refusal]:
        target = state.at(self.attacked)
        if target is None:
            return [
                rules.NO_CARD_IN_HAND if self.hand_index >= len(state.active.hand) else rules.NO_CARD_ON_TABLE
            ]
        return self.card_checks(state, target.owner) + keyword_checks(state, None, target)

    def take_effect(self, state: State) -> None:
        self.cast(state, target=state.minion(self.attacked))


class CastSpellOnRow(_Cast):
    """Pay for a spell in hand, and cast it at a row, which may be empty."""

    command = "castSpellOnRow"
    aims = ("enemyRow", "friendlyRow", "anyRow")
    row: AffectedRow

    def checks(self, state: State) -> list[Refusal]:
        return self.card_checks(state, ROW_OWNERS[self.row])

    def take_effect(self, state: State) -> None:
        self.cast(state, row=self.row)
