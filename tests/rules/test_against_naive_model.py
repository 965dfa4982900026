"""The engine and the naive model agree on seeded random games."""

import json
import random
import subprocess
import sys

import pytest

import gamebatch
from tests import naive_engine
from tests.rules.games import (
    END,
    ability,
    attack,
    attack_hero,
    card,
    cast,
    hero_ability,
    place,
    query,
    scenario,
    spell,
    start,
)
from tests.rules.refusals import RULES
from tests.support import write

MINIONS = ["Sentinel", "Berserker", "Goliath", "Warden", "The Ripper", "Miraj", "The Cursed One", "Disciple"]
HEROES = ["Lord Royce", "Empress Thorina", "King Mudface", "General Kocioraw"]
ENVIRONMENTS = ["Firestorm", "Winterfell", "Heart Hound", "Heart Hound"]
PERSONAL = ["getPlayerDeck", "getCardsInHand", "getPlayerHero", "getPlayerMana"]
SHARED = ["getPlayerTurn", "getCardsOnTable", "getFrozenCardsOnTable"]
TOTALS = ["getPlayerOneWins", "getPlayerTwoWins", "getTotalGamesPlayed"]


def random_deck(rng, classic):
    deck = [
        card(rng.choice(MINIONS), rng.randint(0, 5), rng.randint(1, 6), rng.randint(0, 5), f"é{number}")
        for number in range(rng.randint(10, 18))
    ]
    return deck + [spell(rng.choice(ENVIRONMENTS), rng.randint(0, 12)) for _ in range(6 * classic)]


def random_position(rng, rows):
    if rng.random() < 0.1:
        return rng.randint(0, 4), rng.randint(0, 5)
    return rng.choice(rows), rng.choice([0, 0, 0, 1, 1, 2, 3, 4])


def random_turn(rng, player, classic, fighting):
    """Players build up before they fight, so that rows fill."""
    own, other = naive_engine.ROWS[player], naive_engine.ROWS[3 - player]
    actions = [place(rng.randint(0, 2)), place(), hero_ability(rng.randint(0, 3))]
    if classic:
        actions += [cast(rng.randint(0, 3), rng.randint(0, 2)), query("getEnvironmentCardsInHand", player)]
    for _ in range(3 * fighting):
        actions += [
            attack(random_position(rng, own), random_position(rng, other)),
            ability(random_position(rng, own), random_position(rng, own + other)),
            attack_hero(random_position(rng, own)),
        ]
    if fighting:
        actions.append(hero_ability(rng.randint(0, 3)))
    x, y = random_position(rng, own + other)
    actions += [query(rng.choice(PERSONAL), rng.randint(1, 2)), query(rng.choice(SHARED))]
    actions.append(query("getCardAtPosition", x=x, y=y))
    rng.shuffle(actions)
    return [*actions, END]


def random_game(rng, classic):
    first, peace = rng.randint(1, 2), rng.choice([0, 12, 28])
    heroes = [spell(rng.choice(HEROES), rng.randint(0, 4)) for _ in range(2)]
    opening = start(first, rng.randrange(-(2**63), 2**63), (rng.randint(0, 1), rng.randint(0, 1)), heroes)
    actions = []
    for turn in range(peace + 24):
        actions += random_turn(rng, 3 - first if turn % 2 else first, classic, turn >= peace)
    return opening, [*actions, *map(query, SHARED + TOTALS)]


def random_file(seed, classic):
    rng = random.Random(seed)
    one, two = ([random_deck(rng, classic) for _ in range(2)] for _ in range(2))
    return scenario(one, two, *(random_game(rng, classic) for _ in range(4)))


@pytest.mark.parametrize("edition", ["lite", "classic"])
def test_random_games_give_the_same_output(edition):
    seen = set()
    for seed in range(8):
        file = random_file(seed, edition == "classic")
        expected = naive_engine.play(file)
        for number, (ours, naive) in enumerate(zip(gamebatch.run(file), expected, strict=True)):
            assert json.dumps(ours) == json.dumps(naive), f"seed {seed}, entry {number}"
        seen |= {entry.get("error") or entry.get("gameEnded") for entry in expected}
    absent = ("5.1.1", "5.6.") if edition == "lite" else ()
    wanted = {message for rule, (_, message) in RULES.items() if not rule.startswith(absent)}
    wanted |= {f"Player {word} killed the enemy hero." for word in ("one", "two")}
    assert wanted - seen == set()


def test_the_model_runs_as_a_program(tmp_path):
    file = scenario([[card(tag="é")]], [[card()]], (start(), [query("getCardsInHand", 1)]))
    command = [sys.executable, naive_engine.__file__, write(tmp_path / "in.json", file)]
    printed = subprocess.run(command, capture_output=True, check=True).stdout
    subprocess.run([*command, tmp_path / "out.json"], check=True)
    assert (tmp_path / "out.json").read_bytes() == printed
    assert json.loads(printed) == [{**query("getCardsInHand", 1), "output": [card(tag="é")]}]
