"""The balance report's figures, on simulated games whose true effects can be worked out."""

import math
from itertools import permutations
from random import Random
from statistics import fmean

import pytest

from gamebatch.tools.balance.decks import DeckBalance
from gamebatch.tools.balance.tally import Tally
from gamebatch.tools.balance.warnings import warnings_for


def deck(**copies):
    return [name for name, count in copies.items() for _ in range(count)]


def simulate(rng, pairs, decks, heroes, chance, length=lambda rng, orders: 5):
    """Deals as the referee does. `chance` gives the first seat's chance to win, from a game's record."""

    def two(names):
        return rng.sample(list(names), 2) if len(names) > 1 else list(names) * 2

    balance = DeckBalance(decks, heroes)
    for pair in range(pairs):
        deal = {"decks": two(decks), "heroes": two(heroes)}
        deal["order"] = [rng.sample(decks[name], len(decks[name])) for name in deal["decks"]]
        # Real games of one deal often end alike, so the two share their dice.
        dice, drawn = rng.random(), length(rng, deal["order"])
        games = []
        for number, step, roll in ((2 * pair, 1, dice), (2 * pair + 1, -1, 1 - dice)):
            record = {key: sides[::step] for key, sides in deal.items()}
            record |= {"game": number, "drawn": [drawn, drawn], "end": "win", "faults": []}
            games.append(record | {"winningSeat": 1 if roll < chance(record) else 2})
        balance.add_pair(*games)
    return balance.to_json()


def additive(worth):
    """Each deck, hero and copy among the first five cards adds its worth. Moving first adds 3 points."""

    def chance(record):
        one, other = (
            sum(worth.get(name, 0) for name in (deck, hero, *order[:5]))
            for deck, hero, order in zip(record["decks"], record["heroes"], record["order"], strict=True)
        )
        assert 0 <= 0.53 + one - other <= 1
        return 0.53 + one - other

    return chance


def named(report, group, name):
    return next(row for row in report[group] if row["name"] == name)


def coverage(estimates, truth):
    return fmean(estimate["low"] <= truth <= estimate["high"] for estimate in estimates)


def assert_unbiased(estimates, truth):
    values = [estimate["value"] for estimate in estimates if estimate["value"] is not None]
    error = math.sqrt(fmean((value - fmean(values)) ** 2 for value in values) / len(values))
    assert abs(fmean(values) - truth) < 3.5 * error


UNEVEN = {"good": deck(Blank=6, Ace=1, Plain=13), "poor": deck(Blank=1, Ace=1, Plain=18)}
HEROES = ["Queen", "Pawn"]
WORTH = {"good": 0.15, "Queen": 0.1, "Ace": 0.18}


@pytest.mark.parametrize(("pairs", "runs"), [(5, 300), (20, 150), (100, 60)])
def test_unequal_copies_in_unequal_decks(pairs, runs):
    rng = Random(pairs)
    reports = [simulate(rng, pairs, UNEVEN, HEROES, additive(WORTH)) for _ in range(runs)]
    # If draw t is not the Ace, 5 - t of the 20 - t cards left still come in time. The draws weigh
    # as their chance of being the Ace, 1/20, times the chance that they would not have been.
    weights = {t: 1 - 1 / (21 - t) for t in range(1, 6)}
    per_draw = 0.18 * sum(weight * 15 / (20 - t) for t, weight in weights.items()) / sum(weights.values())
    truths = [
        ("cards", "Ace", "earlyDifference", 0.18),
        ("cards", "Ace", "difference", per_draw),
        ("decks", "good", "winRate", 0.65),
        ("heroes", "Queen", "winRate", 0.6),
        ("seats", "first", "winRate", 0.53),
    ]
    for group, name, key, truth in truths:
        estimates = [named(report, group, name)[key] for report in reports]
        assert coverage(estimates, truth) >= 0.9, (name, key)
        assert_unbiased(estimates, truth)


@pytest.mark.parametrize("key", ["difference", "earlyDifference"])
def test_a_card_gets_no_credit_for_its_deck(key):
    rng = Random(1)
    reports = [simulate(rng, 60, UNEVEN, HEROES, additive({"good": 0.4})) for _ in range(60)]
    estimates = [named(report, "cards", "Blank")[key] for report in reports]
    assert coverage(estimates, 0) >= 0.9
    assert_unbiased(estimates, 0)


def test_a_card_gets_no_credit_for_long_games():
    """The slow deck wins just the long games, in which it also draws more of every card."""
    decks = {"slow": deck(Blank=1, Plain=19), "fast": deck(Plain=20)}

    def chance(record):
        is_long = record["drawn"][0] > 10
        return 1 if is_long == (record["decks"][0] == "slow") else 0

    rng = Random(2)
    reports = [
        simulate(rng, 60, decks, HEROES, chance, lambda rng, _: rng.choice([3, 18])) for _ in range(60)
    ]
    estimates = [named(report, "cards", "Blank")["difference"] for report in reports]
    assert coverage(estimates, 0) >= 0.9
    assert_unbiased(estimates, 0)


