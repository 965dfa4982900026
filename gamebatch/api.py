"""The public functions and the public state: a thin face over the layers below."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from random import Random
from typing import Any, Protocol

from gamebatch.documents.document import copy_json, from_value
from gamebatch.documents.errors import Diagnostic, ExpectationError, file_error, issue_warning
from gamebatch.documents.text import show
from gamebatch.games.gwentstone.core.commands.base import EDITIONS, Move, legal_moves
from gamebatch.games.gwentstone.core.opening import Options, Scenario
from gamebatch.games.gwentstone.core.rules import Refusal
from gamebatch.games.gwentstone.core.state import State
from gamebatch.games.gwentstone.format.reader import deserialize, load_scenario
from gamebatch.games.gwentstone.format.saves import reading, writing
from gamebatch.replay.replay import opening_state, replay, take_step
from gamebatch.replay.single import read_command
from gamebatch.system.collector import paused_gc

ScenarioSource = str | os.PathLike[str] | dict[str, Any]
Paths = Iterable[str | os.PathLike[str]]


class Action(Protocol):
    """A move from `legal_actions`. It is immutable and hashable."""

    def to_json(self) -> dict[str, Any]: ...


class IllegalMove(ValueError):
    """`GameState.step` was given a move that the rules refuse."""

    def __init__(self, refusal: Refusal) -> None:
        super().__init__(refusal)
        self.refusal = refusal

    def __str__(self) -> str:
        return f"{self.refusal.message} (rule {self.refusal.rule})"


class GameState:
    """One game at one moment. `create_game`, `sample_state` and `from_json` make them."""

    __slots__ = ("_state",)

    def __init__(self, state: State) -> None:
        self._state = state

    @property
    def current_player(self) -> int:
        """Who acts next: the player who must choose, or else the one whose turn it is."""
        return self._state.current_player

    @property
    def round(self) -> int:
        return self._state.round

    @property
    def is_over(self) -> bool:
        return self._state.is_over

    @property
    def winner(self) -> int | None:
        """1 or 2 after a win. None until then, and after a draw."""
        return self._state.winner

    def copy(self) -> "GameState":
        return GameState(self._state.copy())

    def step(self, move: Action | dict[str, Any]) -> None:
        """Make a move in place. If it is refused, raise IllegalMove and change nothing."""
        state = self._state
        action = _as_move(move, state)
        refusal = action.refusal(state)
        if refusal is not None:
            raise IllegalMove(refusal)
        action.take_effect(state)

    def to_json(self) -> dict[str, Any]:
        return writing.saved(self._state)

    @classmethod
    def from_json(cls, data: dict[str, Any], *, plugins: Paths = ()) -> "GameState":
        return cls(reading.restore(data, _paths(plugins)))

    def __copy__(self) -> "GameState":
        return self.copy()

    def __deepcopy__(self, memo: object) -> "GameState":
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self.to_json(), [plugin.reference for plugin in self._state.ruleset.plugins])

    def __repr__(self) -> str:
        status = f"over, winner {self.winner}" if self.is_over else f"player {self.current_player} to act"
        return f"<GameState: round {self.round}, {status}>"


def _unpickle(data: dict[str, Any], plugins: list[str]) -> GameState:
    # Stored pickles name this function, so it must stay where it is.
    return GameState.from_json(data, plugins=plugins)


@dataclass(frozen=True)
class Result:
    """What `apply` returns. After a refusal, `state` is an unchanged copy."""

    ok: bool
    state: GameState
    events: list[dict[str, Any]]
    refusal: Refusal | None

    def __bool__(self) -> bool:
        return self.ok


def run(
    scenario: ScenarioSource, edition: str | None = None, *, packs: Paths = (), plugins: Paths = ()
) -> list[dict[str, Any]]:
    """Replay a scenario, given as a path or a dict, and return its output entries."""
    with paused_gc():
        read = _read(scenario, edition, packs, plugins)
        if read.failures:
            raise ExpectationError(read.failures)
        return [entry for entries in replay(read) for entry in copy_json(entries)]


def create_game(
    scenario: ScenarioSource,
    game: int = 0,
    edition: str | None = None,
    *,
    packs: Paths = (),
    plugins: Paths = (),
) -> GameState:
    """One of a scenario's games, dealt, before its first command."""
    with paused_gc():
        return GameState(opening_state(_read(scenario, edition, packs, plugins), game))


def legal_actions(state: GameState) -> list[Action]:
    """Exactly the moves that `apply` accepts, in a stable order."""
    return legal_moves(state._state)  # type: ignore[return-value]


def apply(state: GameState, move: Action | dict[str, Any]) -> Result:
    """Try a move on a copy of `state`."""
    step = take_step(state._state.copy(), _as_move(move, state._state))
    return Result(step.refusal is None, GameState(step.state), step.events, step.refusal)


def player_view(state: GameState, player: int) -> dict[str, Any]:
    """All that a player may know, as JSON."""
    if type(player) is not int or player not in (1, 2):
        raise file_error("player", f"expected 1 or 2, found {show(player)}")
    return writing.view(state._state, player)


def sample_state(view: dict[str, Any], rng: Random, *, plugins: Paths = ()) -> GameState:
    """A full state that fits a view, with the unseen cards dealt by `rng`."""
    return GameState(reading.sample(view, rng, _paths(plugins)))


def _as_move(move: object, state: State) -> Move:
    if isinstance(move, Move) and state.ruleset.commands.get(move.command) is type(move):
        return move
    document = from_value("<move>", move.to_json() if isinstance(move, Move) else move)
    action, doubts = read_command(document, state)
    if not isinstance(action, Move):
        raise document.error(("command",), f"{show(action.command)} is a query, not a move; use player_view")
    _warn(doubts)
    return action


def _read(source: ScenarioSource, edition: str | None, packs: Paths, plugins: Paths) -> Scenario:
    if edition not in (None, *EDITIONS):
        raise file_error("edition", f'expected "lite", "classic" or None, found {show(edition)}')
    options = Options(edition, packs=_paths(packs), plugins=_paths(plugins))
    if isinstance(source, str | os.PathLike):
        scenario = load_scenario(os.fspath(source), options)
    else:
        scenario = deserialize(from_value("<scenario>", source), options)
    _warn(scenario.warnings)
    return scenario


def _paths(given: Paths) -> tuple[str, ...]:
    return tuple(os.fspath(path) for path in ([given] if isinstance(given, str | os.PathLike) else given))


def _warn(diagnostics: list[Diagnostic]) -> None:
    for diagnostic in diagnostics:
        issue_warning(diagnostic, stacklevel=4)
