"""Saves, secrecy, legal moves and modifiers, on cards that are put together at random."""

import json
import random
from collections import Counter
from itertools import product

import pytest

import gamebatch
from gamebatch import GameState, apply, legal_actions, player_view, sample_state
from gamebatch.games.gwentstone.engine import machine
from gamebatch.system.compiled import IS_COMPILED
from tests.mutation import mutated
from tests.packs import END, Table, card, choose, do, on, place
from tests.random_cards import FAR, random_game

# In the last three, a view must agree with cards that its player has seen in a deck.
SEEDS = [*range(9), 31, 69, 70]
ALL_SEEDS = [*SEEDS, *range(FAR, FAR + 10), FAR + 30]


@pytest.mark.parametrize("seed", ALL_SEEDS)
def test_a_reloaded_twin_plays_the_same_game(seed):
    for state, move in random_game(seed)[1]:
        twin = GameState.from_json(json.loads(json.dumps(state.to_json())))
        assert (twin.to_json(), legal_actions(twin)) == (state.to_json(), legal_actions(state))
        assert twin.key() == state.key()
        ours, theirs = apply(state, move), apply(twin, move)
        assert (theirs.events, theirs.state.to_json()) == (ours.events, ours.state.to_json())


@pytest.mark.parametrize("seed", ALL_SEEDS)
def test_a_sample_gives_its_view_back_and_plays_on(seed):
    rng = random.Random(seed)
    for (state, _), viewer in product(random_game(seed)[1], (1, 2)):
        view = player_view(state, viewer)
        guess = sample_state(view, rng)
        assert player_view(guess, viewer) == view
        if state.current_player == viewer:
            assert legal_actions(guess) == legal_actions(state)
        assert apply(guess, rng.choice(legal_actions(guess))).ok


def rearranged(state, viewer, rng):
    """The same game with shuffled decks, and other cards for the opponent's hand, secrets and made cards."""
    data = state.to_json()
    other = data["players"][2 - viewer]
    for number, side in enumerate(data["players"], 1):
        zones = ["deck"] if number == viewer else ["deck", "hand"]
        places = [(zone, index) for zone in zones for index in range(len(side[zone]))]
        cards = [side[zone][index] for zone, index in places]
        for (zone, index), held in zip(places, rng.sample(cards, len(cards)), strict=True):
            is_made = held.get("knownTo") == 3 - viewer
            side[zone][index] = {"name": "Sentinel", "knownTo": 3 - viewer} if is_made else held
    for each in data.get("attached", ()):
        spare = [at for at, held in enumerate(other["deck"]) if held["name"].startswith("Secret")]
        if "secret" in each and each["owner"] != viewer and spare:
            each["secret"], other["deck"][spare[0]] = other["deck"][spare[0]], each["secret"]
            other["mana"], each["paid"] = other["mana"] + each["paid"], 0
    return GameState.from_json(data | {"generator": 1})


@pytest.mark.parametrize("seed", SEEDS)
def test_hidden_cards_do_not_change_a_view(seed):
    rng = random.Random(seed)
    for (state, _), viewer in product(random_game(seed)[1][::2], (1, 2)):
        # A player who is in the middle of an effect may have seen cards of a deck.
        view = player_view(state, viewer)
        seen = json.dumps(view["resolving"])
        if '"card": {' not in seen and '"now"' not in seen:
            assert player_view(rearranged(state, viewer, rng), viewer) == view


@pytest.mark.parametrize("seed", SEEDS[:4])
def test_legal_spells_and_choices_are_exactly_what_apply_accepts(seed):
    for state, _ in random_game(seed)[1][::7]:
        commands = [END, *map(choose, range(40))]
        for index in range(len(player_view(state, state.current_player)["hand"]) + 1):
            commands += [{"command": name, "handIdx": index} for name in ("placeCard", "castSpell")]
            for x in range(4):
                commands.append({"command": "castSpellOnRow", "handIdx": index, "affectedRow": x})
                aims = ({"cardAttacked": {"x": x, "y": y}} for y in range(5))
                commands += [{"command": "castSpellOnMinion", "handIdx": index, **aim} for aim in aims]
        places = [{"x": x, "y": y} for x in range(4) for y in range(5)]
        commands += [
            {"command": "cardUsesAttack", "cardAttacker": a, "cardAttacked": b}
            for a, b in product(places, places)
        ]
        tried = {command["command"] for command in commands} | {"castSpellOnMinion"}
        listed = [move.to_json() for move in legal_actions(state) if move.to_json()["command"] in tried]
        accepted = [command for command in commands if apply(state, command).ok]
        assert sorted(map(json.dumps, listed)) == sorted(map(json.dumps, accepted))


