"""A tournament's leaderboard, kept up game by game in constant memory."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations

from gamebatch.documents.text import Json, printable
from gamebatch.figures import Table, interval_text
from gamebatch.tools.arena.ratings import ratings
from gamebatch.tools.arena.statistics import AVERAGE_RATING, Scores

LEADERBOARD_VERSION = 1
COUNTS = ("wins", "draws", "losses", "forfeits")
_POINTS = {"wins": 1.0, "draws": 0.5, "losses": 0.0}


def _outcome(name: str, winner: str | None) -> str:
    if winner is None:
        return "draws"
    return "wins" if name == winner else "losses"


class Standings:
    def __init__(self, names: Sequence[str]) -> None:
        self.names = list(names)
        self._pairs = {matchup: Scores() for matchup in combinations(range(len(names)), 2)}
        self._open_pair: list[float] = []
        self._outcomes: Counter[tuple[str, str]] = Counter()
        self._faults: dict[str, Counter[str]] = {name: Counter() for name in names}
        self._ends: Counter[str] = Counter()

    @property
    def games(self) -> int:
        return self._ends.total()

    def add(self, record: dict[str, Json]) -> None:
        """Games come in order, so a pair's two are neighbours."""
        self._ends[record["end"]] += 1
        for fault in record["faults"]:
            self._faults[fault["bot"]][fault["cause"]] += 1
        first, second = sorted(map(self.names.index, record["bots"]))
        winner = record["winner"]
        # A game that neither bot started says nothing of their strength, and is no draw.
        if record["end"] != "void":
            self._open_pair.append(_POINTS[_outcome(self.names[first], winner)])
            self._outcomes.update((name, _outcome(name, winner)) for name in record["bots"])
        if record["end"] in ("forfeit", "void"):
            self._outcomes.update((name, "forfeits") for name in record["bots"] if name != winner)
        if record["game"] % 2 and self._open_pair:
            self._pairs[first, second][sum(self._open_pair) / len(self._open_pair)] += 1
            self._open_pair = []

    def _has_played(self, name: str) -> bool:
        return any(self._outcomes[name, outcome] for outcome in ("wins", "draws", "losses"))

    def _open_end(self, name: str) -> str | None:
        """The end of a bot's interval on which its games set no limit, because it won or lost them all."""
        outcomes = {outcome for outcome in ("wins", "draws", "losses") if self._outcomes[name, outcome]}
        if outcomes == {"wins"}:
            return "high"
        return "low" if outcomes == {"losses"} else None

    def leaderboard(self) -> dict[str, Json]:
        rated = sorted(
            zip(self.names, ratings(len(self.names), self._pairs), strict=True),
            key=lambda bot: -round(bot[1].value or 0, 6),
        )
        bots = [
            {
                "name": name,
                "rating": (rating if self._has_played(name) else rating._replace(value=None)).to_json(3),
                "openEnd": self._open_end(name),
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
            "games": self.games,
            "ends": dict(sorted(self._ends.items())),
            "bots": bots,
            "headToHead": meetings,
        }


def leaderboard_table(leaderboard: dict[str, Json]) -> Table:
    bots = leaderboard["bots"]
    estimates = [bot["rating"] | {bot["openEnd"]: None} if bot["openEnd"] else bot["rating"] for bot in bots]
    rows = [
        [printable(bot["name"]), interval_text(estimate, ".0f"), *(f"{bot[count]:,}" for count in COUNTS)]
        for bot, estimate in zip(bots, estimates, strict=True)
    ]
    return Table(
        "Ratings",
        ("bot", "rating (95%)", *COUNTS),
        rows,
        estimates,
        AVERAGE_RATING,
        ".0f",
        "Rating, with its 95% interval",
    )
