"""Rounds, turns and the end of the game (section 3 of the rules)."""

from gamebatch.games.gwentstone.core.events import announce, announce_card, announce_time, announce_unit
from gamebatch.games.gwentstone.core.rules import GAME_OVER, MAX_ROUND_MANA
from gamebatch.games.gwentstone.core.state import NOTHING_YET, Player, State


def start_round(state: State) -> None:
    state.round += 1
    mana = min(state.round, MAX_ROUND_MANA)
    for player in state.players:
        change_mana(state, player, mana, "3.1")
        draw(state, player, "3.1")
    if state.observed:
        announce_time(state, "roundStart", "3.1", None, round=state.round)


def change_mana(state: State, player: Player, amount: int, rule: str) -> None:
    player.mana += amount
    if state.observed and amount:
        announce(state, "manaChanged", rule, player.number, amount=amount, mana=player.mana)


def draw(state: State, player: Player, rule: str) -> None:
    if player.deck:
        card = player.deck.popleft()
        player.hand.append(card)
        if state.observed:
            announce_card(state, "drawn", rule, player.number, card)


def pass_turn(state: State) -> None:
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
    state.give_turn_to(state.opponent.number)
    if state.turn == state.starting_player:
        start_round(state)


def end_if_a_hero_fell(state: State) -> None:
    one, two = state.players
    if one.hero.health <= 0 or two.hero.health <= 0:
        winner = 1 if one.hero.health > 0 else 2 if two.hero.health > 0 else None
        end_game(state, winner, "3.4" if winner else "9.7")


def end_game(state: State, winner: int | None, rule: str) -> None:
    state.is_over = True
    state.winner = winner
    state.halt = GAME_OVER
    state.stack.clear()
    state.raised.clear()
    announce(state, "gameEnded", rule, winner)
