"""Putting text into Markdown so that it stays text."""

import re
from collections.abc import Iterable, Sequence

from gamebatch.documents.text import printable


def text(words: str) -> str:
    """For the inside of a line or of a table's cell."""
    return re.sub(r"[\\`*_\[\]<>|&~#$@]|:(?=[/\w])|(?<=www)\.", r"\\\g<0>", printable(words))


def code(words: str) -> str:
    """A code span for a table's cell."""
    words = printable(words)
    if "|" in words or not words.strip():
        # Readers of Markdown disagree about a bar in a cell's code span.
        return text(words)
    fence = "`" * (max(map(len, re.findall("`+", words)), default=0) + 1)
    padding = " " if words != words.strip("` ") else ""
    return f"{fence}{padding}{words}{padding}{fence}"


def row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def table(heading: Sequence[str], rows: Iterable[Iterable[str]]) -> str:
    """The cells are Markdown already."""
    return "\n".join(map(row, [heading, ["---"] * len(heading), *rows]))
