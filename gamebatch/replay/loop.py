"""Playing a scenario: for its output, or step by step for all that happens."""

from collections.abc import Container, Iterator, Sequence
from typing import Any, NamedTuple

from gamebatch.documents.document import Document
from gamebatch.documents.long_lists import LongList
from gamebatch.documents.text import Json
from gamebatch.kit.actions import Entry, S, Step, ending_entry, take_step
from gamebatch.kit.scenarios import AnyScenario, Scenario, Script
from gamebatch.kit.state import START, Event
from gamebatch.replay.examiner import Examiner


class Played(NamedTuple):
    # They share parts with each other, and must not be changed.
    entries: list[Entry]
    # What the next game inherits.
    carry: Json


def play_game(scenario: AnyScenario, index: int, carry: Json, examiner: Examiner | None = None) -> Played:
    """The play loop. A scenario that is not settled needs an examiner."""
    setup, actions = scenario.games[index]
    state = scenario.rules.new_state(setup, carry)
    entries = [ending] if (ending := ending_entry(state)) else []
    if examiner:
        examiner.start_game()
        entries += [entry for action in actions if (entry := examiner.perform(action, state)) is not None]
    else:
        entries += scenario.rules.perform_all(state, actions)
    return Played(entries, scenario.rules.carry(state))


class Playthrough:
    """One play of a scenario. It gives each game's entries, and after the last `scenario` is settled.

    It ends by raising UnsoundError if a name in a command matched nothing.
    """

    def __init__(self, scenario: AnyScenario, earlier_games: int = 0, carry: Json = None) -> None:
        """The last two are for a scenario that holds only a part of its file's games."""
        self.scenario = scenario
        self.examiner = Examiner(scenario, earlier_games)
        # What the games so far have left to the next.
        self.carry = carry

    def games(self) -> Iterator[list[Entry]]:
        """Each game's entries. What the examiner finds stays with it."""
        examiner = None if self.scenario.is_settled else self.examiner
        for index in range(len(self.scenario.games)):
            entries, self.carry = play_game(self.scenario, index, self.carry, examiner)
            yield entries

    def __iter__(self) -> Iterator[list[Entry]]:
        scenario = self.scenario
        if scenario.is_settled:
            yield from self.games()
            return
        carries = [self.carry]
        held: list[Script[Any, Any]] = []
        is_large = isinstance(scenario.games, LongList)
        for index, entries in enumerate(self.games()):
            carries.append(self.carry)
            if not is_large:
                held.append(Script(scenario.games[index].setup, self.examiner.actions))
            yield entries
        games: Sequence[Script[Any, Any]] = _settled_on_demand(scenario, carries) if is_large else held
        self.scenario = self.examiner.findings.settle(scenario._replace(games=games))


def _settled_on_demand(scenario: AnyScenario, carries: list[Json]) -> LongList:
    """A large file's plain commands are too many to keep, so its games are settled when needed."""
    games = scenario.games
    assert isinstance(games, LongList)
    without_text = Document(scenario.document.name, None)

    def settle_block(first: int, block: list[Json]) -> list[Json]:
        playthrough = Playthrough(
            scenario._replace(document=without_text, games=block), first, carries[first]
        )
        for _ in playthrough:
            pass
        return list(playthrough.scenario.games)

    return games.map_blocks(settle_block)


def replay(scenario: AnyScenario) -> Iterator[list[Entry]]:
    """Each game's output entries."""
    return iter(Playthrough(scenario))


def all_entries(scenario: AnyScenario) -> list[Entry]:
    return [entry for entries in replay(scenario) for entry in entries]


def settle(scenario: AnyScenario) -> AnyScenario:
    """The scenario with plain commands in place of names, and with its expectations judged."""
    playthrough = Playthrough(scenario)
    if not scenario.is_settled:
        for _ in playthrough:
            pass
    return playthrough.scenario


def opening_state(scenario: Scenario[S, Any], game: int) -> S:
    """A game of a settled scenario before its first command, with what it inherits from those before it."""
    scenario.game(game)
    state: S = next(trace(scenario, [game])).state
    return state


def trace(scenario: AnyScenario, games: Container[int] | None = None) -> Iterator[Step[Any]]:
    """The steps of a settled scenario's chosen games, or of all. The others are played unseen."""
    carry = None
    for index, (setup, actions) in enumerate(scenario.games):
        if games is not None and index not in games:
            carry = play_game(scenario, index, carry).carry
            continue
        events: list[Event] = []
        state = scenario.rules.new_state(setup, carry, events)
        yield Step(index, START, None, ending_entry(state), None, events, state)
        for number, action in enumerate(actions):
            yield take_step(state, action, index, number)
        carry = scenario.rules.carry(state)
