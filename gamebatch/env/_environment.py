"""The PettingZoo environment: dealing, stepping, limits and saving."""

import os
import warnings
from collections.abc import Iterable, Mapping
from random import Random
from typing import Any, ClassVar, SupportsIndex, TypeVar

import numpy as np
from gymnasium import spaces
from gymnasium.utils import EzPickle
from pettingzoo import AECEnv

from gamebatch.api import GameState, Paths, ScenarioSource, _paths, _read, _warn
from gamebatch.documents.document import indented
from gamebatch.documents.errors import ScenarioWarning, file_error
from gamebatch.documents.text import show, suggestion_or_list
from gamebatch.env._encoder import Encoder, Observation, described, whole_number
from gamebatch.games.gwentstone.actions.base import AnyMove
from gamebatch.games.gwentstone.actions.legal_moves import legal_moves
from gamebatch.games.gwentstone.bots.contest import dealing_from
from gamebatch.games.gwentstone.bots.deals import Pool, default_pool, opening_of, pool_of
from gamebatch.games.gwentstone.engine import opening
from gamebatch.games.gwentstone.engine.machine import describe_choice
from gamebatch.games.gwentstone.engine.state import State
from gamebatch.games.gwentstone.game import GAME
from gamebatch.games.gwentstone.saves.writing import view
from gamebatch.games.gwentstone.scenarios.export import plain_scenario
from gamebatch.games.gwentstone.scenarios.layout import FORMAT_VERSION
from gamebatch.games.gwentstone.view.drawing import draw_table
from gamebatch.kit import Options, Script
from gamebatch.replay.loop import settle
from gamebatch.system.files import write_file

T = TypeVar("T")
_AGENTS = ("player_1", "player_2")


