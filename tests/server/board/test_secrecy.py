"""What a browser is sent is the same in two games that differ only in what its user may not know."""

import json
import random
import re
from collections import deque

import pytest

from gamebatch.games.gwentstone.engine.modifiers import recompute
from gamebatch.games.gwentstone.engine.pieces import Card
from gamebatch.kit.state import may_know
from tests.packs import card, do, on
from tests.server.board.games import KINDS, dealt, follow, gestures, make, rules_and_setup, staged

REAL_ID = re.compile(r"\bp[12]\.\w")
# Events that show a card which was hidden.
SHOWING = ("placed", "summoned", "discarded", "revealed", "spellCast", "used", "sent", "drawn", "noRoom")


def sent_to(viewer, game, gestures_to_try=()):
    """All that a viewer can get: the frame, the log, and on their move the answer to each gesture."""
    answers = []
    if game.state.current_player == viewer:
        moves = (game.move_for(*gesture) for gesture in gestures_to_try)
        answers = [move and (move.refusal(game.state) or "legal") for move in moves]
    return json.dumps([game.frame(viewer), game.log(viewer), answers])


def disguised(state, viewer, rng):
    """A copy with another seed, other decks, and other hands and secrets for all but the viewer."""
    twin = state.copy()
    twin.generator = rng.getrandbits(40)
    secrets = [each for each in state.ruleset.cards.values() if each.kind == "secret"]
    for player in twin.players:
        # A player who searches a deck is shown what it holds.
        swaps_hand = player.number != viewer and not (state.choice and state.choice.player == viewer)
        cards = [*player.deck, *(player.hand if swaps_hand else ())]
        rng.shuffle(cards)
        if swaps_hand:
            player.hand, cards = cards[: len(player.hand)], cards[len(player.hand) :]
        player.deck = deque(cards)
    attached = []
    for each in twin.attached:
        if each.secret and each.owner != viewer:
            other = rng.choice(secrets)
            twin.player(each.owner).mana += each.paid
            secret = Card("p9.other", other, other.defaults)
            each = each._replace(secret=secret, lasting=other.lastings[0], paid=0)
        attached.append(each)
    twin.attached = tuple(attached)
    if twin.ruleset.is_rich:
        recompute(twin)
    return twin


def play_randomly(rules, game, rng, most=60):
    """Yields each move before it is made."""
    for _ in range(most):
        if game.state.is_over:
            return
        move = rng.choice(rules.legal_moves(game.state))
        yield move
        assert game.play(move) is None


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", range(3))
def test_hidden_cards_change_no_frame_offer_or_refusal(kind, seed):
    rules, setup = dealt(kind, seed)
    rng, game = random.Random(seed), follow(rules, setup)
    for _ in play_randomly(rules, game, rng):
        state = game.state
        tries = gestures(game.frame(None))
        tries = rng.sample(tries, min(len(tries), 6))
        for viewer in (0, 1, 2):
            twin = disguised(state, viewer, rng)
            real = sent_to(viewer, game, tries)
            game.state = twin
            assert sent_to(viewer, game, tries) == real
            game.state = state
            assert not REAL_ID.search(real)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", range(3))
def test_a_move_that_shows_no_card_is_told_alike_whatever_is_hidden(kind, seed):
    rules, setup = dealt(kind, seed)
    rng, game, compared = random.Random(seed), follow(rules, setup), 0
    for move in play_randomly(rules, game, rng):
        for viewer in (0, 1, 2) if not game.state.choice else ():
            pair = [follow(rules, setup), follow(rules, setup)]
            pair[0].state, pair[1].state = game.state.copy(), disguised(game.state, viewer, rng)
            pair[1].state.generator = game.state.generator
            # The viewer's own draws are theirs to see.
            if viewer:
                pair[1].state.player(viewer).deck = game.state.player(viewer).deck.copy()
            for each in pair:
                each.frame(viewer)
            if any(each.play(move) for each in pair):
                continue
            if len({outcome_seen(each.state) for each in pair}) == 1 and not shows_a_card(pair, viewer):
                assert sent_to(viewer, pair[0]) == sent_to(viewer, pair[1])
                compared += 1
    assert compared > 20


