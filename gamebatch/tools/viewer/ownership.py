"""Telling our pages from other people's files, which are never deleted or replaced."""

import os
import re
from collections.abc import Iterator
from itertools import count

# What a page names as its generator.
GAMEBATCH = "gamebatch"
CHECK = "gamebatch check"
# Stands for the generator of a page that an older gamebatch wrote without naming one.
UNNAMED = "unnamed"

_HEAD_BYTES = 4096
_OPENING = rb'<!doctype html>\r?\n<html lang="en"><head><meta charset="utf-8">\r?\n'
_NAMED = re.compile(_OPENING + rb'<meta name="generator" content="(gamebatch[a-z ]*)">')
_OLDER_INDEX = re.compile(_OPENING + rb'<meta http-equiv="Content-Sec.*<title>gamebatch check</title>', re.S)
_OLDER_REPLAY = re.compile(_OPENING + rb'<meta http-equiv="Content-Sec.* - gamebatch</title>', re.S)


def generator_of(path: str) -> str | None:
    """What wrote the page at `path`, or None if it is not a readable page of ours."""
    if not os.path.isfile(path):
        return None
    try:
        with open(path, "rb") as file:
            head = file.read(_HEAD_BYTES)
    except OSError:
        return None
    if named := _NAMED.match(head):
        return named[1].decode()
    if _OLDER_INDEX.match(head):
        return CHECK
    return UNNAMED if _OLDER_REPLAY.match(head) else None


def is_page_by(path: str, *generators: str) -> bool:
    """Whether this is one of their pages. We make no links, so a link is somebody else's."""
    return path.endswith(".html") and not os.path.islink(path) and generator_of(path) in generators


def page_names(stem: str) -> Iterator[str]:
    """STEM.html, then the names to try when that one is taken."""
    yield f"{stem}.html"
    yield from (f"{stem}-{number}.html" for number in count(2))
