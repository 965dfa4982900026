"""Telling our pages from other people's files, which are never deleted or replaced."""

import os
import re
from collections.abc import Iterator
from itertools import count

# What a page names as its generator.
GAMEBATCH = "gamebatch"
CHECK = "gamebatch check"

_HEAD_BYTES = 256
_OPENING = re.compile(
    rb'<!doctype html>\r?\n<html lang="en"><head><meta charset="utf-8">\r?\n'
    rb'<meta name="generator" content="(gamebatch[a-z ]*)">'
)


def generator_of(path: str) -> str | None:
    """What wrote the page at `path`, or None if it is not a readable page of ours."""
    if not os.path.isfile(path):
        return None
    try:
        with open(path, "rb") as file:
            head = file.read(_HEAD_BYTES)
    except OSError:
        return None
    opening = _OPENING.match(head)
    return opening[1].decode() if opening else None


def is_page_by(path: str, generator: str) -> bool:
    """Whether this is one of its pages. We make no links, so a link is somebody else's."""
    return path.endswith(".html") and not os.path.islink(path) and generator_of(path) == generator


def page_names(stem: str) -> Iterator[str]:
    """STEM.html, then the names to try when that one is taken."""
    yield f"{stem}.html"
    yield from (f"{stem}-{number}.html" for number in count(2))
