"""What each player of a game was dealt, could have chosen and did choose, for a balance report."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from gamebatch.documents.text import Json
from gamebatch.kit.actions import Move
from gamebatch.kit.cards import card_played_by
from gamebatch.kit.contest import Contest
from gamebatch.kit.secrecy import secrets_of
from gamebatch.kit.state import State

# By name: how often it was chosen, the weight of those decisions, and that of the ones against it.
_Tallies = defaultdict[str, list[float]]


class Choices:
    def __init__(self, contest: Contest[Any, Any], state: State) -> None:
        self._contest = contest
        self._cards = contest.measured_cards
        self._presenter = contest.presenter()
        self._players = list(state.player_numbers())
        self._moves: dict[int, _Tallies] = {each: defaultdict(lambda: [0, 0, 0]) for each in self._players}
        self._plays: dict[int, _Tallies] = {each: defaultdict(lambda: [0, 0, 0]) for each in self._players}
        self._dealt = {player: self._held(state, player) for player in self._players}

    def add(self, state: State, answers: Mapping[int, Move[Any]]) -> None:
        """Count a decision, before its move is made."""
        for player, move in answers.items():
            offered = self._contest.choices(state, player) or [move]
            _count(self._moves[player], move.command, [each.command for each in offered])
            if self._cards:
                view = self._presenter.position(state, player)
                played, *cards = (card_played_by(each, view, player) for each in (move, *offered))
                cards = [card if card in self._cards else None for card in cards]
                _count(self._plays[player], played, cards)
                # Hands may start empty, or lie open on the table.
                self._dealt[player] = (
                    self._dealt[player] or self._held(state, player) or set(filter(None, cards))
                )

    def to_json(self) -> list[dict[str, Json]]:
        return [
            {
                "moves": dict(self._moves[each]),
                "plays": dict(self._plays[each]),
                "dealt": sorted(self._dealt[each]),
            }
            for each in self._players
        ]

    def _held(self, state: State, player: int) -> set[str]:
        """The cards that only this player sees."""
        if not self._cards:
            return set()
        return self._cards.intersection(_words(secrets_of(self._contest.game).private_part(state, player)))


def _count(tallies: _Tallies, chosen: str | None, offered: Sequence[str | None]) -> None:
    """Each side of a decision is weighted by the chance that a random player would have taken the other."""
    for name, count in Counter(offered).items():
        if name is not None and name == chosen:
            tallies[name][0] += 1
            tallies[name][1] += 1 - count / len(offered)
        elif name is not None:
            tallies[name][2] += count / len(offered)


def _words(value: Json) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        # A hand may be written as a count for each card.
        yield from (key for key, item in value.items() if item)
        yield from _words(list(value.values()))
    elif isinstance(value, list):
        for item in value:
            yield from _words(item)
