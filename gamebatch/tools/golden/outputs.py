"""Outputs to compare, from a file or from a scenario, of which only a little is in memory at a time."""

import re
from collections.abc import Sequence
from functools import lru_cache

from gamebatch.documents.document import THOROUGH_BELOW_BYTES, decode, to_utf8
from gamebatch.documents.long_lists import LongList
from gamebatch.documents.slices import SLICE_BYTES, decode_in_slices
from gamebatch.documents.text import Json
from gamebatch.kit.scenarios import AnyScenario
from gamebatch.replay.loop import play_game
from gamebatch.tools.golden.compare import output_entries, output_value


def read_output(name: str, content: bytes) -> Sequence[Json]:
    """The entries of an output file. Raises ScenarioError if it is not one."""
    content = to_utf8(name, content)
    if len(content) <= SLICE_BYTES:
        return output_entries(decode(name, content))
    if len(content) < THOROUGH_BELOW_BYTES:
        # Duplicate keys are found in the whole value, which is not kept.
        output_entries(decode(name, content))
    document = decode_in_slices(name, content)
    return document.value if isinstance(document.value, LongList) else output_entries(document)


def read_any_output(name: str, content: bytes) -> Json:
    """Like `read_output`, for an output that need not be a list."""
    content = to_utf8(name, content)
    if re.match(rb"\s*\[", content):
        return read_output(name, content)
    return output_value(decode(name, content))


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
