"""`gamebatch solve`, against brute force and on positions that are worked out by hand."""

import json
import random
from functools import partial

import pytest

import gamebatch
from benchmarks.solving import battle
from gamebatch import apply, legal_actions
from gamebatch.games.gwentstone.solving.bound import Bound
from gamebatch.tools.solving.search import solve
from tests.packs import END, Table, card, do, hit, on, pack, place
from tests.support import ROOT, invoke, position, read, write

HEROES = ["Lord Royce", "Empress Thorina", "Empress Thorina", "King Mudface", "General Kocioraw"]
FACE = {"command": "useAttackHero", "cardAttacker": {"x": 3, "y": 0}}


def small_position(seed, pool, health):
    rng = random.Random(seed)
    records = [each for name in ("core", pool) for each in read(ROOT / f"cards/{name}.json")["cards"]]
    minions = [each for each in records if "row" in each]
    held = [each for each in records if each["kind"] != "hero"]
    held += [each for each in held if "row" not in each]

    def written(record):
        stats = {"attackDamage": rng.randrange(5), "health": rng.randint(1, 6)} if "row" in record else {}
        return {"name": record["name"], "mana": rng.randint(1, 2), **stats}

    table = [[], [], [], []]
    tanks = rng.choices([each for each in minions if each.get("tank")], k=rng.randint(0, 2))
    for record in rng.sample([*tanks, rng.choice(minions)], len(tanks) + 1):
        table[1 if record["row"] == "front" else 0].append(written(record))
    for record in rng.choices(minions, k=2):
        table[2 if record["row"] == "front" else 3].append(written(record))
    secrets = [each["name"] for each in records if each["kind"] == "secret"]
    setup = {"secrets": [[], rng.sample(secrets, rng.randrange(2))]} if secrets else {}
    hands = [[written(record) for record in rng.choices(held)], []]
    heroes = {"name": rng.choice(HEROES), "mana": 1}, "Lord Royce"
    scenario = position(heroes=heroes, table=table, hands=hands, mana=[2, 0], heroHealth=[9, health], **setup)
    return scenario | {"edition": "classic", "packs": [] if pool == "classic" else [pool]}


def brute_force(state):
    """Whether player 1 wins, by trying every order of every move, with no key and no bound."""
    if state.is_over:
        return state.winner == 1
    inner = state._state
    if inner.turn == 2 and not inner.choice:
        return False

    def wins_after(move):
        twin = state.copy()
        twin.step(move)
        return brute_force(twin)

    return (any if state.current_player == 1 else all)(map(wins_after, legal_actions(state)))


def checked_answer(state, **options):
    """The answer. A line is replayed, and at each choice of the opponent's so is every other option."""
    solution = solve(state._game.win_solver(), state._state, **options)
    for _, move in solution.line:
        assert state._state.turn == 1 or state._state.choice
        if state.current_player == 2:
            assert all(brute_force(apply(state, other).state) for other in legal_actions(state))
        result = apply(state, move.to_json())
        assert result.ok
        state = result.state
    assert (state.winner == 1) is (solution.answer == "yes")
    return solution.answer


def first_without_a_win(make, **options):
    """The position, and the least health, at which the answer is no. Each line on the way is replayed."""
    for health in range(1, 100):
        state = gamebatch.create_game(make(health))
        if (answer := checked_answer(state, **options)) != "yes":
            assert answer == "no"
            return state, health
    raise AssertionError("every position was won")


# With arcana, most seeds would take brute force several seconds.
SEEDS = {"classic": range(30), "expansion": range(12), "arcana": (0, 2, 6, 7, 12, 14, 16, 24)}


@pytest.mark.parametrize(("pool", "seeds"), SEEDS.items())
def test_brute_force_finds_no_win_where_it_says_no(pool, seeds):
    wins = 0
    for seed in seeds:
        state, health = first_without_a_win(partial(small_position, seed, pool))
        assert not brute_force(state), (seed, health)
        wins += health - 1
    assert wins > len(seeds)


def tangle(seed, health):
    """Three minions with abilities, against tanks that are hard to remove by attacks alone."""
    rng = random.Random(seed)

    def minions(names, most_attack, most_health):
        return [
            {"name": name, "attackDamage": rng.randint(0, most_attack), "health": rng.randint(1, most_health)}
            for name in names
        ]

    fronts, backs = ["Miraj", "Miraj", "The Ripper"], ["The Cursed One", "The Cursed One", "Disciple"]
    guards = rng.sample(["Goliath", rng.choice(["Warden", *fronts]), rng.choice(fronts)], rng.randint(2, 3))
    own, split = rng.choices(fronts, k=3), rng.randint(1, 2)
    table = [
        minions(rng.sample(backs, rng.randrange(2)), 4, 6),
        minions(guards, 4, 8),
        minions(own[:split], 4, 6),
        minions(rng.choices(backs, k=3 - split), 4, 6),
    ]
    hand = rng.choices(["Firestorm", "Firestorm", "Heart Hound", "Berserker"], k=rng.randrange(3))
    heroes = {"name": rng.choice(HEROES), "mana": 1}, "Lord Royce"
    setup = {"table": table, "hands": [hand, []], "mana": [2, 0], "heroHealth": [9, health]}
    return position(heroes=heroes, **setup) | {"edition": "classic"}


