"""Rounds, turns and the end of the game (section 3 of the rules)."""

from gamebatch.games.gwentstone.engine.events import (
    announce,
    announce_card,
    announce_time,
    announce_unit,
    end_attachments_of,
    raise_for_card,
    with_card,
)
from gamebatch.games.gwentstone.engine.history import recalled
from gamebatch.games.gwentstone.engine.pieces import Card
from gamebatch.games.gwentstone.engine.proposals import may_happen
from gamebatch.games.gwentstone.engine.rules import GAME_OVER, MAX_STAT
from gamebatch.games.gwentstone.engine.state import NOTHING_YET, Player, State


def start_round(state: State) -> None:
    """Give each player the round's mana and cards. The first round also deals the opening hand."""
    state.round += 1
    ruleset = state.ruleset
    mana = state.round if state.round < ruleset.max_round_mana else ruleset.max_round_mana
    if ruleset.has_usual_rounds and not state.observed:
        # Most games come this way, which spares them four calls.
        for player in state.players:
            player.mana += mana
            if player.deck:
                player.hand.append(player.deck.popleft())
        return
    cards = ruleset.settings.cards_per_round
    if state.round == 1:
        cards += ruleset.settings.opening_hand
    for player in state.players:
        change_mana(state, player, mana, "3.1")
        for _ in range(cards):
            draw(state, player, "3.1")
    if state.observed:
        announce_time(state, "roundStart", "3.1", None, round=state.round)


def change_mana(state: State, player: Player, amount: int, rule: str) -> None:
    """Add or take mana. What would go over the cap on stored mana is lost."""
    if amount > 0:
        amount = _gain(state, player, amount)
    player.mana += amount
    if state.observed and amount:
        # The mana that is left would tell what a secret cost.
        seen_by = {"seenBy": [player.number]} if state.attached and state.has_secret(player.number) else {}
        announce(state, "manaChanged", rule, player.number, amount=amount, mana=player.mana, **seen_by)
        if amount > 0:
            raise_for_card(state, "manaGained", player, None, amount)


def _gain(state: State, player: Player, offered: int) -> int:
    amount = min(
        may_happen(state, "wouldGainMana", player.hero, with_card(None), offered) or 0, MAX_STAT - player.mana
    )
    if (cap := state.ruleset.settings.max_mana) is not None:
        amount = min(amount, cap - player.mana)
        _limit_hidden_payments(state, player, cap - player.mana - amount)
    return amount


def _limit_hidden_payments(state: State, player: Player, room: int) -> None:
    """The opponent sees the mana as if secrets were free, so that sum must stop at the cap too."""
    limited = []
    for attached in state.attached:
        paid = attached.paid
        if attached.owner == player.number:
            paid = min(paid, room)
            room -= paid
        limited.append(attached if paid == attached.paid else attached._replace(paid=paid))
    state.attached = tuple(limited)


def draw(state: State, player: Player, rule: str) -> None:
    """Move the top card of a player's deck to their hand, if there is one."""
    if state.observed and may_happen(state, "wouldDraw", player.hero, with_card(None)) is None:
        return
    if player.deck:
        card = player.deck.popleft()
        if state.ruleset.settings.hand_limit and discard_if_hand_is_full(state, player, card, rule):
            return
        player.hand.append(card)
        if state.observed:
            announce_card(state, "drawn", rule, player.number, card)
            raise_for_card(state, "drawn", player, card)
    elif "emptyDraw" in state.ruleset.trigger_events:
        earlier = sum([past.times for past in recalled(state, ("emptyDraw", player.number, "thisGame"))])
        announce(state, "emptyDraw", "11.5", player.number)
        raise_for_card(state, "emptyDraw", player, None, earlier + 1)


def discard(state: State, player: Player, card: Card, rule: str) -> None:
    """Take a card out of a hand, for good."""
    if may_happen(state, "wouldDiscard", player.hero, with_card(card)) is not None and card in player.hand:
        player.hand.remove(card)
        _announce_discard(state, player, card, rule)


def _announce_discard(state: State, player: Player, card: Card, rule: str) -> None:
    end_attachments_of(state, card)
    announce_card(state, "discarded", rule, player.number, card)
    raise_for_card(state, "discarded", player, card)


def discard_if_hand_is_full(state: State, player: Player, card: Card, rule: str) -> bool:
    """Discard a card that is on its way to a full hand, and say whether that happened."""
    limit = state.ruleset.settings.hand_limit
    if limit is None or len(player.hand) < limit:
        return False
    _announce_discard(state, player, card, rule)
    return True


def pass_turn(state: State, is_extra: bool = False) -> None:
    """Thaw and ready the active player's units. The next turn is the opponent's, unless it is extra."""
    player = state.active
    player.hero.spent = False
    for row in player.rows:
        for minion in row:
            minion.spent = False
            if minion.frozen:
                minion.frozen = False
                if state.observed:
                    announce_unit(state, "thawed", "3.2", minion)
    state.this_turn = NOTHING_YET
    if is_extra:
        return
    state.active, state.opponent = state.opponent, player
    state.turn = state.active.number
    if state.turn == state.starting_player:
        start_round(state)


def end_if_a_hero_fell(state: State) -> None:
    """End the game if a hero has no health left. It is a draw if neither has."""
    one, two = state.players
    if one.hero.health > 0 and two.hero.health > 0:
        return
    if one.hero.health > 0:
        end_game(state, one.number, "3.4")
    elif two.hero.health > 0:
        end_game(state, two.number, "3.4")
    else:
        end_game(state, None, "9.7")


def end_game(state: State, winner: int | None, rule: str) -> None:
    """End the game, and drop the effects that were still to resolve. No winner means a draw."""
    if state.is_over:
        return
    state.is_over = True
    state.winner = winner
    state.halt = GAME_OVER
    state.stack.clear()
    state.raised.clear()
    announce(state, "gameEnded", rule, winner)
