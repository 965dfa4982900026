"""Bradley-Terry ratings on the Elo scale, with 95% profile-likelihood intervals.

An interval holds every rating that explains the games nearly as well as the best one does. Unlike "the value,
give or take so much", it can be lopsided, as it must be for a bot that hardly ever wins or loses.

Inside this module a bot's strength is in natural log-odds, and the strengths add up to 0.
"""

import math
from collections.abc import Mapping, Sequence
from operator import mul
from typing import NamedTuple

from gamebatch.figures import Z_95, Estimate
from gamebatch.tools.arena.statistics import AVERAGE_RATING, Scores

_ELO_PER_LOGIT = 400 / math.log(10)
# A clean sweep fits any large gap. A wide normal prior on each rating keeps the numbers finite.
_PRIOR_DEVIATION = 1000 / _ELO_PER_LOGIT
_FAINT_DEVIATION = 10 * _PRIOR_DEVIATION
_MOST_STEPS = 200
_TOLERANCE = 1e-6

Vector = list[float]


class _Matchup(NamedTuple):
    first: int
    second: int
    pairs: int
    # The first bot's mean score.
    score: float
    # The variance of a pair's score against that of a single game with no draws, from 0 to 1.
    dispersion: float


def ratings(
    bots: int, matchups: Mapping[tuple[int, int], Scores], design_effects: Sequence[float] | None = None
) -> list[Estimate]:
    """Each bot's rating, with a mean of 1500. Each matchup has the first bot's scores.

    A bot's design effect is how many of its scores are worth one independent score. The default is 1.
    """
    played = [_matchup(*key, scores) for key, scores in matchups.items() if scores.total()]
    best, free = (_best_fit(bots, played, deviation) for deviation in (_PRIOR_DEVIATION, _FAINT_DEVIATION))
    estimates = []
    for bot, open_end in enumerate(open_ends(bots, matchups)):
        effect = design_effects[bot] if design_effects else 1
        # The prior pulls a far bot towards the mean, so an end that the games close is found without it too.
        low, high = (
            furthest(
                _end(fit, bot, direction, effect)
                for fit in ([best] if open_end in (name, "both") else [best, free])
            )
            for name, direction, furthest in (("low", -1, min), ("high", 1, max))
        )
        estimates.append(Estimate(_elo(best.strengths[bot]), _elo(low), _elo(high)))
    return estimates


def open_ends(bots: int, matchups: Mapping[tuple[int, int], Scores]) -> list[str | None]:
    """For each bot, the end of its interval that only the prior closes: "low", "high", "both" or None.

    A bot may be any amount above the mean if it is in a group against which the others have never scored.
    """
    took_from: dict[int, set[int]] = {bot: set() for bot in range(bots)}
    gave_to: dict[int, set[int]] = {bot: set() for bot in range(bots)}
    for (first, second), scores in matchups.items():
        for taker, giver, nothing in ((first, second, 0), (second, first, 1)):
            if any(score != nothing for score, times in scores.items() if times):
                took_from[taker].add(giver)
                gave_to[giver].add(taker)
    rated = {bot for bot in range(bots) if took_from[bot] or gave_to[bot]} or set(range(bots))
    names = {(True, True): "both", (True, False): "low", (False, True): "high", (False, False): None}
    return [
        names[not rated <= _reached(bot, took_from), not rated <= _reached(bot, gave_to)]
        for bot in range(bots)
    ]


def _reached(start: int, links: Mapping[int, set[int]]) -> set[int]:
    found = [start]
    for bot in found:
        found += links[bot].difference(found)
    return set(found)


def _end(best: "_Fit", bot: int, direction: int, design_effect: float) -> float:
    # Its product with the strengths is this bot's distance from the mean.
    contrast = [-1 / len(best.strengths)] * len(best.strengths)
    contrast[bot] += 1
    drop = _allowed_drop(best, contrast) * _dispersion(best, contrast)
    return _furthest(best, contrast, best.log_likelihood - drop * design_effect, direction)[bot]


def _elo(strength: float) -> float:
    return AVERAGE_RATING + _ELO_PER_LOGIT * strength


def _matchup(first: int, second: int, scores: Scores) -> _Matchup:
    # Half a pair won and half a pair lost are added, so that a run of draws stays uncertain.
    _, mean, variance = scores.moments(0.5)
    return _Matchup(first, second, scores.total(), scores.moments(0)[1], variance / (mean * (1 - mean)))


