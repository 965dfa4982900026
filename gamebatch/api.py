"""The public functions and the public state: a thin face over the layers below."""

import os
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from random import Random
from typing import Any, Protocol

from gamebatch.documents.document import copy_json, from_value
from gamebatch.documents.errors import Diagnostic, ExpectationError, file_error, issue_warning
from gamebatch.documents.text import show, suggestion_or_list
from gamebatch.kit.actions import Move, as_json, take_step
from gamebatch.kit.bots import Bot, Turn
from gamebatch.kit.game import AnyGame
from gamebatch.kit.options import Options
from gamebatch.kit.scenarios import AnyScenario
from gamebatch.kit.state import Refusal, State
from gamebatch.replay.deserializer import read_command
from gamebatch.replay.loading import load_scenario, read_or_explain
from gamebatch.replay.loop import Playthrough, opening_state, settle
from gamebatch.replay.rules import find_game, reference_to, reporting_game_errors
from gamebatch.system.collector import paused_gc

ScenarioSource = str | os.PathLike[str] | dict[str, Any]
Rules = str | os.PathLike[str] | None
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

    __slots__ = ("_game", "_state")

    def __init__(self, state: State, game: AnyGame | None = None) -> None:
        self._state = state
        self._game = game or find_game(None)

    @property
    def current_player(self) -> int:
        """Who acts next: the player who must choose, or else the one whose turn it is.

        Where several move at once, it is the first of them, or 0 if there is none.
        """
        players = self._state.players_to_move()
        return players[0] if players else 0

    @property
    def round(self) -> int:
        """The round under way, or 0 in a game that has no rounds."""
        return self._state.round_number() or 0

    @property
    def is_over(self) -> bool:
        return self._state.outcome() is not None

    @property
    def winner(self) -> int | None:
        """The player's number after a win. None until then, after a draw, and after a shared win."""
        outcome = self._state.outcome()
        return None if outcome is None else outcome.winner

    @property
    def winners(self) -> tuple[int, ...]:
        """Each player who has won, alone or with others."""
        outcome = self._state.outcome()
        return () if outcome is None else outcome.winners

    def copy(self) -> "GameState":
        return GameState(self._state.copy(), self._game)

    def key(self) -> Hashable:
        """A value that is equal for equal positions, however they were reached. It holds hidden cards too."""
        return self._game.key(self._state)

    def step(self, move: Action | dict[str, Any]) -> None:
        """Make a move in place. If it is refused, raise IllegalMove and change nothing."""
        state = self._state
        action = _as_move(move, self)
        refusal = action.refusal(state)
        if refusal is not None:
            raise IllegalMove(refusal)
        action.take_effect(state)

    def to_json(self) -> dict[str, Any]:
        return self._game.save(self._state)

    @classmethod
    def from_json(cls, data: dict[str, Any], *, plugins: Paths = (), rules: Rules = None) -> "GameState":
        game, state = find_game(_name(rules)).restore(data, Options(plugins=_paths(plugins)))
        return cls(state, game)

    def __copy__(self) -> "GameState":
        return self.copy()

    def __deepcopy__(self, memo: object) -> "GameState":
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        plugins = list(self._game.options_to_restore().plugins)
        return _unpickle, (self.to_json(), plugins, reference_to(self._game))

    def __repr__(self) -> str:
        status = f"over, winner {self.winner}" if self.is_over else f"player {self.current_player} to act"
        return f"<GameState: round {self.round}, {status}>"


def _unpickle(data: dict[str, Any], plugins: list[str], rules: str | None = None) -> GameState:
    # Stored pickles name this function, so it must stay where it is.
    return GameState.from_json(data, plugins=plugins, rules=rules)


@dataclass(frozen=True)
class Result:
    """What `apply` returns. After a refusal, `state` is an unchanged copy."""

    ok: bool
    state: GameState
    events: list[dict[str, Any]]
    refusal: Refusal | None

    def __bool__(self) -> bool:
        return self.ok


class BuiltInBot:
    """What `create_bot` returns. It may play any seat, in one game after another."""

    def __init__(self, name: str, seed: int, game: AnyGame, options: Options) -> None:
        self._contest = game.contest().with_options(options)
        makers = self._contest.bots()
        if not isinstance(name, str) or name not in makers:
            raise file_error("name", f"unknown bot {show(name)}{suggestion_or_list(str(name), makers)}")
        self._make = makers[name]
        self._rng = Random(seed)
        self._seats: dict[int, Bot[Any]] = {}

    def choose(self, state: GameState) -> Action:
        """The bot's move for the current player. The state is not changed."""
        if state._game.name != self._contest.game.name:
            raise file_error("state", f"this bot plays {self._contest.game.name}; give create_bot rules=")
        if state.is_over:
            raise file_error("state", "the game is over, so there is no move to choose")
        if len(state._state.players_to_move()) != 1:
            raise file_error("state", "several players move at once here, so no one bot decides the move")
        player = state.current_player
        if player not in self._seats:
            self._seats[player] = self._make()
            self._seats[player].start(player, self._rng.getrandbits(31))
        answer = self._seats[player].choose(Turn(self._contest, state._state, player))
        return self._contest.combine(state._state, {player: answer})


