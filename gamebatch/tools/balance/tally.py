"""Pairing the records of games, and counting how the games ended and what the bot did wrong."""

from collections import Counter

from gamebatch.documents.text import Json

GameRecord = dict[str, Json]


class Tally:
    def __init__(self, unit: str = "pair") -> None:
        """A "pair" is a deal that is played from both seats, and a "deal" is played once."""
        self._unit = unit
        self._ends: Counter[str] = Counter()
        self._faults: Counter[str] = Counter()
        self._first_faults: dict[str, dict[str, Json]] = {}
        self._lost_turns = 0
        self._pairs = 0
        self._pairs_left_out = 0

    def count(self, games: list[GameRecord]) -> bool:
        """Count all the games of one deal, and say whether the figures can use them."""
        for record in games:
            self._ends[record["end"]] += 1
            for fault in record["faults"]:
                cause = fault["cause"]
                self._faults[cause] += 1
                first = {"cause": cause, "game": record["game"], "detail": fault["detail"]}
                self._first_faults.setdefault(cause, first)
        # A forfeit is the bot's doing, and says nothing of the cards.
        if any(map(_has_forfeit, games)):
            self._pairs_left_out += 1
            return False
        self._pairs += 1
        # Any fault that does not forfeit the game costs a turn.
        self._lost_turns += sum(len(record["faults"]) for record in games)
        return True

    def heading(self, bot: str) -> dict[str, Json]:
        """The keys that every balance report starts with."""
        return {
            "formatVersion": 1,
            "bot": bot,
            "games": self._ends.total(),
            "ends": dict(sorted(self._ends.items())),
            f"{self._unit}s": self._pairs,
            f"{self._unit}sLeftOut": self._pairs_left_out,
            "lostTurns": self._lost_turns,
            "faults": dict(sorted(self._faults.items())),
            "firstFaults": list(self._first_faults.values()),
        }


def seat_score(game: GameRecord, seat: int) -> float:
    """Seats count from 0 here, and from 1 in `winningSeat`."""
    if game["winningSeat"] is None:
        return 0.5
    return 1 if game["winningSeat"] == seat + 1 else 0


def unit_of(report: dict[str, Json]) -> str:
    return "pair" if "pairs" in report else "deal"


def _has_forfeit(game: GameRecord) -> bool:
    """With more than two players, a game goes on after one."""
    return game["end"] in ("forfeit", "void") or any(fault["penalty"] == "game" for fault in game["faults"])