class _Fit:
    """How well some strengths explain the games, and how that changes near them."""

    def __init__(self, strengths: Vector, matchups: list[_Matchup], deviation: float) -> None:
        self.strengths = strengths
        self.matchups = matchups
        self.deviation = deviation
        precision = 1 / deviation**2
        self.log_likelihood = -precision * _dot(strengths, strengths) / 2
        self.gradient = [-precision * strength for strength in strengths]
        # For each matchup, how much it says about the gap between its bots.
        self.information = []
        curvature = [[0.0] * len(strengths) for _ in strengths]
        for bot, row in enumerate(curvature):
            row[bot] = precision
        for first, second, pairs, score, _ in matchups:
            gap = strengths[first] - strengths[second]
            chance = 1 / (1 + math.exp(-gap))
            information = pairs * chance * (1 - chance)
            self.log_likelihood += pairs * (math.log(chance) - (1 - score) * gap)
            self.gradient[first] += pairs * (score - chance)
            self.gradient[second] -= pairs * (score - chance)
            self.information.append(information)
            for bot, other in ((first, second), (second, first)):
                curvature[bot][bot] += information
                curvature[bot][other] -= information
        self._factor = _cholesky(curvature)

    def solve(self, vector: Vector) -> Vector:
        """The inverse of the curvature, times `vector`."""
        solution: Vector = []
        for row, value in zip(self._factor, vector, strict=True):
            solution.append((value - _dot(row, solution)) / row[-1])
        for index, row in reversed(list(enumerate(self._factor))):
            solution[index] /= row[-1]
            for earlier in range(index):
                solution[earlier] -= row[earlier] * solution[index]
        return solution

    def moved(self, step: Vector) -> "_Fit":
        """Newton's method overshoots where the likelihood is flat, so a long step is shortened."""
        scale = max(1, *map(abs, step))
        moved = [strength + change / scale for strength, change in zip(self.strengths, step, strict=True)]
        return _Fit(moved, self.matchups, self.deviation)


def _best_fit(bots: int, matchups: list[_Matchup], deviation: float) -> _Fit:
    fit = _Fit([0.0] * bots, matchups, deviation)
    for _ in range(_MOST_STEPS):
        step = fit.solve(fit.gradient)
        fit = fit.moved(step)
        if max(map(abs, step)) < _TOLERANCE:
            break
    return fit


def _allowed_drop(best: _Fit, contrast: Vector) -> float:
    """How much worse than the best the log-likelihood may be within the interval.

    The chi-squared limit needs many upsets. After a sweep the exact limit is log 20, the "rule of three".
    """
    bots = len(contrast)
    # The gap between one bot and the rest has a variance of about one over the number of upsets.
    upsets = ((bots - 1) / bots) ** 2 / _dot(contrast, best.solve(contrast))
    usual, after_a_sweep = Z_95**2 / 2, math.log(20)
    return usual + (after_a_sweep - usual) / (1 + upsets)


def _dispersion(best: _Fit, contrast: Vector) -> float:
    """The matchups' dispersions, each weighted by its share of the uncertainty in one rating.

    The likelihood counts a pair as one game. Draws, and pairs whose games are unlike, vary less than that.
    """
    influence = best.solve(contrast)
    shares = [
        (influence[matchup.first] - influence[matchup.second]) ** 2 * information
        for matchup, information in zip(best.matchups, best.information, strict=True)
    ]
    if not any(shares):
        return 1
    return _dot(shares, [matchup.dispersion for matchup in best.matchups]) / sum(shares)


def _furthest(fit: _Fit, contrast: Vector, floor: float, direction: int) -> Vector:
    """The strengths that go furthest along `contrast` while their log-likelihood stays at `floor`.

    This is Venzon and Moolgavkar's method: each step solves the problem for a quadratic approximation.
    """
    for _ in range(_MOST_STEPS):
        uphill, outward = fit.solve(fit.gradient), fit.solve(contrast)
        room = fit.log_likelihood + _dot(fit.gradient, uphill) / 2 - floor
        distance = direction * math.sqrt(2 * max(room, 0) / _dot(contrast, outward))
        step = [up + distance * out for up, out in zip(uphill, outward, strict=True)]
        if max(map(abs, step)) < _TOLERANCE:
            break
        fit = fit.moved(step)
    return fit.strengths


def _dot(left: Vector, right: Vector) -> float:
    """It stops at the end of the shorter one."""
    total: float = sum(map(mul, left, right))
    return total


def _cholesky(matrix: list[Vector]) -> list[Vector]:
    """The rows of the lower triangle L for which L times its transpose is `matrix`."""
    factor: list[Vector] = []
    for index, values in enumerate(matrix):
        row: Vector = []
        for value, above in zip(values, factor, strict=False):
            row.append((value - _dot(row, above)) / above[-1])
        row.append(math.sqrt(values[index] - _dot(row, row)))
        factor.append(row)
    return factor
