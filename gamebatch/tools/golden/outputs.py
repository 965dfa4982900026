"""Outputs to compare, from a file or from a scenario, of which only a little is in memory at a time."""

from collections.abc import Sequence
from functools import lru_cache

from gamebatch.documents.document import Document
from gamebatch.documents.errors import ScenarioError
from gamebatch.documents.long_lists import LongList, is_list
from gamebatch.documents.text import Json
from gamebatch.kit.scenarios import AnyScenario
from gamebatch.replay.loop import all_entries, play_game
from gamebatch.system.large_files import Content, decode_content


def read_output(name: str, content: Content, max_bytes: int | None = None) -> Sequence[Json]:
    """The entries of an output file. Raises ScenarioError if it is none."""
    return output_entries(decode_output(name, content, max_bytes))


def read_any_output(name: str, content: Content, max_bytes: int | None = None) -> Json:
    """Like `read_output`, for an output that need not be a list."""
    return output_value(decode_output(name, content, max_bytes))


def decode_output(name: str, content: Content, max_bytes: int | None = None) -> Document:
    """Like `decode`, but the entries of a large output stay in its file."""
    return decode_content(name, content, None, max_bytes)


def output_entries(document: Document) -> Sequence[Json]:
    if not is_list(document.value):
        is_scenario = type(document.value) is dict and "games" in document.value
        cause = "expected an output file: a list of entries"
        raise document.error((), f"{cause}, not a scenario" if is_scenario else cause)
    entries: Sequence[Json] = output_value(document)
    return entries


def output_value(document: Document) -> Json:
    """An output of any shape. Raises ScenarioError if it could not be compared soundly."""
    if isinstance(document.value, LongList):
        # A part's faults show when it is decoded.
        for _ in document.value.blocks():
            pass
    if document.duplicate_keys:
        raise ScenarioError(document.duplicate_keys)
    return document.value


def first_entries(entries: Sequence[Json], count: int) -> Sequence[Json]:
    """Like `entries[:count]`, which would load that much of a long output."""
    return entries.first(count) if isinstance(entries, LongList) else entries[:count]


def our_output(scenario: AnyScenario) -> Sequence[Json]:
    """A scenario's entries, which are held unless its file is large."""
    return played_output(scenario) if isinstance(scenario.games, LongList) else all_entries(scenario)


def played_output(scenario: AnyScenario) -> Sequence[Json]:
    """A scenario's entries. A game is played again when one of its entries is needed."""
    # What each game inherits.
    carries: list[Json] = [None]

    @lru_cache(maxsize=1)
    def play(game: int) -> list[Json]:
        entries, carry = play_game(scenario, game, carries[game])
        if game + 1 == len(carries):
            carries.append(carry)
        return entries

    return LongList((len(play(game)) for game in range(len(scenario.games))), play)
