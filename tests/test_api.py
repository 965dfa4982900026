import copy
import json
import pickle
import random
import re
from collections import Counter
from itertools import product

import pytest

import gamebatch
from benchmarks.workload import unplayed_scenario
from gamebatch import GameState, apply, legal_actions, player_view, sample_state
from gamebatch.games.gwentstone.engine.rules import REFUSALS
from tests.mutation import mutated
from tests.packs import END, Table, card, choose, do, on, place, random_positions
from tests.support import ROOT, plain_scenario, position, read

POSITIONS = [pair for seed in range(8) for pair in random_positions(seed)]
PAUSED = [state for state, _ in POSITIONS if player_view(state, 1)["choice"]]


def every_command(hand_size):
    places = [{"x": x, "y": y} for x in range(4) for y in range(5)]
    for index in range(hand_size + 1):
        yield {"command": "placeCard", "handIdx": index}
        yield from ({"command": "useEnvironmentCard", "handIdx": index, "affectedRow": x} for x in range(4))
    for command, attacker, attacked in product(("cardUsesAttack", "cardUsesAbility"), places, places):
        yield {"command": command, "cardAttacker": attacker, "cardAttacked": attacked}
    yield from ({"command": "useAttackHero", "cardAttacker": attacker} for attacker in places)
    yield from ({"command": "useHeroAbility", "affectedRow": x} for x in range(4))
    yield from (END, *map(choose, range(20)))


def test_the_public_names():
    documented = (ROOT / "docs" / "api.md").read_text("utf-8")
    assert [
        name for name in gamebatch.__all__ if not getattr(gamebatch, name) or name not in documented
    ] == []


def test_legal_actions_are_exactly_what_apply_accepts():
    for state in [state for state, _ in POSITIONS[::29]] + PAUSED[:3]:
        before = state.to_json()
        accepted = [command for command in every_command(16) if apply(state, command).ok]
        listed = [move.to_json() for move in legal_actions(state)]
        assert sorted(map(json.dumps, listed)) == sorted(map(json.dumps, accepted))
        assert (state.to_json(), legal_actions(state.copy())) == (before, legal_actions(state))


@pytest.mark.parametrize("edition", ["lite", "classic"])
def test_no_listed_move_is_refused_where_the_checks_are_spared(edition):
    rng = random.Random(1)
    scenario = unplayed_scenario(rng, 20, edition, deck_size=20)
    for game in range(20):
        state = gamebatch.create_game(scenario, game)
        while state.round < 40 and (moves := legal_actions(state)):
            assert [move for move in moves if move.refusal(state._state)] == []
            state.step(rng.choice(moves))


def test_a_result_is_true_only_if_the_move_was_made():
    state = gamebatch.create_game(position())
    assert gamebatch.apply(state, {"command": "endPlayerTurn"})
    assert not gamebatch.apply(state, {"command": "useHeroAbility", "affectedRow": 0})


def test_a_finished_game_has_no_moves_and_step_raises():
    state = gamebatch.create_game(position(table=[[], [], [], ["Berserker"]], heroHealth=[9, 2]))
    state.step({"command": "useAttackHero", "cardAttacker": "Berserker"})
    assert (state.is_over, state.winner, legal_actions(state)) == (True, 1, [])
    with pytest.raises(gamebatch.IllegalMove, match=r"rule 5\.0\.1"):
        state.step(END)


def test_bad_arguments_are_clear_errors():
    state = gamebatch.create_game(plain_scenario())
    calls = {
        "is a query": lambda: apply(state, {"command": "getPlayerTurn"}),
        "only in the classic": lambda: apply(
            state, {"command": "useEnvironmentCard", "handIdx": 0, "affectedRow": 0}
        ),
        "there is no game -1": lambda: gamebatch.create_game(plain_scenario(), -1),
        "expected 1 or 2": lambda: player_view(state, 0),
        "newer than": lambda: GameState.from_json(state.to_json() | {"formatVersion": 3}),
        "generator": lambda: GameState.from_json(player_view(state, 1)),
    }
    for message, call in calls.items():
        with pytest.raises(gamebatch.ScenarioError, match=message):
            call()


def test_every_cited_rule_is_on_the_rules_page_and_every_event_in_the_docs():
    page, api = ((ROOT / "docs" / name).read_text("utf-8") for name in ("rules.md", "api.md"))
    events = [event for state, move in POSITIONS for event in apply(state, move).events]
    numbered = set(re.findall(r"(?:\*\*|^\| )(\d[\d.]+)", page, re.MULTILINE))
    assert {*REFUSALS, *(event["rule"] for event in events)} <= numbered
    assert [name for name in {event["event"] for event in events} if f"`{name}`" not in api] == []


