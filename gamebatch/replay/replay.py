"""Playing a scenario: quickly for its output, or step by step for all that happens."""

from collections.abc import Container, Iterator
from typing import NamedTuple

from gamebatch.documents.text import Json
from gamebatch.games.gwentstone.core.commands.base import Action, Entry, Move, ending_entry
from gamebatch.games.gwentstone.core.dealing import deal
from gamebatch.games.gwentstone.core.opening import DEAL, Game, Scenario
from gamebatch.games.gwentstone.core.rules import Refusal
from gamebatch.games.gwentstone.core.state import State


class Step(NamedTuple):
    """One command's outcome, or the deal's. `state` is live: the next step changes it."""

    game: int
    number: int
    action: Action | None
    entry: Entry | None
    refusal: Refusal | None
    events: list[dict[str, Json]]
    state: State


def replay(scenario: Scenario) -> Iterator[list[Entry]]:
    """Each game's output entries. They share parts with each other, and must not be changed."""
    wins = (0, 0)
    for game in scenario.games:
        state, entries = play_game(scenario, game, wins)
        wins = state.wins()
        yield entries


def all_entries(scenario: Scenario) -> list[Entry]:
    return [entry for entries in replay(scenario) for entry in entries]


def play_game(scenario: Scenario, game: Game, wins: tuple[int, int]) -> tuple[State, list[Entry]]:
    state = deal(scenario.ruleset, game)
    state.earlier_wins = wins
    opening = [ending_entry(state)] if state.is_over else []
    return state, opening + [entry for action in game.actions if (entry := action.perform(state)) is not None]


def opening_state(scenario: Scenario, game: int) -> State:
    """A game as it is dealt, with the wins of those before it."""
    state = deal(scenario.ruleset, scenario.game(game))
    for earlier in scenario.games[:game]:
        state.earlier_wins = play_game(scenario, earlier, state.earlier_wins)[0].wins()
    return state


def trace(scenario: Scenario, games: Container[int] | None = None) -> Iterator[Step]:
    """The steps of the chosen games, or of all. The others are played unseen, for their wins."""
    wins = (0, 0)
    for index, game in enumerate(scenario.games):
        if games is None or index in games:
            for step in trace_game(scenario, index, wins):
                yield step
            wins = step.state.wins()
        else:
            wins = play_game(scenario, game, wins)[0].wins()


def trace_game(scenario: Scenario, index: int, wins: tuple[int, int] = (0, 0)) -> Iterator[Step]:
    game = scenario.games[index]
    events: list[dict[str, Json]] = []
    state = deal(scenario.ruleset, game, events)
    state.earlier_wins = wins
    yield Step(index, DEAL, None, ending_entry(state) if state.is_over else None, None, events, state)
    for number, action in enumerate(game.actions):
        yield take_step(state, action, index, number)


def take_step(state: State, action: Action, game: int = 0, number: int = 0) -> Step:
    events: list[dict[str, Json]] = []
    state.listen(events)
    refusal = action.refusal(state) if isinstance(action, Move) else None
    entry = action.perform(state)
    state.listen(None)
    return Step(game, number, action, entry, refusal, events, state)
