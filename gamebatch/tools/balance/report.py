"""The balance of any game: wins by seat, the length of games, and how cards and moves go with winning."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate

from gamebatch.documents.text import Json
from gamebatch.figures import Z_95, Estimate
from gamebatch.kit.contest import Decks
from gamebatch.tools.balance.decks import DeckBalance
from gamebatch.tools.balance.effects import Effect, Trial
from gamebatch.tools.balance.sums import Sums
from gamebatch.tools.balance.tally import GameRecord, Tally
from gamebatch.tools.balance.warnings import warnings_for
from gamebatch.tools.balance.win_rates import WinRate

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")


class _Games:
    """Those with one number of players."""

    def __init__(self, players: int) -> None:
        self.players = players
        self.seats = [WinRate() for _ in range(players)]
        self._lengths: Counter[int] = Counter()
        self._mean_lengths = Sums(2)
        self._undecided: Counter[str] = Counter()

    def add(self, deal: Sequence[GameRecord]) -> None:
        for seat, rate in enumerate(self.seats):
            rate.add(sum(_scores(game)[seat] for game in deal) / len(deal))
        self._lengths.update(game["moves"] for game in deal)
        self._mean_lengths.add((sum(game["moves"] for game in deal) / len(deal), 1))
        self._undecided.update(
            "shared" if game["winningSeats"] else "draws" for game in deal if not game["winningSeat"]
        )

    def seat_rows(self) -> list[dict[str, Json]]:
        return [
            {
                "name": f"{_ORDINALS[seat] if seat < len(_ORDINALS) else f'{seat + 1}th'} of {self.players}",
                "seat": seat + 1,
                "players": self.players,
                "deals": rate.pairs,
                "winRate": rate.estimate().to_json(),
            }
            for seat, rate in enumerate(self.seats)
        ]

    def to_json(self) -> dict[str, Json]:
        lengths, games = sorted(self._lengths), self._lengths.total()
        so_far = accumulate(self._lengths[length] for length in lengths)
        median = next(
            (length for length, count in zip(lengths, so_far, strict=True) if 2 * count >= games), None
        )
        return {
            "players": self.players,
            "games": games,
            "moves": self._mean_length().to_json(2),
            "shortest": min(lengths, default=None),
            "median": median,
            "longest": max(lengths, default=None),
            "draws": self._undecided["draws"],
            "shared": self._undecided["shared"],
        }

    def _mean_length(self) -> Estimate:
        count = self._mean_lengths.count
        if not count:
            return Estimate(None, 0, 0)
        mean = self._mean_lengths.totals[0] / count
        margin = Z_95 * math.sqrt(self._mean_lengths.squares((1, -mean)) / max(count - 1, 1) / count)
        return Estimate(mean, max(0, mean - margin), mean + margin)


class Balance:
    """Takes the games in order, a deal at a time, in constant memory."""

    def __init__(
        self, player_counts: Iterable[int], cards: Iterable[str] = (), decks: Decks | None = None
    ) -> None:
        self._games = {players: _Games(players) for players in player_counts}
        self._decks = DeckBalance(*decks) if decks else None
        self._tally = Tally("pair" if decks else "deal")
        self._dealt = {name: Effect() for name in sorted(cards)}
        # By "moves" or "plays", and the name of the kind of move or of the card.
        self._chosen: defaultdict[tuple[str, str], Effect] = defaultdict(Effect)
        self._times: Counter[tuple[str, str]] = Counter()

    def add(self, deal: Sequence[GameRecord]) -> None:
        if not self._tally.count(list(deal)):
            return
        games = self._games[len(deal[0]["choices"])]
        # Read before this deal counts, so that the correction never depends on the result that it corrects.
        usual = [(rate.points + 1) / (rate.pairs + games.players) for rate in games.seats]
        players = [each for game in deal for each in zip(game["choices"], _scores(game), usual, strict=True)]
        self._add_choices(players)
        for name, effect in self._dealt.items():
            trials = (
                (name in did["dealt"], score, expected) for did, score, expected in players if did["dealt"]
            )
            effect.add(Trial(has, not has, score, expected) for has, score, expected in trials)
        games.add(deal)
        if self._decks:
            self._decks.add_pair(*deal)

    def _add_choices(self, players: Sequence[tuple[Mapping[str, Json], float, float]]) -> None:
        trials: defaultdict[tuple[str, str], list[Trial]] = defaultdict(list)
        for did, score, expected in players:
            for group in ("moves", "plays"):
                for name, (times, chosen, passed) in did[group].items():
                    self._times[group, name] += times
                    trials[group, name].append(Trial(chosen, passed, score, expected))
        for key, listed in trials.items():
            self._chosen[key].add(listed)

    def report(self, bot: str) -> dict[str, Json]:
        cards = [
            {"name": name, "dealt": effect.estimate().to_json(), **self._choice("plays", name)}
            for name, effect in self._dealt.items()
        ]
        moves = sorted(name for group, name in self._chosen if group == "moves")
        report = {
            **self._tally.heading(bot),
            "seats": [row for games in self._games.values() for row in games.seat_rows()],
            "lengths": [games.to_json() for games in self._games.values()],
            "cards": sorted(cards, key=lambda card: -card["dealt"]["low"]),
            "moves": [{"name": name, **self._choice("moves", name)} for name in moves],
            # Where players bring decks, a shuffle tells more of the cards and seats.
            **(self._decks.to_json() if self._decks else {}),
        }
        return report | {"warnings": warnings_for(report)}

    def _choice(self, group: str, name: str) -> dict[str, Json]:
        return {"times": self._times[group, name], "chosen": self._chosen[group, name].estimate().to_json()}


def _scores(game: GameRecord) -> list[float]:
    """Each seat's part of the win. A draw is shared by all."""
    seats = range(1, len(game["choices"]) + 1)
    winners = game["winningSeats"] or seats
    return [(seat in winners) / len(winners) for seat in seats]
