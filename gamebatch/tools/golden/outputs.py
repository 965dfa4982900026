"""Outputs to compare, from a file or from a scenario, of which only a little is in memory at a time."""

import re
from collections.abc import Sequence
from functools import lru_cache

from gamebatch.documents.document import Document, decode, to_utf8
from gamebatch.documents.errors import ScenarioError
from gamebatch.documents.long_lists import LongList
from gamebatch.documents.slices import decode_in_slices
from gamebatch.documents.text import Json
from gamebatch.kit.scenarios import AnyScenario
from gamebatch.replay.loop import all_entries, play_game
from gamebatch.system.files import MAX_BYTES, read_whole
from gamebatch.tools.golden.compare import output_entries, output_value
from gamebatch.tools.golden.contents import Content


def read_output(name: str, content: Content, max_bytes: int | None = None) -> Sequence[Json]:
    """The entries of an output file, which stay in it if it is large. Raises ScenarioError if it is none."""
    if not isinstance(content, bytes):
        from gamebatch.tools.golden.large_checks import decode_large_output

        if large := decode_large_output(content, max_bytes):
            return _long_entries(large)
        content = read_whole(content, max_bytes or MAX_BYTES)
    document = decode_in_slices(name, content)
    return _long_entries(document) if isinstance(document.value, LongList) else output_entries(document)


def _long_entries(document: Document) -> Sequence[Json]:
    if duplicates := document.duplicate_keys():
        raise ScenarioError(duplicates)
    entries: Sequence[Json] = document.value
    return entries


def decode_output(name: str, content: Content, max_bytes: int | None = None) -> Document:
    """Like `decode`, but the entries of a large output stay in its file."""
    if isinstance(content, bytes):
        return decode(name, content)
    from gamebatch.tools.golden.large_checks import decode_large_output

    return decode_large_output(content, max_bytes) or decode(
        name, read_whole(content, max_bytes or MAX_BYTES)
    )


def read_any_output(name: str, content: bytes) -> Json:
    """Like `read_output`, for an output that need not be a list."""
    content = to_utf8(name, content)
    if re.match(rb"\s*\[", content):
        return read_output(name, content)
    return output_value(decode(name, content))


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
