"""`GameState.key()`: equal for equal positions, and different whenever the future can differ."""

import json
import os
import pickle
import random
import subprocess
import sys
from collections import defaultdict

import pytest

import gamebatch
from gamebatch import GameState, apply, legal_actions, player_view
from gamebatch.replay.rules import find_game
from tests.packs import END, EXPANSION, Table, attack, card, choose, do, hit, on, place, random_scenario
from tests.random_cards import random_game
from tests.support import ROOT, position, read

CLASSIC = [
    "Sentinel",
    "Goliath",
    "The Ripper",
    "Miraj",
    "The Cursed One",
    "Disciple",
    "Firestorm",
    "Heart Hound",
]
ARCANA = [card["name"] for card in read(ROOT / "cards/arcana.json")["cards"] if card["kind"] != "hero"]
POOLS = {
    "classic": CLASSIC,
    "expansion": [*EXPANSION, "Night Piper", "Toll Keeper", "Miraj"],
    "arcana": ARCANA,
}
GAMES = [(pool, seed) for pool in (*POOLS, "random") for seed in range(3)]


def positions(pool, seed, most=60):
    if pool == "random":
        return [state for state, _ in random_game(seed)[1]]
    packs = [] if pool == "classic" else [pool]
    scenario = random_scenario(seed, POOLS[pool], ["Empress Thorina", "General Kocioraw"], packs=packs)
    found, rng = [gamebatch.create_game(scenario)], random.Random(seed)
    while len(found) < most and not found[-1].is_over:
        found.append(apply(found[-1], rng.choice(legal_actions(found[-1]))).state)
    return found


@pytest.mark.parametrize(("pool", "seed"), GAMES)
def test_a_copy_and_a_reloaded_twin_have_the_same_key(pool, seed):
    for state in positions(pool, seed):
        twin = GameState.from_json(json.loads(json.dumps(state.to_json())))
        assert twin.key() == state.key()
        assert hash(state.copy().key()) == hash(state.key())


def renumbered(value, key=None):
    """A save in which every card has another id, and all but the heroes came into play ten places later."""
    if isinstance(value, dict):
        return {name: renumbered(item, name) for name, item in value.items()}
    if isinstance(value, list):
        return [renumbered(item, key) for item in value]
    if key in ("entered", "unit", "inPlay", "attachment", "secret") and type(value) is int and value > 1:
        return value + 10
    return f"other.{value}" if key == "id" and value else value


@pytest.mark.parametrize(("pool", "seed"), GAMES)
def test_ids_and_numbers_of_entry_do_not_count(pool, seed):
    for state in positions(pool, seed)[::2]:
        assert GameState.from_json(renumbered(state.to_json())).key() == state.key()


def future(state, seed, moves=12):
    """All that a random game from here shows, apart from the labels of cards."""
    state, rng, shown = state.copy(), random.Random(seed), []
    for _ in range(moves):
        legal = legal_actions(state)
        for view in (player_view(state, 1), player_view(state, 2)):
            units = [unit for row in view["table"] for unit in row] + [s.pop("hero") for s in view["players"]]
            shown += [[each | {"entered": 0} for each in units], view["players"], view["hand"], view["round"]]
        shown += [legal, state.current_player, state.winner]
        if legal:
            state.step(rng.choice(legal))
    return shown


@pytest.mark.parametrize("pool", [*POOLS, "random"])
def test_move_orders_that_share_a_key_share_their_future(pool):
    rng, met = random.Random(1), 0
    for state in [state for seed in range(2) for state in positions(pool, seed)[12::6]]:
        by_key = defaultdict(dict)
        for _ in range(40):
            twin, line = state.copy(), ()
            while len(line) < 3 and not twin.is_over:
                line += (rng.choice(legal_actions(twin)[:5]),)
                twin.step(line[-1])
            by_key[twin.key()][line] = twin
        for first, *others in [list(found.values()) for found in by_key.values() if len(found) > 1][:3]:
            assert future(others[-1], met) == future(first, met)
            met += 1
    assert met >= 10


def leaves(value):
    """Each number and truth value, as its holder and its key there."""
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        if isinstance(item, dict | list) and key != "packs":
            yield from leaves(item)
        elif isinstance(item, int):
            yield value, key


@pytest.mark.parametrize(("pool", "seed"), GAMES)
def test_a_changed_save_keeps_its_key_only_if_it_keeps_its_future(pool, seed):
    rng, changed = random.Random(seed), 0
    for state in positions(pool, seed)[::4]:
        data = state.to_json()
        found = list(leaves(data))
        for holder, key in [*rng.sample(found, 8), (data, "generator")]:
            old = holder[key]
            holder[key] = not old if isinstance(old, bool) else old + 1
            try:
                twin = GameState.from_json(data)
            except gamebatch.ScenarioError:
                continue
            finally:
                holder[key] = old
            changed += twin.key() != state.key()
            assert twin.key() != state.key() or future(twin, seed) == future(state, seed), key
    assert changed > 20