def naive_stats(state, cards):
    """Rules 10.2 and 10.3, from the cards as written: bases, then buffs, then auras from the oldest on."""
    minions = state.minions()
    stats, auras = {}, []
    for unit in minions:
        record = (
            {}
            if unit.type.is_silenced
            else cards.get(unit.type.name, {"keywords": ["tank"] * unit.type.tank})
        )
        stats[unit] = {
            "attack": unit.base("attack"),
            "health": unit.base("health"),
            "words": set(record.get("keywords", ())),
        }
        auras += [(unit.entered, unit.owner, unit, unit.row, aura) for aura in record.get("auras", ())]
    costs = {held: held.mana for player in state.players for held in (*player.hand, player.hero.card)}

    def add(target, written):
        if target in costs:
            costs[target] += written.get("cost", 0)
        elif target in stats:
            now = stats[target]
            now["attack"] += written.get("attack", 0)
            now["health"] += written.get("health", 0)
            now["words"] = (now["words"] | set(written.get("gains", ()))) - set(written.get("loses", ()))

    for each in state.attached:
        host = next((unit for unit in minions if unit.card is each.card), None)
        if each.modifier:
            add(host or each.card, each.lasting.written)
        auras += [
            (each.entered, each.owner, host, each.row, aura) for aura in each.lasting.written.get("auras", ())
        ]
    for _, owner, host, row, aura in sorted(auras, key=lambda entry: entry[0]):
        beside = state.rows[host.row] if host else []
        groups = {
            "minions": minions,
            "friendlyMinions": [unit for unit in minions if unit.owner == owner],
            "enemyMinions": [unit for unit in minions if unit.owner != owner],
            "otherMinions": [unit for unit in minions if unit is not host],
            "neighbours": [unit for at, unit in enumerate(beside) if abs(at - beside.index(host)) == 1],
            "self": [host],
            "row": state.rows[row],
            "hand": state.player(owner).hand,
            "enemyHand": state.player(3 - owner).hand,
            "ownHero": [state.player(owner).hero.card],
        }
        target = aura["target"]
        strong = (
            []
            if type(target) is str
            else [unit for unit in groups[target["from"]] if stats[unit]["attack"] >= 2]
        )
        for item in groups[target] if type(target) is str else strong:
            add(item, aura)
    return stats, costs


@pytest.mark.parametrize("seed", SEEDS)
def test_stats_are_base_plus_modifiers_after_every_step(seed, monkeypatch):
    cards, steps = random_game(seed)
    after_step, checked = machine._after_step, []

    def check(state):
        if state.is_over:
            return
        stats, costs = naive_stats(state, cards)
        for unit, right in stats.items():
            is_tank = "tank" in right["words"] and "untargetable" not in right["words"]
            assert (unit.attack, unit.health, unit.tank) == (
                max(0, right["attack"]),
                right["health"],
                is_tank,
            )
            assert unit.keywords - {"tank"} == right["words"] - {"tank"}
            assert unit.health > 0
        assert all(state.cost(held) == max(0, cost) for held, cost in costs.items())
        checked.append(state)

    monkeypatch.setattr(machine, "_after_step", lambda state: (after_step(state), check(state)))
    results = [apply(state, move).state._state for state, move in steps]
    # Compiled code calls its own functions directly, so there only the end of each move can be seen.
    assert IS_COMPILED or len(checked) > len(steps)
    for state in results:
        check(state)
    assert checked


def test_a_damaged_save_or_view_is_refused_or_plays_on():
    rng, outcomes = random.Random(2), Counter()
    states = [state for seed in range(4) for state, _ in random_game(seed)[1] if state.to_json()["attached"]]
    for number in range(500):
        state = rng.choice(states)
        data = state.to_json() if number % 2 else player_view(state, 1)
        key = rng.choice(["attached", "attached", "table", "players", "resolving"])
        data[key] = mutated(data[key], rng) if data[key] else data[key]
        try:
            state = GameState.from_json(data) if number % 2 else sample_state(data, rng)
        except gamebatch.ScenarioError:
            outcomes["refused"] += 1
            continue
        outcomes["played"] += 1
        player_view(state, 2)
        assert apply(state, rng.choice(legal_actions(state))).ok
    assert min(outcomes["refused"], outcomes["played"]) > 50


def shown_to_two(game, *moves):
    events = game.play(*moves)
    return [event for event in events if 2 in event.get("seenBy", [2])], player_view(game.state, 2)


def test_the_opponent_cannot_tell_which_secret_was_set_even_by_its_cost():
    trap = {"kind": "secret", "triggers": [on("wouldAttack", do("cancel"), of="enemyMinion")]}
    secrets = [trap | {"name": "Cheap", "mana": 0}, trap | {"name": "Dear", "mana": 3}]
    one, other = (
        shown_to_two(
            Table(*secrets, hands=[["Cheap", "Dear"], []], mana=[5, 5]),
            {"command": "castSpell", "handIdx": index},
        )
        for index in (0, 1)
    )
    assert one == other
    guesses = [player_view(sample_state(one[1], random.Random(seed)), 1) for seed in range(12)]
    assert {(view["attached"][0]["secret"]["name"], view["players"][0]["mana"]) for view in guesses} == {
        ("Cheap", 5),
        ("Dear", 2),
    }


@pytest.mark.parametrize(("group", "verb"), [("deck", "move"), ("allCards", "create")])
def test_the_opponent_cannot_tell_which_card_was_found(group, verb):
    finder = card("A", on("placed", do("choose", then=do(verb, card="chosen", to="hand"), **{"from": group})))
    shown = []
    for index in (0, 1):
        game = Table(finder, hands=[["A"], []])
        data = game.state.to_json()
        data["players"][0]["deck"] = [{"name": "Warden", "id": "top"}, {"name": "Miraj", "id": "bottom"}]
        game.state = GameState.from_json(data)
        searching = shown_to_two(game, place("A"))
        assert game.options() == sorted(game.options())
        shown.append((searching, shown_to_two(game, choose(index))))
    assert shown[0] == shown[1]
    assert shown[0][0][1]["choice"]["options"] is None