def test_a_card_that_is_always_drawn_is_measured_by_when_it_comes():
    """The game ends when the Bomb is drawn, and its owner wins if that is within two draws."""
    decks = {"bomb": deck(Bomb=1, Plain=3), "plain": deck(Plain=4)}

    def place(orders):
        return next(order.index("Bomb") + 1 for order in orders if "Bomb" in order)

    def chance(record):
        return 1 if (place(record["order"]) <= 2) == (record["decks"][0] == "bomb") else 0

    report = simulate(Random(3), 1500, decks, HEROES, chance, lambda _, orders: place(orders))
    # Draws 1, 2 and 3 weigh 3/4, 2/3 and 1/2. The Bomb then wins 2/3, 1 and 0 more often than a later one.
    truth = (3 / 4 * 2 / 3 + 2 / 3) / (3 / 4 + 2 / 3 + 1 / 2)
    bomb = named(report, "cards", "Bomb")
    assert bomb["difference"]["value"] == pytest.approx(truth, abs=0.04)
    assert bomb["drawn"] - bomb["notDrawn"] == pytest.approx(bomb["difference"]["value"], abs=2e-4)
    assert bomb["earlyDifference"]["value"] is None


def test_more_copies_do_not_make_a_card_look_stronger():
    decks = {"only": deck(Rare=1, Common=6, Plain=33)}
    worth = additive({"Rare": 0.09, "Common": 0.09})
    report = simulate(Random(4), 4000, decks, HEROES, worth)
    rare, common = (named(report, "cards", name)["difference"]["value"] for name in ("Rare", "Common"))
    # Each stands in for a card worth 0.09 * 6/39, or 0.09 * 1/34, and might have come in time anyway.
    assert rare == pytest.approx(0.09 * 33 / 39 * 35 / 37, abs=0.04)
    assert common == pytest.approx(0.09 * 33 / 34 * 35 / 37, abs=0.02)


def test_a_hero_that_decides_every_game_lends_nothing_to_decks_or_cards():
    report = simulate(Random(5), 200, UNEVEN, HEROES, lambda record: record["heroes"][0] == "Queen")
    assert named(report, "heroes", "Queen")["winRate"]["value"] == 1
    # Uncorrected, these intervals would reach 7 and 11 points to each side.
    rate = named(report, "decks", "good")["winRate"]
    assert 0.47 < rate["low"] < 0.5 < rate["high"] < 0.53
    effect = named(report, "cards", "Ace")["earlyDifference"]
    assert -0.04 < effect["low"] < 0 < effect["high"] < 0.04
    (warning,) = warnings_for(Tally("pair").heading("greedy") | report | {"pairs": 200, "games": 400})
    assert warning["kind"] == "lopsided"
    assert "the hero Queen wins 100%" in warning["message"]


@pytest.mark.parametrize(("pairs", "runs"), [(10, 200), (80, 80)])
def test_win_rates_in_a_wide_and_lopsided_pool(pairs, runs):
    logits = {"a": 1.5, "b": 0.5, "c": 0, "d": -1, "Queen": 4, "Rook": 0.5, "Knight": 0, "Pawn": -0.5}
    decks, heroes = {name: deck(Plain=1) for name in "abcd"}, ["Queen", "Rook", "Knight", "Pawn"]

    def chance(record):
        edge = sum(logits[record[key][0]] - logits[record[key][1]] for key in ("decks", "heroes"))
        return 1 / (1 + math.exp(-edge))

    deals = [{"decks": d, "heroes": h} for d in permutations(decks, 2) for h in permutations(heroes, 2)]
    rng = Random(pairs)
    reports = [simulate(rng, pairs, decks, heroes, chance, lambda rng, _: 1) for _ in range(runs)]
    for group, name in (("decks", "a"), ("decks", "d"), ("heroes", "Queen"), ("heroes", "Pawn")):
        truth = fmean(chance(deal) for deal in deals if deal[group][0] == name)
        estimates = [named(report, group, name)["winRate"] for report in reports]
        assert coverage(estimates, truth) >= 0.9, name
        assert_unbiased(estimates, truth)


def test_a_deck_of_one_card_has_nothing_to_compare():
    report = simulate(Random(6), 5, {"only": deck(Plain=9)}, ["Queen"], additive({}))
    assert report["cards"][0]["difference"] == {"value": None, "low": -1, "high": 1}
    assert report["decks"][0]["pairs"] == 5
    assert report["decks"][0]["winRate"]["value"] == 0.5
