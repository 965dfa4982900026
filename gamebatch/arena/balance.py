"""Win rates by deck, hero, seat and card, from pairs of games in which the two sides swap seats."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from gamebatch.arena.deals import Pool
from gamebatch.arena.statistics import Contrast, Scores
from gamebatch.documents.text import Json

EARLY_DRAWS = 5
_SEATS = ("first", "second")


class Balance:
    def __init__(self, pool: Pool) -> None:
        groups: dict[str, Iterable[str]] = {"decks": pool.decks, "heroes": pool.heroes, "seats": _SEATS}
        self._scores = {group: {name: Scores() for name in names} for group, names in groups.items()}
        cards = sorted({card.type.name for deck in pool.decks.values() for card in deck})
        self._cards = {name: (Contrast(), Contrast()) for name in cards}
        self._ends: Counter[str] = Counter()
        self._pair: list[dict[str, Json]] = []

    def add(self, record: dict[str, Json]) -> None:
        self._ends[record["end"]] += 1
        self._pair.append(record)
        if len(self._pair) == 2:
            # A forfeit is the bot's doing, and says nothing of the cards.
            if not any(game["end"] in ("forfeit", "void") for game in self._pair):
                self._add_pair(self._pair)
            self._pair = []

    def _add_pair(self, games: list[dict[str, Json]]) -> None:
        sides = [
            (game, seat, 0.5 if game["winningSeat"] is None else float(game["winningSeat"] == seat + 1))
            for game in games
            for seat in (0, 1)
        ]
        for group, scores in self._scores.items():
            points = defaultdict(list)
            for game, seat, score in sides:
                points[game.get(group, _SEATS)[seat]].append(score)
            for name, earned in points.items():
                scores[name][sum(earned) / len(earned)] += 1
        for name in {name for game, seat, _ in sides for name in game["order"][seat]}:
            holders = [
                (game["order"][seat].index(name), game["drawn"][seat], score)
                for game, seat, score in sides
                if name in game["order"][seat]
            ]
            drawn, early = self._cards[name]
            drawn[_split((place < draws, score) for place, draws, score in holders)] += 1
            early[_split((place < EARLY_DRAWS, score) for place, _, score in holders)] += 1

    def report(self, bot: str) -> dict[str, Json]:
        groups = {
            group: [
                {"name": name, "pairs": scores.total(), "winRate": scores.estimate().to_json()}
                for name, scores in named.items()
            ]
            for group, named in self._scores.items()
        }
        for group in ("decks", "heroes"):
            groups[group].sort(key=lambda row: _best_first(row["winRate"]))
        cards = [
            {"name": name, "pairs": drawn.total()}
            | {
                key: rate and round(rate, 4)
                for key, rate in zip(("drawn", "notDrawn"), drawn.rates(), strict=True)
            }
            | {"difference": drawn.estimate().to_json(), "earlyDifference": early.estimate().to_json()}
            for name, (drawn, early) in self._cards.items()
        ]
        # By the least that the data allow, so that a card with few games on one side cannot lead by chance.
        cards.sort(key=lambda row: -_least_effect(row))
        ends = dict(sorted(self._ends.items()))
        return {
            "formatVersion": 1,
            "bot": bot,
            "games": self._ends.total(),
            "ends": ends,
            **groups,
            "cards": cards,
        }


def _least_effect(row: dict[str, Json]) -> float:
    return float(row["difference" if row["difference"]["value"] is not None else "earlyDifference"]["low"])


def _best_first(estimate: Json) -> float:
    return 1 if estimate["value"] is None else -float(estimate["value"])


def _split(outcomes: Iterable[tuple[bool, float]]) -> tuple[float, int, float, int]:
    listed = list(outcomes)
    having, lacking = ([score for has, score in listed if has is wanted] for wanted in (True, False))
    return float(sum(having)), len(having), float(sum(lacking)), len(lacking)