def run(
    scenario: ScenarioSource,
    edition: str | None = None,
    *,
    packs: Paths = (),
    plugins: Paths = (),
    rules: Rules = None,
) -> list[dict[str, Any]]:
    """Replay a scenario, given as a path or a dict, and return its output entries."""
    with paused_gc(), reporting_game_errors():
        playthrough = Playthrough(_read(scenario, edition, packs, plugins, rules))
        output = [entry for entries in playthrough for entry in copy_json(entries)]
    _warn(playthrough.scenario.warnings)
    if playthrough.scenario.failures:
        raise ExpectationError(playthrough.scenario.failures)
    return output


def create_game(
    scenario: ScenarioSource,
    game: int = 0,
    edition: str | None = None,
    *,
    packs: Paths = (),
    plugins: Paths = (),
    rules: Rules = None,
) -> GameState:
    """One of a scenario's games, dealt, before its first command."""
    with paused_gc(), reporting_game_errors():
        settled = settle(_read(scenario, edition, packs, plugins, rules))
        state = GameState(opening_state(settled, game), settled.rules)
    _warn(settled.warnings)
    return state


def legal_actions(state: GameState) -> list[Action]:
    """Exactly the moves that `apply` accepts, in a stable order."""
    return state._game.legal_moves(state._state)  # type: ignore[return-value]


def apply(state: GameState, move: Action | dict[str, Any]) -> Result:
    """Try a move on a copy of `state`."""
    step = take_step(state._state.copy(), _as_move(move, state))
    return Result(step.refusal is None, GameState(step.state, state._game), step.events, step.refusal)


def player_view(state: GameState, player: int) -> dict[str, Any]:
    """All that a player may know, as JSON."""
    players = state._state.player_numbers()
    if type(player) is not int or player not in players:
        raise file_error("player", f"expected {' or '.join(map(str, players))}, found {show(player)}")
    view: dict[str, Any] = as_json(state._game.view(state._state, player), "view")
    return view


def sample_state(view: dict[str, Any], rng: Random, *, plugins: Paths = (), rules: Rules = None) -> GameState:
    """A full state that fits a view, with the unseen cards dealt by `rng`."""
    game, state = find_game(_name(rules)).sample(view, rng, Options(plugins=_paths(plugins)))
    return GameState(state, game)


def create_bot(name: str, seed: int = 0, *, plugins: Paths = (), rules: Rules = None) -> BuiltInBot:
    """A built-in bot, by the name that it has in a tournament."""
    return BuiltInBot(name, seed, find_game(_name(rules)), Options(plugins=_paths(plugins)))


def list_cards(
    edition: str | None = None, *, packs: Paths = (), plugins: Paths = (), rules: Rules = None
) -> list[dict[str, Any]]:
    """A game's cards, as `gamebatch cards --json` lists them. GwentStone's default edition is classic."""
    options = Options(edition, packs=_paths(packs), plugins=_paths(plugins))
    cards: list[dict[str, Any]] = copy_json(find_game(_name(rules)).with_options(options).presenter().cards())
    return cards


def _as_move(move: object, state: GameState) -> Move[Any]:
    if isinstance(move, Move) and state._game.commands.get(move.command) is type(move):
        return move
    document = from_value("<move>", move.to_json() if isinstance(move, Move) else move)
    action, doubts = read_command(document, state._game, state._state)
    if not isinstance(action, Move):
        raise document.error(("command",), f"{show(action.command)} is a query, not a move; use player_view")
    _warn(doubts, depth=2)
    return action


def _read(
    source: ScenarioSource, edition: str | None, packs: Paths, plugins: Paths, rules: Rules
) -> AnyScenario:
    options = Options(edition, packs=_paths(packs), plugins=_paths(plugins), rules=_name(rules))
    if isinstance(source, str | os.PathLike):
        return load_scenario(os.fspath(source), options)
    return read_or_explain(from_value("<scenario>", source), options)


def _name(rules: Rules) -> str | None:
    return None if rules is None else os.fspath(rules)


def _paths(given: Paths) -> tuple[str, ...]:
    return tuple(os.fspath(path) for path in ([given] if isinstance(given, str | os.PathLike) else given))


def _warn(diagnostics: list[Diagnostic], depth: int = 1) -> None:
    """Warn at the caller's line, which is `depth` of our functions away."""
    for diagnostic in diagnostics:
        issue_warning(diagnostic, stacklevel=depth + 2)
