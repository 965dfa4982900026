"""A tournament's leaderboard, kept up game by game in constant memory."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations, permutations

from gamebatch.documents.text import Json, printable
from gamebatch.figures import Table, interval_text
from gamebatch.tools.arena.ratings import open_ends, ratings
from gamebatch.tools.arena.records import forfeiters, places, winners
from gamebatch.tools.arena.statistics import AVERAGE_RATING, Scores

LEADERBOARD_VERSION = 1
COUNTS = ("wins", "draws", "losses", "forfeits", "void")
_OPEN = {None: (), "low": ("low",), "high": ("high",), "both": ("low", "high")}


def _outcome(name: str, place: int, won: list[str]) -> str:
    if name in won:
        return "wins"
    return "draws" if place == 1 else "losses"


def _points(place: int, others_place: int) -> float:
    if place == others_place:
        return 0.5
    return 1.0 if place < others_place else 0.0


def _mean(values: Sequence[float]) -> float:
    return sum(values) / len(values)


class Standings:
    """In each game, a bot beats those that it finishes ahead of, and draws with those in its place."""

    def __init__(self, names: Sequence[str], players: int = 2) -> None:
        self.names = list(names)
        self._players = players
        self._pairs = {matchup: Scores() for matchup in combinations(range(len(names)), 2)}
        # Each bot's mean score in a deal, against all its opponents.
        self._overall = [Scores() for _ in names]
        # In the deal under way, each bot's points against each other bot.
        self._open_deal: defaultdict[int, defaultdict[int, list[float]]] = defaultdict(
            lambda: defaultdict(list)
        )
        self._outcomes: Counter[tuple[str, str]] = Counter()
        self._faults: dict[str, Counter[str]] = {name: Counter() for name in names}
        self._ends: Counter[str] = Counter()

    @property
    def games(self) -> int:
        return self._ends.total()

    def add(self, record: dict[str, Json]) -> None:
        """Games come in order, so those of a deal are neighbours."""
        self._ends[record["end"]] += 1
        for fault in record["faults"]:
            self._faults[fault["bot"]][fault["cause"]] += 1
        # A game that every bot forfeited says nothing of their strength, and is no draw.
        if record["end"] != "void":
            placed = places(record)
            self._outcomes.update((name, _outcome(name, placed[name], winners(record))) for name in placed)
            for name, other in permutations(placed, 2):
                points = _points(placed[name], placed[other])
                self._open_deal[self.names.index(name)][self.names.index(other)].append(points)
        lost = "void" if record["end"] == "void" else "forfeits"
        self._outcomes.update((name, lost) for name in forfeiters(record))
        if (record["game"] + 1) % self._players == 0:
            self._close_deal()

    def _close_deal(self) -> None:
        for bot, against in self._open_deal.items():
            self._overall[bot][_mean([each for points in against.values() for each in points])] += 1
            for other, points in against.items():
                if bot < other:
                    self._pairs[bot, other][_mean(points)] += 1
        self._open_deal.clear()

    def _design_effect(self, bot: int) -> float:
        """How many of a bot's scores in one deal are worth one independent score.

        A bad game is bad against every opponent. If the scores were independent, their mean would vary
        less than one score does, by the number of opponents. So this measures how much it really varies.
        """
        met = [scores for pair, scores in self._pairs.items() if bot in pair and scores.total()]
        if not met:
            return 1
        deals = sum(scores.total() for scores in met)
        variance = sum(scores.total() * scores.moments(0.5)[2] for scores in met) / deals
        opponents = self._players - 1
        return max(1, opponents * min(1, self._overall[bot].moments(0.5)[2] / variance))

    def _has_played(self, name: str) -> bool:
        return any(self._outcomes[name, outcome] for outcome in ("wins", "draws", "losses"))

    def leaderboard(self) -> dict[str, Json]:
        design_effects = [self._design_effect(bot) for bot in range(len(self.names))]
        rated = sorted(
            zip(self.names, ratings(len(self.names), self._pairs, design_effects), strict=True),
            key=lambda bot: -round(bot[1].value or 0, 6),
        )
        ends = open_ends(len(self.names), self._pairs)
        bots = [
            {
                "name": name,
                "rating": (rating if self._has_played(name) else rating._replace(value=None)).to_json(3),
                "openEnd": ends[self.names.index(name)] if self._has_played(name) else None,
            }
            | {count: self._outcomes[name, count] for count in COUNTS}
            | {"faults": dict(sorted(self._faults[name].items()))}
            for name, rating in rated
        ]
        meetings = [
            {
                "bot": self.names[bot],
                "against": self.names[other],
                "pairs": scores.total(),
                "score": scores.estimate().to_json(6),
            }
            for (first, second), firsts in self._pairs.items()
            for bot, other, scores in (
                (first, second, firsts),
                (second, first, Scores({1 - score: times for score, times in firsts.items()})),
            )
        ]
        return {
            "formatVersion": LEADERBOARD_VERSION,
            **({"players": self._players} if self._players > 2 else {}),
            "games": self.games,
            "ends": dict(sorted(self._ends.items())),
            "bots": bots,
            "headToHead": meetings,
        }


def leaderboard_table(leaderboard: dict[str, Json]) -> Table:
    bots = leaderboard["bots"]
    estimates = [bot["rating"] | dict.fromkeys(_OPEN[bot["openEnd"]]) for bot in bots]
    counts = [count for count in COUNTS if count != "void" or "void" in leaderboard["ends"]]
    rows = [
        [printable(bot["name"]), interval_text(estimate, ".0f"), *(f"{bot[count]:,}" for count in counts)]
        for bot, estimate in zip(bots, estimates, strict=True)
    ]
    return Table(
        "Ratings",
        ("bot", "rating (95%)", *counts),
        rows,
        estimates,
        AVERAGE_RATING,
        ".0f",
        "Rating, with its 95% interval",
    )