@pytest.mark.parametrize("seed", range(8))
def test_the_bound_loses_no_win(seed, monkeypatch):
    state, _ = first_without_a_win(partial(tangle, seed))
    monkeypatch.setattr(Bound, "may_win", lambda self, state: True)
    assert checked_answer(state) == "no"


@pytest.mark.parametrize("seed", range(4))
def test_seven_against_four_is_settled_in_few_positions(seed):
    assert first_without_a_win(partial(battle, seed), positions=30_000)[1] > 1


def bargain(otherwise):
    return card(
        "Dealer", on("placed", do("may", by="opponent", then=hit("enemyHero", 3), **{"else": otherwise}))
    )


@pytest.mark.parametrize(("damage", "answer"), [(3, "yes"), (0, "no")])
def test_the_opponent_picks_their_best_option(damage, answer):
    dealer = bargain(hit("enemyHero", damage))
    table = Table(dealer, hands=[["Dealer"], []], mana=[9, 0], heroHealth=[9, 3])
    assert checked_answer(table.state) == answer


def test_a_win_as_the_turn_ends_counts_and_a_draw_does_not():
    for target, answer in (("enemyHero", "yes"), ("heroes", "no")):
        bomb = card("Bomb", on("turnEnd", hit(target, 20)), row="back")
        table = Table(bomb, table=[[], [], [], ["Bomb"]], heroHealth=[20, 20])
        assert checked_answer(table.state) == answer


def untiring(effect):
    ability = {"aim": "friendlyMinion", "effect": [effect, do("ready", target="self")]}
    monk = card("Monk", kind="specialMinion", row="back", attackDamage=0, ability=ability)
    return Table(monk, table=[[], [], [], ["Monk"]]).state


def test_a_loop_is_no_win_and_an_endless_line_is_unknown():
    assert checked_answer(untiring([])) == "no"
    assert checked_answer(untiring(do("modify", target="self", stat="health", amount=1))) == "unknown"
    assert checked_answer(untiring(hit("enemyHero"))) == "yes"


def test_a_replaced_card_is_known_by_its_effect():
    ability = {"aim": "friendlyMinion", "effect": hit("enemyHero", 30)}
    disciple = card("Disciple", kind="specialMinion", row="back", ability=ability, replaces=True)
    assert checked_answer(Table(disciple, table=[[], [], [], ["Disciple"]]).state) == "yes"


PLUGIN = """
from gamebatch import plugin

@plugin.command("smite")
class Smite(plugin.Move):
    def effect(self, game):
        game.damage(game.select("enemyHero"), 30)
"""


def test_a_move_of_a_plug_in_is_tried():
    printed = invoke("solve", write("a.json", position()), "--plugin", write("smite.py", PLUGIN)).stdout
    assert printed == 'yes: player 1 wins this turn with 1 command\n{"command": "smite"}\n'


def test_a_command_that_a_house_rule_turns_off_is_not_tried():
    write("peace.json", pack(settings={"commandsOff": ["useAttackHero"]}))
    write("a.json", position(table=[[], [], [], ["Berserker"]], heroHealth=[9, 1]))
    assert invoke("solve", "a.json").stdout.startswith("yes")
    assert invoke("solve", "a.json", "--pack", "peace.json").stdout.startswith("no")


def test_the_printed_line_can_be_pasted_into_the_scenario():
    scenario = battle(1, 15)
    heading, line = invoke("solve", write("a.json", scenario)).stdout.split("\n", 1)
    scenario["games"][0]["actions"] = json.loads(f"[{line}]")
    assert heading.startswith("yes: player 1")
    assert gamebatch.run(scenario) == [{"gameEnded": "Player one killed the enemy hero."}]


def test_the_opponent_s_commands_are_pointed_out():
    write("p.json", pack(bargain(hit("enemyHero", 3))))
    scenario = position(place("Dealer"), hands=[["Dealer"], []], mana=[9, 0], heroHealth=[9, 3])
    write("a.json", scenario | {"packs": ["p.json"]})
    assert "command 1 of the line is the opponent's" in invoke("solve", "a.json", "--step", 0).stderr
    report = json.loads(invoke("solve", "a.json", "--json").stdout)
    assert (report["answer"], report["player"], report["opponentChoices"]) == ("yes", 1, [0])


@pytest.mark.parametrize(
    ("flags", "code", "printed"),
    [
        ("", 0, "no: player 2 cannot"),
        ("--expect no", 0, "no: player 2"),
        ("--expect yes", 1, "expected yes, but the answer is no"),
        ("--step 0", 0, "yes: player 1"),
        ("--step 0 --budget 1", 0, "unknown: "),
        ("--step 0 --budget 1 --expect no", 1, "the answer is unknown"),
        ("--step 2", 2, "there is no step 2"),
        ("--game 0", 2, "game 0 is already over; give --step 0 or less"),
        ("--game 0 --step 0", 0, "yes: player 1"),
        ("--game 2", 2, "no game 2"),
    ],
)
def test_picking_the_position_and_the_exit_code(flags, code, printed):
    setup = {"table": [[], [], [], ["Berserker"]], "heroHealth": [9, 2]}
    write("a.json", {"games": position(FACE, **setup)["games"] + position(END, **setup)["games"]})
    result = invoke("solve", "a.json", *flags.split())
    assert printed in result.output
    assert result.exit_code == code