def after(*moves, cards=(), **setup):
    table = Table(*cards, mana=[9, 9], **setup)
    table.play(*moves)
    return table.state.key()


def test_minions_without_triggers_may_enter_in_any_order():
    hands = [["Goliath", "Sentinel", "Sentinel"], []]
    one = after(place("Goliath"), {"command": "placeCard", "handIdx": 0}, hands=hands)
    other = after({"command": "placeCard", "handIdx": 2}, place("Goliath"), hands=hands)
    assert one == other


def test_the_order_of_two_triggers_counts():
    doubling = do("modify", target="enemyHero", stat="health", amount="enemyHero.health")
    cards = (
        card("A", on("turnEnd", hit("enemyHero")), row="front"),
        card("B", on("turnEnd", doubling), row="back"),
    )
    setup = {"cards": cards, "hands": [["A", "B"], []]}
    assert after(place("A"), place("B"), **setup) != after(place("B"), place("A"), **setup)


def test_the_seed_counts_only_if_a_card_in_the_game_can_use_it():
    dice = card("Dice", on("turnEnd", hit({"from": "enemies", "random": 1})))
    cards = dice, card("Caller", on("placed", do("summon", card="Dice")))
    for name, keys in (("Sentinel", 1), ("Dice", 2), ("Caller", 2)):
        assert len({after(cards=cards, hands=[[], [name]], seed=seed) for seed in (1, 2)}) == keys


def test_an_event_of_this_turn_counts_if_a_trigger_waits_for_the_first():
    healing = do("modify", target="self", stat="health", amount=1)
    cards = [card("Troll", on("damaged", healing, first=True), row="front", health=5)]
    table = Table(*cards, table=[[], ["Troll"], [], ["Sentinel"]])
    table.play(attack({"x": 3, "y": 0}, {"x": 1, "y": 0}))
    assert GameState.from_json(table.state.to_json() | {"thisTurn": []}).key() != table.state.key()


def test_a_pending_choice_and_what_it_has_bound_count():
    inner = do("may", then=hit("chosen"))
    cards = [card("Picker", on("placed", do("choose", then=inner, **{"from": "enemyMinions"})))]
    setup = {"cards": cards, "hands": [["Picker"], []], "table": [["Sentinel", "Sentinel"], [], [], []]}
    lines = [(), (choose(0),), (choose(1),), (choose(0), choose(1))]
    assert len({after(place("Picker"), *line, **setup) for line in lines}) == 4
    assert after(place("Picker"), choose(1), choose(1), **setup) == after(place("Picker"), *lines[3], **setup)


def test_wins_rules_and_the_order_of_a_deck_count():
    state = positions("classic", 0)[0]
    data = state.to_json()
    assert GameState.from_json(data | {"earlierWins": [1, 0]}).key() != state.key()
    data["players"][1]["deck"].reverse()
    assert GameState.from_json(data).key() != state.key()
    keys = {gamebatch.create_game(position(END), edition=name).key() for name in ("lite", "classic")}
    assert len(keys) == 2


def test_a_key_means_the_same_in_another_process():
    states = [state for pool in (*POOLS, "random") for state in positions(pool, 0)[::5]]
    code = "import pickle, sys; sys.exit(any(s.key() != k for s, k in pickle.load(sys.stdin.buffer)))"
    sent = pickle.dumps([(state, state.key()) for state in states])
    environment = os.environ | {"PYTHONHASHSEED": "7"}
    subprocess.run([sys.executable, "-c", code], input=sent, env=environment, cwd=ROOT, check=True)


def test_a_game_without_a_key_of_its_own_gets_one():
    def played(*cells):
        state = gamebatch.create_game({"games": [{"actions": []}]}, rules=ROOT / "tests/games/tic_tac_toe.py")
        moves = legal_actions(state)
        for cell in cells:
            state = apply(state, moves[cell]).state
        return state.key()

    assert played(0, 4, 8) == played(8, 4, 0)
    assert len({played(0, 4, 8), played(4, 0, 8), played(0, 4), played()}) == 4


def test_boats_has_a_key_for_each_position():
    contest, rng = find_game("boats").contest(), random.Random(1)
    game = contest.game
    state, keys = game.new_state(contest.deal(rng).setup), set()
    for _ in range(10):
        assert game.key(state.copy()) == game.key(state)
        keys.add(game.key(state))
        answers = {player: contest.random_choice(state, player, rng) for player in state.players_to_move()}
        contest.combine(state, answers).perform(state)
    assert len(keys) == 10
