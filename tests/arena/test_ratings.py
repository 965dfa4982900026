"""Ratings, against simulated tournaments whose true strengths are known."""

import math
import random
from itertools import combinations
from statistics import fmean, median

import pytest

from gamebatch.tools.arena.ratings import open_ends, ratings
from gamebatch.tools.arena.standings import Standings, leaderboard_table
from gamebatch.tools.arena.statistics import Scores


def chance(lead):
    return 1 / (1 + 10 ** (-lead / 400))


def independent_games(rng, score):
    return fmean(float(rng.random() < score) for _ in range(2))


def identical_games(rng, score):
    return float(rng.random() < score)


def drawish_games(rng, score):
    draws = 1.6 * min(score, 1 - score)
    return fmean(rng.choices((1, 0.5, 0), (score - draws / 2, draws, 1 - score - draws / 2), k=2))


def simulate(strengths, games, runs, pair):
    """For each bot: its true rating, and its estimate in every run."""
    rng = random.Random(1)
    truths = [1500 + strength - fmean(strengths) for strength in strengths]
    results = []
    # Short tournaments often end alike.
    rated = {}
    for _ in range(runs):
        matchups = {
            (a, b): Scores(pair(rng, chance(truths[a] - truths[b])) for _ in range(games // 2))
            for a, b in combinations(range(len(truths)), 2)
        }
        outcome = tuple(frozenset(scores.items()) for scores in matchups.values())
        if outcome not in rated:
            rated[outcome] = ratings(len(truths), matchups)
        results.append(rated[outcome])
    return list(zip(truths, zip(*results, strict=True), strict=True))


def coverage(truth, estimates):
    return sum(estimate.low <= truth <= estimate.high for estimate in estimates) / len(estimates)


@pytest.mark.parametrize("pair", [independent_games, identical_games, drawish_games])
@pytest.mark.parametrize(
    ("strengths", "games"),
    [
        ((0, 958, 1018), 100),
        ((0, 958, 1018), 10),
        ((0, 0, 0), 10),
        ((0, 100, 200), 40),
        ((0, 1500, 1550, 1600), 20),
    ],
)
def test_every_bots_interval_holds_its_true_rating(strengths, games, pair):
    for truth, estimates in simulate(strengths, games, 200, pair):
        assert coverage(truth, estimates) >= 0.9


@pytest.mark.parametrize("pair", [independent_games, identical_games])
@pytest.mark.parametrize("spacing", [50, 150])
def test_many_bots_with_few_games(spacing, pair):
    bots = simulate([spacing * rank for rank in range(13)], 6, 25, pair)
    coverages = [coverage(*bot) for bot in bots]
    assert fmean(coverages) >= 0.92
    # Shrinking towards the mean would fail the weakest and the strongest first.
    assert fmean([coverages[0], coverages[-1]]) >= 0.9


@pytest.mark.parametrize("pairs", [1, 3, 5, 10, 50])
def test_two_bots_are_covered_at_every_gap(pairs):
    """Exact, over every possible result."""
    estimates = [ratings(2, {(0, 1): Scores({1.0: won, 0.0: pairs - won})})[0] for won in range(pairs + 1)]
    for lead in range(0, 2000, 10):
        covered = sum(
            math.comb(pairs, won) * chance(lead) ** won * chance(-lead) ** (pairs - won)
            for won, estimate in enumerate(estimates)
            if estimate.low <= 1500 + lead / 2 <= estimate.high
        )
        assert covered >= 0.92


@pytest.mark.parametrize(("bots", "games"), [(2, 100), (3, 100), (3, 20), (13, 6)])
def test_intervals_are_not_much_wider_than_the_games_require(bots, games):
    # Among equals a game's information is 1/4, so a rating's variance is 4 (bots - 1) / (games bots²).
    needed = 2 * 1.96 * math.sqrt(4 * (bots - 1) / (games * bots**2)) * 400 / math.log(10)
    _, estimates = simulate([0] * bots, games, 20, independent_games)[0]
    assert 0.9 < median(estimate.high - estimate.low for estimate in estimates) / needed < 1.3


def test_a_sweep_sets_the_bound_of_the_rule_of_three():
    winner, _ = ratings(2, {(0, 1): Scores({1.0: 50})})
    # At this score, 50 wins in a row happen one time in 20.
    assert chance(2 * (winner.low - 1500)) == pytest.approx(0.05 ** (1 / 50), abs=0.01)


def test_ratings_are_on_the_elo_scale():
    strong, weak = ratings(2, {(0, 1): Scores({1.0: 10**7, 0.0: 10**6})})
    assert round(strong.value) == 1700
    assert round(weak.value) == 1300


@pytest.mark.parametrize("score", [1.0, 0.5])
@pytest.mark.parametrize("pairs", [0, 1, 50_000])
def test_a_clean_sweep_or_all_draws_is_finite_and_uncertain(score, pairs):
    scores = Scores({score: pairs})
    for value, low, high in ratings(3, {(0, 1): scores, (0, 2): scores, (1, 2): scores}):
        assert -10_000 < low < value < high < 10_000
    assert scores.estimate().low < scores.estimate().high


def test_a_scores_interval_holds_the_truth_although_a_pairs_games_are_alike():
    rng = random.Random(1)
    estimates = [Scores(identical_games(rng, 0.64) for _ in range(60)).estimate() for _ in range(800)]
    assert 0.93 < coverage(0.64, estimates) < 0.97


def test_a_swept_bots_interval_is_shown_open_and_stays_numeric():
    names = ["best", "middle", "worst"]
    standings = Standings(names)
    for number, bots in enumerate(matchup for matchup in combinations(names, 2) for _ in range(2)):
        standings.add({"game": number, "bots": bots, "end": "win", "winner": bots[0], "faults": []})
    leaderboard = standings.leaderboard()
    assert [bot["openEnd"] for bot in leaderboard["bots"]] == ["high", "both", "low"]
    for bot in leaderboard["bots"]:
        assert bot["rating"]["low"] < bot["rating"]["value"] < bot["rating"]["high"]
    best, middle, worst = (row[1] for row in leaderboard_table(leaderboard).rows)
    assert "at least" in best
    assert " to " not in middle
    assert "at most" in worst


def test_an_end_that_only_the_prior_closes_is_open():
    """The bots are so far apart that few of them ever score against their neighbours."""
    rng = random.Random(1)
    truths = [1500 + 400 * (rank - 6) for rank in range(13)]
    held = []
    for _ in range(15):
        matchups = {
            (a, b): Scores(independent_games(rng, chance(truths[a] - truths[b])) for _ in range(3))
            for a, b in combinations(range(13), 2)
        }
        for truth, rating, end in zip(truths, ratings(13, matchups), open_ends(13, matchups), strict=True):
            is_above = end in ("low", "both") or rating.low <= truth
            held.append(is_above and (end in ("high", "both") or truth <= rating.high))
    assert fmean(held) >= 0.93


def test_bots_that_all_score_against_each_other_have_closed_ends():
    close = Scores({1.0: 9, 0.0: 1})
    assert open_ends(3, {(0, 1): close, (1, 2): close, (0, 2): Scores({1.0: 10})}) == [None] * 3
