"""What a game gives away: a guess that keeps what is hidden, and events that tell more than a view."""

from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from copy import deepcopy
from random import Random
from typing import Any, NamedTuple

from gamebatch.documents.text import Json, JsonPath, clip, format_path, printable
from gamebatch.kit.actions import Move, as_json, take_step
from gamebatch.kit.cards import Card
from gamebatch.kit.game import AnyGame, Game
from gamebatch.kit.parts import has_part
from gamebatch.kit.presenting import events_for
from gamebatch.kit.sampling import random_accepted_move
from gamebatch.kit.snapshots import snapshot
from gamebatch.kit.state import Event, State

# A fair guess gives one value so often in a row, and another for a twin, once in 2**40 times at the most.
_GUESSES = 20
_MOVES_AHEAD = 20
_KEPT_POSITIONS = 2000
_EARLIER_STARTS = 3
_OTHER_WORLDS = 8
_LOOKS_AT_AN_EVENT = 40


class _Twin(NamedTuple):
    """A state that a player cannot tell from the true one, and the part in which the two differ."""

    state: State
    name: str
    part: Callable[[State], Hashable]


class Guesses:
    """A guess peeks if there are two states with one view, and it gives each its own hidden part back."""

    # That of the position which it was last shown. Each file may have a variant of its own.
    _game: AnyGame

    def __init__(self, rng: Random) -> None:
        self._rng = rng
        self._starts: deque[State] = deque(maxlen=_EARLIER_STARTS)
        # By a player and their view, an earlier position.
        self._positions: dict[Hashable, State] = {}

    def peek(self, game: AnyGame, state: State, player: int, is_start: bool) -> str | None:
        """What the guess gives away. It is empty if nothing, and None if nothing hidden was found."""
        self._game = game
        twins = [*self._seen_before(state, player), *(self._spliced(state, player) if is_start else ())]
        for twin in twins:
            if all(self._keeps(each, player, twin.part) for each in (state, twin.state)):
                return (
                    f"it always keeps {twin.name}, which the view does not show; deal that anew, or show it"
                )
        return "" if twins else None

    def _keeps(self, state: State, player: int, part: Callable[[State], Hashable]) -> bool:
        # A spliced state may be one that the game's code cannot cope with, and then shows nothing.
        with suppress(Exception):
            return all(
                part(self._game.guess(state, player, self._rng)) == part(state) for _ in range(_GUESSES)
            )
        return False

    def _view(self, state: State, player: int) -> Hashable:
        return snapshot(as_json(self._game.view(state, player), "view"))

    def _views(self, state: State) -> Hashable:
        return tuple(self._view(state, player) for player in state.player_numbers())

    def _seen_before(self, state: State, player: int) -> Iterator[_Twin]:
        key = player, len(state.player_numbers()), self._view(state, player)
        if key not in self._positions:
            if len(self._positions) < _KEPT_POSITIONS:
                self._positions[key] = state.copy()
        elif self._views(self._positions[key]) != self._views(state):
            yield _Twin(self._positions[key], "what the other players see", self._views)

    def _spliced(self, state: State, player: int) -> Iterator[_Twin]:
        """This start with one part of another deal's. At a start, no part follows from the moves."""
        others = [
            each for each in self._starts if list(each.player_numbers()) == list(state.player_numbers())
        ]
        self._starts.append(state.copy())
        for other in others:
            for path in _differing_parts(state, other, ()):
                twin = state.copy()
                with suppress(Exception):
                    _put(twin, path, deepcopy(_at(other, path)))
                    if self._view(twin, player) == self._view(state, player) and self._matters(state, twin):
                        yield _Twin(twin, format_path(path, "state"), _part_at(path))

    def _matters(self, state: State, twin: State) -> bool:
        """Whether the same moves ever show anyone a difference. A seed that has done its work does not."""
        one, other = state.copy(), twin.copy()
        for _ in range(_MOVES_AHEAD):
            if self._views(one) != self._views(other) or one.outcome() != other.outcome():
                return True
            if (move := random_accepted_move(self._game, one, self._rng)) is None:
                break
            if move.perform(one) != move.perform(other):
                return True
        return False


