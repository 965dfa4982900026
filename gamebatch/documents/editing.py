"""Changing values in JSON text. All else keeps its bytes, and what is new looks like its neighbours."""

import json
import re
from collections import defaultdict
from collections.abc import Mapping
from itertools import pairwise

from gamebatch.documents.exact_json import loads
from gamebatch.documents.layout import laid_out, one_line, scenario_text
from gamebatch.documents.locate import Locator, Member, members
from gamebatch.documents.long_lists import digest
from gamebatch.documents.text import Json, JsonPath

_INDENT = re.compile(rb"[ \t]*")


def with_values(text: bytes, values: Mapping[JsonPath, Json]) -> bytes:
    """`text` is UTF-8. Each path must exist in it, and none may lie inside another."""
    locator, editor = Locator(text), _Editor(text)
    pieces, reached = [], 0
    for member, path in sorted(
        ((locator.member(path), path) for path in values), key=lambda pair: pair[0].start
    ):
        pieces += [text[reached : member.start], editor.rewritten(member, values[path])]
        reached = member.end if path else len(text.rstrip())
    return b"".join([*pieces, text[reached:]])


def with_scenario(text: str, scenario: Json) -> str:
    """A text that gamebatch has laid out is laid out again, so that its lines stay short."""
    if text == scenario_text(loads(text.encode())):
        return scenario_text(scenario)
    return with_values(text.encode(), {(): scenario}).decode()


class _Editor:
    def __init__(self, text: bytes) -> None:
        self._text = text.rstrip()
        line_end = re.search(rb"\r\n?|\n", text)
        self._line_end = line_end[0] if line_end else b"\n"

    def rewritten(self, member: Member, new: Json) -> bytes:
        text = self._text
        written = text[member.start : member.end]
        old, new = loads(written), list(new) if type(new) is tuple else new
        if digest(old) == digest(new):
            return written
        if not (old and new and type(old) is type(new) and type(old) in (dict, list)):
            return self._fresh(new, member)
        inside = list(members(memoryview(text), member.start, member.end))
        opening, closing = text[member.start : inside[0].key_start], text[inside[-1].end : member.end]
        gaps = [text[before.end : each.key_start] for before, each in pairwise(inside)]
        usual_gap = gaps[-1] if gaps else b"," + (opening[1:] or b" ")
        pieces = []
        for key, at in _earlier_places(old, new).items():
            pieces.append(gaps[at - 1] if at else usual_gap)
            if at is not None:
                own = inside[at]
                pieces += [text[own.key_start : own.start], self.rewritten(own, new[key])]
                continue
            last = inside[-1]
            if type(new) is dict:
                pieces.append(one_line(key).encode() + text[last.key_start : last.start].rpartition(b'"')[2])
            pieces.append(self._fresh(new[key], last))
        return b"".join([opening, *pieces[1:], closing])

    def _fresh(self, value: Json, like: Member) -> bytes:
        """It is spread over lines if `like` is, and otherwise only if it holds commands."""
        line_start = max(self._text.rfind(end, 0, like.key_start) for end in (b"\n", b"\r")) + 1
        indent = _INDENT.findall(self._text[line_start : like.key_start])[0].decode()
        if inner := re.match(rb"[{\[] *[\r\n]+([ \t]*)", self._text[like.start : like.end]):
            step = inner[1].decode().removeprefix(indent) or "  "
            lines = json.dumps(value, ensure_ascii=False, indent=step).replace("\n", f"\n{indent}")
        else:
            lines = laid_out(value, indent, 0) if '"command":' in (line := one_line(value)) else line
        return lines.encode().replace(b"\n", self._line_end)


def _earlier_places(old: Json, new: Json) -> dict[Json, int | None]:
    """For each key or index of `new`, the number of the member of `old` that it comes from, if any."""
    if type(new) is dict:
        numbers = {key: number for number, key in enumerate(old)}
        return {key: numbers.get(key) for key in new}
    before, after = list(map(digest, old)), list(map(digest, new))
    places: dict[Json, int | None] = dict.fromkeys(range(len(new)))
    start, old_end, new_end = 0, len(old), len(new)
    while start < min(old_end, new_end) and before[start] == after[start]:
        places[start], start = start, start + 1
    while start < min(old_end, new_end) and before[old_end - 1] == after[new_end - 1]:
        old_end, new_end = old_end - 1, new_end - 1
        places[new_end] = old_end
    # Between those, an item has either moved or changed.
    free = defaultdict(list)
    for at in range(start, old_end):
        free[before[at]].append(at)
    for index in range(start, new_end):
        places[index] = free[after[index]].pop(0) if free[after[index]] else None
    changed = iter(sorted(at for ats in free.values() for at in ats))
    return {index: next(changed, None) if at is None else at for index, at in places.items()}
