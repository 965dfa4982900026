"""Leaving a large file's commands as text, since nearly all of them have been read before.

As with the file's parts, the cuts are guesses, and decoding proves them. Here once for each text is enough.
"""

import re
from contextlib import suppress

import orjson

from gamebatch.documents.cutting import MARKER, CutList, UncutError
from gamebatch.documents.exact_json import dumps
from gamebatch.documents.remembering import Undecoded
from gamebatch.documents.text import Json

_START_OF_COMMANDS = re.compile(rb'"actions"\s*:\s*\[')
_FIRST_KEY = b'"command"'
_SPACES = b" \t\r\n"


class _Commands(Undecoded):
    """Each one's text runs from after its first key to just before that of the next."""

    def __init__(self, cut: CutList, inside: memoryview, start_of_part: int) -> None:
        self._cut = cut
        self._inside = inside
        self._start_of_part = start_of_part

    def texts(self) -> list[bytes]:
        texts = b"".join([self._inside, b",{"]).split(_FIRST_KEY)
        opening = texts.pop(0).strip(_SPACES)
        if opening != (b"{" if texts else b",{"):
            raise UncutError(self._start_of_part)
        return texts

    def decode(self, text: bytes) -> Json:
        with suppress(orjson.JSONDecodeError):
            command, *following = self._cut.decode(b"[{" + _FIRST_KEY + text + b"}]", self._start_of_part)
            if following == [{}]:
                return command
        raise UncutError(self._start_of_part)


def games_with_undecoded_commands(cut: CutList, number: int) -> list[Json]:
    """The games of any part but the last. This, or reading them, raises UncutError if a guess was wrong."""
    text, start = cut.part_text(number), cut.starts[number]
    lists: list[_Commands] = []
    rest: list[bytes] = []
    end = 0
    while found := _START_OF_COMMANDS.search(text, end):
        rest += text[end : found.end()], dumps([MARKER, len(lists)])
        end = text.index(b"]", found.end())
        lists.append(_Commands(cut, memoryview(text)[found.end() : end], start))
    games = cut.items_in(b"".join(rest) + text[end:], number)
    marks = [game.get("actions") if type(game) is dict else None for game in games]
    if marks != [[[MARKER, index]] for index in range(len(lists))]:
        raise UncutError(start)
    return [game | {"actions": commands} for game, commands in zip(games, lists, strict=True)]