def _members(value: object) -> dict[Any, object]:
    if isinstance(value, dict):
        return value
    return dict(enumerate(value)) if isinstance(value, list) else getattr(value, "__dict__", {})


def _differing_parts(one: object, other: object, path: JsonPath) -> Iterator[JsonPath]:
    """Down to a player's part, such as `state.players[1].hand`, and to the two ends of a pile."""
    own, others = _members(one), _members(other)
    for key in (key for key in own if key in others and snapshot(own[key]) != snapshot(others[key])):
        yield (*path, key)
        if _is_pile(own[key]):
            pile, other_pile = _members(own[key]), _members(others[key])
            ends = (at for at in sorted({0, len(pile) - 1}) if at in pile and at in other_pile)
            yield from ((*path, key, at) for at in ends if snapshot(pile[at]) != snapshot(other_pile[at]))
        elif len(path) < 2:
            yield from _differing_parts(own[key], others[key], (*path, key))


def _is_pile(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, Card | int | str | tuple) for item in value)


def _at(value: Any, path: JsonPath) -> Any:
    for key in path:
        value = _members(value)[key]
    return value


def _part_at(path: JsonPath) -> Callable[[State], Hashable]:
    return lambda state: snapshot(_at(state, path))


def _put(state: State, path: JsonPath, value: object) -> None:
    holder = _at(state, path[:-1])
    (holder if isinstance(holder, list) else _members(holder))[path[-1]] = value  # type: ignore[index]


class TellingEvents:
    """An event tells more than the view if the same views, before and after, could have come with another."""

    # That of the position which it was last shown. Each file may have a variant of its own.
    _game: AnyGame

    def __init__(self, rng: Random) -> None:
        self._rng = rng
        self._looks: Counter[tuple[str, bool]] = Counter()
        # By an event's name and whether it tells a player who did not move: an example.
        self.found: dict[tuple[str, bool], str] = {}

    @property
    def looks(self) -> int:
        return self._looks.total()

    def look_at(self, game: AnyGame, before: State, move: Move[Any], events: list[Event]) -> None:
        self._game = game
        player = self._rng.choice(before.player_numbers())
        is_other = has_part(before, State.players_to_move) and player not in before.players_to_move()
        kinds = {(str(event["event"]), is_other) for event in events} - self.found.keys()
        if not any(self._looks[kind] < _LOOKS_AT_AN_EVENT for kind in kinds):
            return
        self._looks.update(kinds)
        view, told, texts = self._after(before.copy(), move, player)
        for _ in range(_OTHER_WORLDS):
            world = (
                self._game.guess(before, player, self._rng)
                if has_part(self._game, Game.guess)
                else before.copy()
            )
            # A player knows their own move. Another's may have been any that looks the same.
            is_kept = not move.refusal(world) and (not is_other or self._rng.random() < 0.5)
            other = (
                move if is_kept else random_accepted_move(self._game, world, self._rng) if is_other else None
            )
            if other is None:
                continue
            other_view, other_told, _ = self._after(world, other, player)
            for event, text in zip(told, texts, strict=True) if other_view == view else ():
                if event not in other_told:
                    example = f'player {player} is told "{clip(printable(text), 80)}"'
                    self.found.setdefault((str(event["event"]), is_other), example)

    def _after(self, state: State, move: Move[Any], player: int) -> tuple[Json, list[Event], list[str]]:
        """A player's view after a move, and the events that they see, also in words."""
        presenter = self._game.presenter()
        presenter.observe(state)
        events = [each for each in take_step(state, move).events if events_for(presenter, [each], player)]
        view = as_json(self._game.view(state, player), "view")
        return view, events_for(presenter, events, player), list(map(presenter.event_text, events))
