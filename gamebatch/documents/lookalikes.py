"""Showing values so that every difference between them can be seen."""

import re
import unicodedata
from collections.abc import Iterator

from gamebatch.documents.long_lists import json_start
from gamebatch.documents.text import Json, clip, printable

# The Cyrillic, Greek and Armenian letters that are drawn like Latin ones.
_LIKE_LATIN = re.compile(
    "[\u0405\u0406\u0408\u0410\u0412\u0415\u041a\u041c-\u041e\u0420-\u0423\u0425\u0430\u0435\u043e\u0440\u0441"
    "\u0443\u0445\u0455\u0456\u0458\u04ae\u04bb\u04c0\u04cf\u0501\u051a-\u051d\u0391\u0392\u0395-\u0397\u0399"
    "\u039a\u039c\u039d\u039f\u03a1\u03a4\u03a5\u03a7\u03bd\u03bf\u03c1\u0570\u0578\u057d\u0585]+"
)
# The Latin letters that are drawn like ASCII ones.
_LIKE_ASCII = "\u0131\u01c0\u01c3\u0237\u0251\u0261\u0269"
_WORDS_AND_THE_REST = re.compile(r"(?P<word>[^\W\d_]+)| +|.", re.DOTALL)
_STRING = re.compile(r'"(?:[^"\\]|\\.)*"?')
_CONTEXT = 20
_SCAN_CHARACTERS = 4096


def reveal(text: str, other: str | None = None) -> str:
    """`text`, with an escape for each character that a reader could miss or take for another.

    Those are invisible characters and special spaces; spaces that are doubled or stand at either end of a
    string; letters of another script in a Latin word, and words made only of letters that look Latin; and
    combining marks, variant forms, dashes and quotes. Other text stays as it is, in any language, except
    for the first character that differs from `other`, which is escaped unless it is ASCII.
    """
    return "".join(_revealed(text, other))


def reveal_in_strings(json: str) -> str:
    """The same for JSON text, whose own spaces mean nothing."""
    return _STRING.sub(lambda string: reveal(string[0]), json)


def show_plainly(value: Json, width: int) -> str:
    """A value as bounded JSON, with its look-alikes revealed."""
    return clip(reveal(json_start(value, width * 4 + 4)), width)


def show_pair(one: Json, other: Json, width: int) -> tuple[str, str]:
    """Two values as bounded JSON, cut so that the first place where they differ is in view."""
    cut = 0
    if type(one) is str and type(other) is str:
        cut = max(0, _shared_length(one, other) - width)
        one, other = one[cut : cut + 3 * width], other[cut : cut + 3 * width]
    left, right = json_start(one, width * 20), json_start(other, width * 20)
    sides = list(_revealed(left, right)), list(_revealed(right, left))
    shared, start = _shared_length(left, right), 0
    if cut or any(len("".join(side[:shared])) > width * 0.6 for side in sides):
        start = max(0, shared - _CONTEXT)
        while any(len("".join(side[start:shared])) > 2 * _CONTEXT for side in sides):
            start += 1
    opening = ('"...' if type(one) is str else "...") if start else ""
    first, second = (clip(opening + "".join(side[start:]), width) for side in sides)
    return first, second


def _revealed(text: str, other: str | None) -> Iterator[str]:
    """What stands for each character of `text`."""
    parting = None if other is None else _shared_length(text, other)
    for run in _WORDS_AND_THE_REST.finditer(text):
        is_odd_space = _is_odd_space(run)
        passes_for_latin = bool(run["word"]) and _passes_for_latin(run["word"])
        for index, char in enumerate(run[0], run.start()):
            if char.isascii():
                yield "\\u0020" if is_odd_space else printable(char)
            elif index == parting or _misleads(char) or (passes_for_latin and _is_foreign(char)):
                yield f"\\u{ord(char):04x}" if ord(char) < 0x10000 else f"\\U{ord(char):08x}"
            else:
                yield printable(char)


def _is_odd_space(run: re.Match[str]) -> bool:
    if run[0] != " ":
        return run[0].startswith(" ")
    before, after = run.string[max(0, run.start() - 2) : run.start()], run.string[run.end() : run.end() + 1]
    return after == '"' or (before.endswith('"') and before != '\\"')


def _passes_for_latin(word: str) -> bool:
    return any(map(str.isascii, word)) or _LIKE_LATIN.fullmatch(word) is not None


def _is_foreign(letter: str) -> bool:
    # Chinese and Japanese put no space around a Latin word, and look nothing like one.
    return (
        not unicodedata.name(letter, "").startswith("LATIN") and unicodedata.east_asian_width(letter) != "W"
    )


def _misleads(char: str) -> bool:
    return (
        char in _LIKE_ASCII + "\u02bc\u2212\u2800"
        or "\u0300" <= char <= "\u036f"
        or unicodedata.category(char) in ("Pd", "Pi", "Pf")
        or not unicodedata.is_normalized("NFKC", char)
    )


def _shared_length(one: str, other: str) -> int:
    shortest, length = min(len(one), len(other)), 0
    for step in (_SCAN_CHARACTERS, 1):
        while length + step <= shortest and one[length : length + step] == other[length : length + step]:
            length += step
    return length