@pytest.mark.parametrize(
    "reload",
    [
        lambda state: GameState.from_json(json.loads(json.dumps(state.to_json()))),
        lambda state: pickle.loads(pickle.dumps(state)),
        copy.deepcopy,
    ],
    ids=["json", "pickle", "copy"],
)
def test_a_twin_reloaded_at_every_step_plays_the_same_game(reload):
    assert len(PAUSED) > 30
    for seed in range(4):
        original = twin = None
        for state, move in random_positions(seed):
            original, twin = original or state.copy(), reload(twin or state)
            assert apply(twin, move).events == apply(original, move).events
            original.step(move)
            twin.step(pickle.loads(pickle.dumps(move)))
            assert twin.to_json() == original.to_json()


def test_a_state_saved_in_format_1_still_plays_on():
    state = GameState.from_json(read(ROOT / "tests" / "stored" / "state-1.json"))
    for option in ("Warden", "Ember Archer", "King Mudface"):
        state.step(choose(option))
    view = player_view(state, 2)
    assert (view["players"][1]["hero"]["health"], [held["name"] for held in view["hand"]]) == (28, ["Miraj"])


def rearranged(state, viewer, rng):
    """The same game with another seed, other ids, and the cards that the viewer cannot see moved about."""
    data = state.to_json()
    own, other = data["players"][viewer - 1], data["players"][2 - viewer]
    rng.shuffle(own["deck"])
    hidden = rng.sample(other["hand"] + other["deck"], len(other["hand"] + other["deck"]))
    other["hand"], other["deck"] = hidden[: len(other["hand"])], hidden[len(other["hand"]) :]
    return GameState.from_json(json.loads(json.dumps(data | {"generator": 1}).replace(".deck", ".moved")))


def test_hidden_cards_change_neither_a_view_nor_a_sample():
    rng = random.Random(1)
    for state, viewer in product([state for state, _ in POSITIONS[::11]] + PAUSED, (1, 2)):
        view, other = player_view(state, viewer), player_view(rearranged(state, viewer, rng), viewer)
        assert json.dumps(view) == json.dumps(other)
        guess = sample_state(view, random.Random(5))
        assert guess.to_json() == sample_state(other, random.Random(5)).to_json()
        assert player_view(guess, viewer) == view
        if state.current_player == viewer:
            assert legal_actions(guess) == legal_actions(state)
        assert apply(guess, legal_actions(guess)[-1]).ok


def test_a_card_that_the_opponent_picked_in_secret_stays_secret(cli):
    effect = do(
        "choose",
        then=do("may", by="opponent", then=do("play", card="chosen")),
        **{"from": {"from": "hand", "where": "it.minion"}},
    )
    views = []
    for pick in ("Miraj", "Warden"):
        game = Table(card("A", on("placed", effect)), hands=[["A", "Miraj", "Firestorm", "Warden"], []])
        game.play(place("A"), choose(pick))
        views.append(player_view(game.state, 2))
    assert views[0] == views[1]
    guesses = (apply(sample_state(views[0], random.Random(seed)), choose("yes")) for seed in range(12))
    assert {guess.events[-1]["name"] for guess in guesses} == {"Miraj", "Warden"}


def test_results_share_nothing_with_the_engine():
    state = gamebatch.create_game(plain_scenario())
    before = state.to_json()
    player_view(state, 1)["hand"][0]["colors"].append("Plaid")
    state.to_json()["players"][0]["hand"].clear()
    legal_actions(state)[0].to_json().clear()
    apply(state, {"command": "placeCard", "handIdx": 9}).state.step(END)
    assert (state.to_json(), legal_actions(state)[0].to_json()["command"]) == (before, "placeCard")


def test_a_damaged_save_is_refused_or_plays_on():
    rng = random.Random(4)
    outcomes = Counter()
    for _ in range(600):
        data = rng.choice(PAUSED).to_json()
        data = (
            data | {"resolving": mutated(data["resolving"], rng)}
            if rng.random() < 0.7
            else mutated(data, rng)
        )
        try:
            state = GameState.from_json(data)
        except gamebatch.ScenarioError:
            outcomes["refused"] += 1
            continue
        outcomes["played"] += 1
        player_view(state, 1)
        assert all(apply(state, move).ok for move in legal_actions(state))
    assert min(outcomes["refused"], outcomes["played"]) > 50
