"""Finding the place at which a browser would stop drawing an SVG path."""

import re

from gamebatch.documents.text import plural, show

_NUMBER = re.compile(r"[\s,]*[-+]?(?:\d*\.\d+|\d+\.?)")
# An arc's two flags need no space after them.
_FLAG = re.compile(r"[\s,]*[01]")
_COUNTS = {"m": 2, "l": 2, "h": 1, "v": 1, "c": 6, "s": 4, "q": 4, "t": 2, "a": 7, "z": 0}


def path_fault(path: str) -> str | None:
    """What is wrong with path data that has only digits, punctuation and the letters of commands."""
    if path.strip() and not path.lstrip().startswith(("M", "m")):
        return 'a path must start with "M"'
    for found in re.finditer(r"([A-Za-z])([^A-Za-z]*)", path):
        letter = found[1].lower()
        if not _are_arguments(letter, found[2].rstrip().removesuffix(",")):
            flags = ", of which the fourth and fifth are 0 or 1" if letter == "a" else ""
            return (
                f"the path breaks at character {found.start() + 1}, in {show(found[0].strip())}: "
                f"{show(found[1])} takes {plural(_COUNTS[letter], 'number')}{flags}"
            )
    return None


def _are_arguments(letter: str, text: str) -> bool:
    """A command takes one or more whole sets of its numbers."""
    if letter == "z":
        return not text
    at = 0
    while True:
        for index in range(_COUNTS[letter]):
            found = (_FLAG if letter == "a" and index in (3, 4) else _NUMBER).match(text, at)
            if not found:
                return False
            at = found.end()
        if at == len(text):
            return True
