"""Which games get a replay and which faults the leaderboard lists. Neither grows with the number of games."""

from collections import defaultdict
from dataclasses import dataclass, field

from gamebatch.tools.arena.records import GameRecord

FIRST_GAMES = 20
# For each bot and cause: so many faults are listed, and later ones only if they bring a new error.
FIRST_FAULTS = 20
MOST_ERRORS = 20


@dataclass
class Error:
    """A bot's faults that have the same cause and detail."""

    count: int = 0
    # Each listed one's game, and its index among that game's faults.
    listed: list[tuple[int, int]] = field(default_factory=list)


@dataclass
class FaultGroup:
    """A bot's faults that have the same cause."""

    count: int = 0
    errors: dict[str, Error] = field(default_factory=dict)

    def add(self, detail: str, game: int, index: int) -> bool:
        """Counts a fault, and returns whether it is listed."""
        self.count += 1
        if detail not in self.errors and len(self.errors) >= MOST_ERRORS:
            return False
        error = self.errors.setdefault(detail, Error())
        error.count += 1
        is_listed = self.count <= FIRST_FAULTS or error.count == 1
        if is_listed:
            error.listed.append((game, index))
        return is_listed


def opening_games(matchups: int, players: int) -> int:
    """Every game that gets a replay without having a fault has a lower number than this."""
    return max(FIRST_GAMES, players * matchups)


class Highlights:
    """It depends only on the records, so a resumed tournament makes the same choices."""

    def __init__(self) -> None:
        # The games that get a replay, by number.
        self.games: dict[int, GameRecord] = {}
        # By bot and cause.
        self.faults: defaultdict[tuple[str, str], FaultGroup] = defaultdict(FaultGroup)
        self._met: set[frozenset[str]] = set()

    def add(self, record: GameRecord) -> bool:
        """Takes the next game, and returns whether it gets a replay."""
        number, matchup = record["game"], frozenset(record["bots"])
        listed = [
            self.faults[fault["bot"], fault["cause"]].add(fault["detail"], number, index)
            for index, fault in enumerate(record["faults"])
        ]
        if number < FIRST_GAMES or matchup not in self._met or any(listed):
            self.games[number] = record
        self._met.add(matchup)
        return number in self.games
