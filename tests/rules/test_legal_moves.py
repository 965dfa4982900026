"""A move's checks are its legality and their order. Nothing else may disagree with them."""

import random

import pytest

from gamebatch.documents.document import from_value
from gamebatch.games.gwentstone.actions.legal_moves import legal_moves
from gamebatch.games.gwentstone.cards.house_rules import usual_order
from gamebatch.games.gwentstone.cards.rulesets import requested_ruleset
from gamebatch.kit import Options
from gamebatch.replay.loading import read_settled


def positions(edition, packs):
    """Those of random games, with decks from all the cards there are."""
    rng, options = random.Random(0), Options(edition, packs=packs)
    cards = requested_ruleset(options, edition).playable_cards()
    heroes = [card.name for card in cards if card.kind == "hero"]
    held = [card.name for card in cards if card.kind != "hero" and not card.is_token]
    for seed in range(12):
        decks = {"decks": [rng.choices(held, k=20)]}
        start = {
            "playerOneHero": rng.choice(heroes),
            "playerTwoHero": rng.choice(heroes),
            "shuffleSeed": seed,
        }
        games = [{"startGame": start, "actions": []}]
        written = {"playerOneDecks": decks, "playerTwoDecks": decks, "games": games}
        scenario = read_settled(from_value("a.json", written), options)
        state = scenario.rules.new_state(scenario.games[0].setup)
        while not state.is_over and state.round < 15:
            yield state
            rng.choice(legal_moves(state)).perform(state)
        yield state


@pytest.mark.parametrize(
    ("edition", "packs"), [("lite", ()), ("classic", ()), ("classic", ("expansion",)), ("lite", ("arcana",))]
)
def test_the_legal_moves_and_the_order_of_checks_follow_from_the_checks(edition, packs):
    for state in positions(edition, packs):
        moves = [move for cls in state.ruleset.moves.values() for move in cls.candidates(state)]
        assert legal_moves(state) == [move for move in moves if move.refusal(state) is None]
        orders = {command: usual_order(command) for command in state.ruleset.moves}
        for move in moves:
            failed = [refusal.rule for refusal in move.checks(state)]
            assert failed == [rule for rule in orders[move.command] if rule in failed]
