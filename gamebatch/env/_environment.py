"""The PettingZoo environment: dealing, stepping, limits and saving."""

import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from random import Random
from typing import Any, NoReturn, SupportsIndex, cast

import numpy as np
from gymnasium import spaces
from gymnasium.utils import EzPickle
from pettingzoo import AECEnv

from gamebatch.api import GameState, Paths, Rules, ScenarioSource, _name, _paths, _read, _warn
from gamebatch.documents.document import indented
from gamebatch.documents.errors import ScenarioWarning, file_error
from gamebatch.documents.text import described, fold, joined, show
from gamebatch.env._encoder import Encoder, Observation, whole_number
from gamebatch.kit import Contest, MisfitError, Move, Options, State
from gamebatch.kit.contest import allowed_players, require_turns
from gamebatch.kit.game import AnyGame
from gamebatch.kit.presenting import drawing
from gamebatch.replay.loop import settle
from gamebatch.replay.rules import find_game, source_files
from gamebatch.system.files import write_file


class Environment(AECEnv, EzPickle):  # type: ignore[misc]
    """Made by `gamebatch.env.env`."""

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
        rules: Rules = None,
        players: int | None = None,
    ) -> None:
        AECEnv.__init__(self)
        packs = _paths(packs)
        limits = max_rounds, max_moves, max_hand, max_options
        EzPickle.__init__(self, decks, edition, packs, *limits, render_mode, rules, players)
        game = find_game(_name(rules))
        modes = ["ansi", "human"]
        self.metadata = {"name": f"{fold(game.name)}_v0", "render_modes": modes, "is_parallelizable": False}
        if render_mode not in (None, *modes):
            raise file_error(
                "render_mode", f'expected "ansi", "human" or None, found {described(render_mode)}'
            )
        self.render_mode = render_mode
        self._max_rounds = whole_number("max_rounds", max_rounds, least=1)
        self._max_moves = whole_number("max_moves", max_moves, least=1)
        self._contest = _contest(game, decks, edition, packs, rules)
        self._game = cast(AnyGame, self._contest.game)
        asked = None if players is None else whole_number("players", players, least=1)
        count = allowed_players(self._contest, asked, "players")
        require_turns(self._contest, count)
        files = source_files(self._game) + (
            [os.fspath(decks)] if isinstance(decks, str | os.PathLike) else []
        )
        self._sources = {os.path.realpath(file) for file in files}
        self.encoder = Encoder._of(game, self._contest, max_hand, max_options)
        self._encoding = self.encoder._encoding
        self._players = {f"player_{player}": player for player in range(1, count + 1)}
        self.possible_agents = list(self._players)
        self.agents: list[str] = []
        self.agent_selection = self.possible_agents[0]
        self.action_spaces = {agent: spaces.Discrete(self.encoder.action_count) for agent in self._players}
        self.observation_spaces = {agent: _observation_space(self.encoder) for agent in self._players}
        self._rng = Random()
        self._dealt: State | None = None

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        self._player(agent)
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        self._player(agent)
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Mapping[str, Any] | None = None) -> None:
        """Deal a game. Without a seed, it is the next one that the last seed gives."""
        if not isinstance(options, Mapping | None):
            raise file_error("options", f"expected a dict, found {described(options)}")
        # PettingZoo's api_test passes the key "options".
        chosen = {key: value for key, value in (options or {}).items() if key != "options"}
        rng = self._rng if seed is None else Random(whole_number("seed", seed, least=0))
        self._deal = self._encoding.deal(rng, len(self._players), chosen)
        self._rng, self._dealt = rng, self._game.new_state(self._deal.setup)
        self._played: list[Move[Any]] = []
        self.agents = list(self._players)
        self.rewards = dict.fromkeys(self.agents, 0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, str]] = {agent: {} for agent in self.agents}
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
        number = whole_number("action", action, 0, self.encoder.action_count - 1)
        move = self._legal.get(number) or self._refuse(number)
        move.take_effect(state)
        self._played.append(move)
        self._take_stock()

    def observe(self, agent: str) -> Observation:
        numbers = self._encoding.observe(self._state, self._player(agent))
        return self.encoder._arrays(numbers, self._legal if agent == self.agent_selection else ())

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
        text = "\n".join(drawing(self._contest.presenter(), self._state, self._players[self.agent_selection]))
        if self.render_mode == "ansi":
            return text
        print(text, end="\n\n")
        return None

    def close(self) -> None:
        """There is nothing to release."""

    def game_state(self) -> GameState:
        """A copy of the whole game, hidden cards included."""
        return GameState(self._state.copy(), self._game)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the episode so far as a scenario."""
        if self._dealt is None:
            raise _not_reset()
        path = os.fspath(path)
        header = self._contest.presenter().saved_header(os.path.dirname(path) or ".")
        scenario = header | self._deal.scenario([*self._played, *self._contest.last_queries()])
        # An earlier episode may be replaced even if this process has replayed it.
        write_file(path, indented(scenario), replaces_input=os.path.realpath(path) not in self._sources)

    @property
    def _state(self) -> State:
        if self._dealt is None:
            raise _not_reset()
        return self._dealt

    def _player(self, agent: str) -> int:
        if not isinstance(agent, str) or agent not in self._players:
            raise file_error(
                "agent", f"expected {joined(map(show, self._players), 'or')}, found {described(agent)}"
            )
        return self._players[agent]

    def _take_stock(self) -> None:
        """Find who moves next and how, or else end the episode."""
        state = self._state
        self._legal: dict[int, Move[Any]] = {}
        if outcome := state.outcome():
            winners = outcome.winners
            self._end(
                "shared-win" if outcome.shared_by else "win" if winners else "draw",
                self.terminations,
                winners,
            )
        elif (state.round_number() or 0) > self._max_rounds:
            self._end("round-limit", self.truncations)
        elif len(self._played) >= self._max_moves:
            self._end("move-limit", self.truncations)
        else:
            try:
                self._legal = self._encoding.legal(state)
            except MisfitError as error:
                self._end(error.args[0], self.truncations)
                warnings.warn(f"the episode is truncated: {error.args[1]}", ScenarioWarning, stacklevel=3)
        if not outcome:
            self.agent_selection = self.possible_agents[state.players_to_move()[0] - 1]
        if self.render_mode == "human":
            self.render()

    def _end(self, how: str, flags: dict[str, bool], winners: Sequence[int] = ()) -> None:
        for agent, player in self._players.items():
            flags[agent] = True
            self.infos[agent] = {"end": how}
            if winners:
                self.rewards[agent] = 1 if player in winners else -1
        self._accumulate_rewards()

    def _refuse(self, number: int) -> NoReturn:
        """Raise the error that the API gives for this action's command."""
        move = self.encoder.move(
            self._encoding.view(self._state, self._players[self.agent_selection]), number
        )
        if move["command"] not in self._game.commands:
            raise file_error("action", f"{number} is {show(move['command'])}, which these rules do not have")
        try:
            self.game_state().step(move)
        except ValueError as error:
            error.add_note(f"action {number} is {show(move, 200)}; pick one that the action_mask allows")
            raise
        raise file_error("action", f"{number} is {show(move, 200)}, which the game does not list as legal")


def _not_reset() -> RuntimeError:
    return RuntimeError("no game has been dealt yet; call reset() first")


def _observation_space(encoder: Encoder) -> spaces.Dict:
    numbers = spaces.Box(-np.inf, np.inf, (encoder.observation_size,), np.float32)
    return spaces.Dict(
        {"observation": numbers, "action_mask": spaces.Box(0, 1, (encoder.action_count,), np.int8)}
    )


def _contest(
    game: AnyGame, decks: ScenarioSource | None, edition: str | None, packs: tuple[str, ...], rules: Rules
) -> Contest[Any, Any]:
    if decks is None:
        return game.contest().with_options(Options(edition, packs=packs))
    if not isinstance(decks, str | os.PathLike | dict):
        raise file_error("decks", f"expected a scenario, as a path or a dict, found {described(decks)}")
    scenario = settle(_read(decks, edition, packs, (), rules))
    _warn(scenario.warnings, depth=3)
    return game.contest().with_decks(lambda: scenario)