class Environment(AECEnv, EzPickle):  # type: ignore[misc]
    """Made by `gamebatch.env.env`."""

    metadata: ClassVar[dict[str, Any]] = {
        "name": "gwentstone_v0",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(
        self,
        decks: ScenarioSource | None,
        edition: str | None,
        packs: Paths,
        max_rounds: int,
        max_moves: int,
        max_hand: int,
        max_options: int,
        render_mode: str | None,
    ) -> None:
        AECEnv.__init__(self)
        packs = _paths(packs)
        limits = max_rounds, max_moves, max_hand, max_options
        EzPickle.__init__(self, decks, edition, packs, *limits, render_mode)
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise file_error(
                "render_mode", f'expected "ansi", "human" or None, found {described(render_mode)}'
            )
        self.render_mode = render_mode
        self._max_rounds = whole_number("max_rounds", max_rounds, least=1)
        self._max_moves = whole_number("max_moves", max_moves, least=1)
        self._pool = _pool(decks, edition, packs)
        files = [pack.document.name for pack in self._pool.ruleset.packs]
        if isinstance(decks, str | os.PathLike):
            files.append(os.fspath(decks))
        self._sources = {os.path.realpath(file) for file in files}
        self.encoder = Encoder._of(self._pool.ruleset, max_hand, max_options)
        self.possible_agents = list(_AGENTS)
        self.agents: list[str] = []
        self.agent_selection = _AGENTS[0]
        self.action_spaces = {agent: spaces.Discrete(self.encoder.action_count) for agent in _AGENTS}
        self.observation_spaces = {agent: _observation_space(self.encoder) for agent in _AGENTS}
        self._rng = Random()
        self._dealt: State | None = None

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[_AGENTS[_player(agent) - 1]]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[_AGENTS[_player(agent) - 1]]

    def reset(self, seed: int | None = None, options: Mapping[str, Any] | None = None) -> None:
        """Deal a game. Without a seed, it is the next one that the last seed gives."""
        pools = _pools_by_seat(self._pool, {} if options is None else options)
        if seed is not None:
            self._rng = Random(whole_number("seed", seed, least=0))
        sides = [pool.draw_sides(self._rng, mirrors=True)[0] for pool in pools]
        self._setup = opening_of(sides, self._rng.randrange(2**31))
        self._dealt = opening.deal(self._pool.ruleset, self._setup)
        self._played: list[AnyMove] = []
        self.agents = list(_AGENTS)
        self.rewards = dict.fromkeys(_AGENTS, 0)
        self._cumulative_rewards = dict.fromkeys(_AGENTS, 0)
        self.terminations = dict.fromkeys(_AGENTS, False)
        self.truncations = dict.fromkeys(_AGENTS, False)
        self.infos: dict[str, dict[str, str]] = {agent: {} for agent in _AGENTS}
        self._skip_agent_selection = None
        self._take_stock()

    def step(self, action: SupportsIndex | None) -> None:
        """Make a move. An action that the mask rules out raises an error, and changes nothing."""
        state, agent = self._state, self.agent_selection
        if not self.agents:
            raise RuntimeError("the episode has ended; call reset()")
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        number = whole_number("action", action, least=0, most=self.encoder.action_count - 1)
        if number not in self._legal:
            self._refuse(number)
        self._legal[number].take_effect(state)
        self._played.append(self._legal[number])
        self._take_stock()

    def observe(self, agent: str) -> Observation:
        player, state = _player(agent), self._state
        legal = list(self._legal) if player == state.current_player else []
        return self.encoder._arrays(view(state, player), legal)

    def agent_iter(self, max_iter: int = 2**63) -> Iterable[str]:
        # Before a reset there are no agents, and a loop over them would do nothing in silence.
        if self._dealt is None:
            raise _not_reset()
        agents: Iterable[str] = super().agent_iter(max_iter)
        return agents

    def render(self) -> str | None:
        """The table as the player to move sees it: returned in the mode "ansi", and printed in "human"."""
        if self.render_mode is None:
            warnings.warn('render() needs env(render_mode="ansi") or "human"', stacklevel=2)
            return None
        text = "\n".join(draw_table(self._state, self._state.current_player))
        if self.render_mode == "ansi":
            return text
        print(text, end="\n\n")
        return None

    def close(self) -> None:
        """There is nothing to release."""

    def game_state(self) -> GameState:
        """A copy of the whole game, hidden cards included."""
        return GameState(self._state.copy(), GAME.with_ruleset(self._pool.ruleset))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the episode so far as a scenario."""
        ruleset, path = self._state.ruleset, os.fspath(path)
        header = GAME.with_ruleset(ruleset).presenter().saved_header(os.path.dirname(path) or ".")
        script = Script(self._setup, [*self._played, *dealing_from(GAME, self._pool).last_queries()])
        scenario = {"formatVersion": FORMAT_VERSION} | header | plain_scenario(ruleset, [script])
        # An earlier episode may be replaced even if this process has replayed it.
        write_file(path, indented(scenario), replaces_input=os.path.realpath(path) not in self._sources)

    @property
    def _state(self) -> State:
        if self._dealt is None:
            raise _not_reset()
        return self._dealt

    def _take_stock(self) -> None:
        """Find who moves next and how, or else end the episode."""
        state = self._state
        self.agent_selection = _AGENTS[state.current_player - 1]
        self._legal: dict[int, AnyMove] = {}
        hand = max(len(player.hand) for player in state.players)
        options = len(state.choice.options) if state.choice else 0
        if state.is_over:
            self._end("win" if state.winner else "draw", self.terminations)
        elif state.round > self._max_rounds:
            self._end("round-limit", self.truncations)
        elif len(self._played) >= self._max_moves:
            self._end("move-limit", self.truncations)
        elif excess := self.encoder._excess(hand, options):
            self._end(excess[0], self.truncations)
            warnings.warn(f"the episode is truncated: {excess[1]}", ScenarioWarning, stacklevel=3)
        else:
            moves = legal_moves(state)
            commands = [move.echo for move in moves]
            numbers = self.encoder._numbers(commands, state.current_player, describe_choice(state))
            self._legal = dict(zip(numbers, moves, strict=True))
        if self.render_mode == "human":
            self.render()

    def _end(self, how: str, flags: dict[str, bool]) -> None:
        winner = self._state.winner
        for player, agent in enumerate(_AGENTS, 1):
            flags[agent] = True
            self.infos[agent] = {"end": how}
            if winner:
                self.rewards[agent] = 1 if player == winner else -1
        self._accumulate_rewards()

    def _refuse(self, number: int) -> None:
        """Raise the error that the API gives for this action's command."""
        state = self._state
        move = self.encoder._move(number, state.current_player, describe_choice(state))
        if move["command"] not in state.ruleset.moves:
            raise file_error("action", f"{number} is {show(move['command'])}, which these rules do not have")
        try:
            self.game_state().step(move)
        except ValueError as error:
            error.add_note(f"action {number} is {show(move, 200)}; pick one that the action_mask allows")
            raise
        raise AssertionError(f"the mask rules out the legal move {move}")


def _not_reset() -> RuntimeError:
    return RuntimeError("no game has been dealt yet; call reset() first")


def _player(agent: str) -> int:
    if agent not in _AGENTS:
        raise file_error("agent", f'expected "player_1" or "player_2", found {described(agent)}')
    return _AGENTS.index(agent) + 1


def _observation_space(encoder: Encoder) -> spaces.Dict:
    numbers = spaces.Box(-np.inf, np.inf, (encoder.observation_size,), np.float32)
    return spaces.Dict(
        {"observation": numbers, "action_mask": spaces.Box(0, 1, (encoder.action_count,), np.int8)}
    )


def _pool(decks: ScenarioSource | None, edition: str | None, packs: tuple[str, ...]) -> Pool:
    if decks is None:
        return default_pool(Options(edition, packs=packs))
    if not isinstance(decks, str | os.PathLike | dict):
        raise file_error("decks", f"expected a scenario, as a path or a dict, found {described(decks)}")
    scenario = settle(_read(decks, edition, packs, (), None))
    _warn(scenario.warnings, depth=3)
    return pool_of(scenario)


def _pools_by_seat(pool: Pool, options: Mapping[str, Any]) -> list[Pool]:
    """What each seat is dealt from, once the options of `reset` have narrowed it."""
    # PettingZoo's api_test passes the key "options".
    if not isinstance(options, Mapping) or not options.keys() <= {"decks", "heroes", "options"}:
        raise file_error("options", f'expected a dict with "decks" or "heroes", found {described(options)}')
    decks, heroes = _narrowed(pool.decks, options, "decks"), _narrowed(pool.heroes, options, "heroes")
    return [pool._replace(decks=decks[seat], heroes=heroes[seat]) for seat in (0, 1)]


def _narrowed(known: dict[str, T], options: Mapping[str, Any], key: str) -> list[dict[str, T]]:
    names = options.get(key, (None, None))
    if not isinstance(names, list | tuple) or len(names) != 2:
        raise file_error("options", f'"{key}" must be a list of two names, found {described(names)}')
    for name in names:
        if name is not None and (not isinstance(name, str) or name not in known):
            hint = suggestion_or_list(str(name), known)
            raise file_error("options", f"{described(name)} is not one of the {key}{hint}")
    return [known if name is None else {name: known[name]} for name in names]
