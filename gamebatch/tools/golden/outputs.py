"""Outputs to compare, from a file or from a scenario, of which only a little is in memory at a time."""

import re
from collections.abc import Sequence
from functools import lru_cache

from gamebatch.documents.document import THOROUGH_BELOW_BYTES, Document, decode, to_utf8
from gamebatch.documents.long_lists import LongList
from gamebatch.documents.slices import SLICE_BYTES, decode_in_slices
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
            entries: Sequence[Json] = large.value
            return entries
        content = read_whole(content, max_bytes or MAX_BYTES)
    content = to_utf8(name, content)
    if len(content) <= SLICE_BYTES:
        return output_entries(decode(name, content))
    if len(content) < THOROUGH_BELOW_BYTES:
        # Duplicate keys are found in the whole value, which is not kept.
        output_entries(decode(name, content))
    document = decode_in_slices(name, content)
    return document.value if isinstance(document.value, LongList) else output_entries(document)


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
