"""Turning users' values into text that is safe to show."""

import re
import shlex
import sys
from collections.abc import Iterable
from difflib import get_close_matches
from functools import lru_cache
from typing import Any

from gamebatch.documents.exact_json import dumps

Json = Any
JsonPath = tuple[str | int, ...]


def printable(text: str) -> str:
    """Spell out control and invisible characters, so that they show and cannot drive a terminal."""
    if text.isascii() and text.isprintable():
        return text
    return "".join(char if _is_visible(char) else _escape(char) for char in text)


def legible(text: str) -> str:
    """For a page or a table: only control characters, and those that turn text around, are spelled out."""
    return re.sub(
        r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]",
        lambda found: _escape(found[0]),
        text,
    )


def inert(text: str) -> str:
    """Text as it may reach a terminal or a CI log: no line of it can act as a command to either."""
    return "\n".join(map(_inert_line, text.split("\n")))


def _inert_line(line: str) -> str:
    line = printable(line)
    # GitHub Actions obeys a line that starts with "::", even after spaces.
    if line.lstrip().startswith("::"):
        line = line.replace("::", "| ::", 1)
    return without_log_commands(line)


def without_log_commands(line: str) -> str:
    """GitHub, Azure Pipelines and TeamCity obey "##[", "##vso[" and "##teamcity[" anywhere in a line."""
    return re.sub(r"(##[a-z]*)\[", r"\1\\[", line) if "##" in line else line


def _is_visible(char: str) -> bool:
    # Python calls these printable, but they draw nothing.
    return char.isprintable() and not ("\ufe00" <= char <= "\ufe0f" or char in "\u034f\u115f\u1160\u3164")


def _escape(char: str) -> str:
    code = ord(char)
    named = {"\n": "\\n", "\r": "\\r", "\t": "\\t"}
    return named.get(char) or (f"\\u{code:04x}" if code < 0x10000 else f"\\U{code:08x}")


def shell_line(*words: str) -> str:
    """A command that can be pasted into this system's shell."""
    if sys.platform == "win32":
        return printable(" ".join(map(_windows_word, words)))
    return printable(shlex.join(words))


def _windows_word(word: str) -> str:
    if re.fullmatch(r"[\w./:\\-]+", word):
        return word
    return '"' + word.replace('"', '\\"') + '"'


def clip(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 3] + "..."


def show(value: Json, width: int = 60) -> str:
    """A value as bounded, printable JSON."""
    try:
        return clip(printable(dumps(value)[: width * 4 + 4].decode(errors="ignore")), width)
    except TypeError:
        return "a value that JSON cannot hold"


def described(value: object) -> str:
    """Any Python value, as an error names it."""
    return clip(printable(repr(value)), 60)


def format_path(path: JsonPath, root: str = "$") -> str:
    parts = (
        f".{clip(part, 60)}" if isinstance(part, str) and part.isidentifier() else f"[{show(part)}]"
        for part in path
    )
    return clip(printable(root + "".join(parts)), 200)


def plural(count: int, noun: str, nouns: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else nouns or noun + 's'}"


def joined(items: Iterable[object], word: str = "and") -> str:
    """As in "1, 2 and 3"."""
    *first, last = map(str, items)
    return f"{', '.join(first)} {word} {last}" if first else last


def docstring(owner: object) -> str:
    """A class's own docstring, or a module's, on one line."""
    return " ".join((vars(owner).get("__doc__") or "").split())


def fold(name: str) -> str:
    """A name with letter case and spacing taken out, for forgiving look-ups."""
    return "".join(name.split()).casefold()


def suggestion(word: str, known: Iterable[str]) -> str:
    """The tail of an "unknown ..." message: the closest known word, if one is close."""
    return _suggestion(word[:80], tuple(known))


def suggestion_or_list(word: str, known: Iterable[str]) -> str:
    """Like `suggestion`, but if nothing is close it lists the known words, unless they are very many."""
    words = list(dict.fromkeys(known))
    listing = f"; known: {', '.join(map(show, words))}" if 0 < len(words) <= 40 else ""
    return suggestion(word, words) or listing


@lru_cache(maxsize=256)
def _suggestion(word: str, known: tuple[str, ...]) -> str:
    spellings = {fold(name): name for name in known}
    folded = fold(word)
    # A slip seldom changes the first letter, so a word that starts otherwise must be nearer.
    likely = get_close_matches(folded, spellings, cutoff=0.75)
    likely += [name for name in spellings if name[:1] == folded[:1] or sorted(name) == sorted(folded)]
    close = get_close_matches(folded, likely, n=1, cutoff=0.6) or [
        name for name in spellings if len(folded) > 2 and len(name) > 2 and (folded in name or name in folded)
    ]
    return f"; did you mean {show(spellings[close[0]])}?" if close else ""