def outcome_seen(state):
    """An effect may depend on hidden cards by the rules, as a search that finds nothing does."""
    sides = [(len(side.hand), len(side.deck), len(side.graveyard)) for side in state.players]
    return repr(
        (
            sides,
            state.current_player,
            bool(state.choice),
            [(unit.type.name, unit.attack, unit.health) for unit in state.units()],
        )
    )


def shows_a_card(pair, viewer):
    """Whether the two games have put different cards on the table or in a graveyard, or the viewer's hand."""

    def shown(game):
        choice = game.state.choice
        offered = choice.options if choice and choice.player == viewer else []
        sides = game.state.players
        cards = [unit.card for unit in game.state.units()] + [
            each for side in sides for each in side.graveyard
        ]
        cards += [each.secret for each in game.state.attached if each.secret and each.owner == viewer]
        cards += game.state.player(viewer).hand if viewer else []
        named = [
            told.event["card"]
            for told in game.latest
            if told.event["event"] in SHOWING and may_know(viewer, told.seen_by)
        ]
        return [each.id for each in cards + [each for each in offered if isinstance(each, Card)]], named

    return shown(pair[0]) != shown(pair[1])


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", range(3))
def test_a_cards_place_in_the_written_deck_changes_nothing_that_is_sent(kind, seed):
    rules, setup = dealt(kind, seed)
    rng = random.Random(seed)
    decks = [
        [held.with_id(other.id) for held, other in zip(deck, rng.sample(deck, len(deck)), strict=True)]
        for deck in setup.decks
    ]
    game, twin = follow(rules, setup), follow(rules, setup._replace(decks=tuple(decks)))
    for move in play_randomly(rules, game, rng):
        for viewer in (0, 1, 2):
            assert sent_to(viewer, game) == sent_to(viewer, twin)
        twin.play(move)


def told_to(viewer, scenario, *made):
    game = follow(*rules_and_setup(scenario))
    told = [sent_to(viewer, game)]
    for gesture in made:
        make(game, *gesture)
        told.append(sent_to(viewer, game))
    return told


@pytest.mark.parametrize("viewer", [0, 2])
def test_which_secret_was_set_and_its_cost_stay_hidden_through_later_payments(viewer):
    trap = {"kind": "secret", "triggers": [on("wouldAttack", do("cancel"), of="enemyMinion")]}
    secrets = trap | {"name": "Cheap", "mana": 0}, trap | {"name": "Dear", "mana": 3}
    made = [("castSpell", "hand:1:0", ""), ("placeCard", "hand:1:0", ""), *[("endPlayerTurn", "", "")] * 2]

    def told(viewer):
        return [
            told_to(viewer, staged(*secrets, hands=[[name, "Warden"], []]), *made)
            for name in ("Cheap", "Dear")
        ]

    cheap, dear = told(viewer)
    assert cheap == dear
    cheap, dear = told(1)
    assert cheap != dear


@pytest.mark.parametrize("viewer", [0, 2])
def test_a_tie_among_hidden_cards_is_not_told(viewer):
    haggler = card("Haggler", on("placed", do("buff", target={"from": "hand", "most": "it.mana"}, cost=-1)))
    tied, untied = (
        told_to(viewer, staged(haggler, hands=[["Haggler", *hand], []]), ("placeCard", "hand:1:0", ""))
        for hand in (["Warden", "Warden"], ["Warden", {"name": "Warden", "mana": 7}])
    )
    assert tied == untied


def test_a_card_cannot_be_followed_through_a_hand_within_one_move():
    """The other player sends a Warden back, and plays either that one or a second copy."""
    bounce = do("move", card={"from": "friendlyMinions", "where": "it.tank"}, to="hand")
    told = []
    for which in ({"first": 1}, {"last": 1}):
        juggler = card("Juggler", on("placed", [bounce, do("play", card={"from": "hand", **which})]))
        scenario = staged(juggler, table=[[], [], ["Warden"], []], hands=[["Juggler", "Warden"], []])
        told.append(told_to(2, scenario, ("placeCard", "hand:1:0", "")))
    assert "Warden goes from the table" in told[0][1]
    assert told[0] == told[1]
