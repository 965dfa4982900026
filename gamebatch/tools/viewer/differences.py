"""Laying other outputs over our steps, to see at which they part."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, groupby, islice
from typing import Any

import orjson

from gamebatch.documents.exact_json import dumps, loads
from gamebatch.documents.leeway import EXACT, Leeway
from gamebatch.documents.long_lists import LongList, json_chunks
from gamebatch.documents.lookalikes import reveal_in_strings
from gamebatch.documents.text import Json, clip, printable
from gamebatch.kit import START, Step
from gamebatch.kit.scenarios import AnyScenario
from gamebatch.replay.loop import replay
from gamebatch.tools.golden.align import Edit, align, align_entries
from gamebatch.tools.golden.compare import MAX_FIELDS, field_differences, same_values
from gamebatch.tools.golden.origin import blamed_step, has_twin
from gamebatch.tools.golden.outputs import played_output
from gamebatch.tools.golden.reconciling import reconciled

MOST_EDITS = 3000
_MOST_LINES = 3000
_MOST_LINE_EDITS = 40
_CONTEXT = 6
_BLOCK_ENTRIES = 64


class Comparison:
    """Where two outputs part, step by step. Ours stands in for one that is None."""

    def __init__(
        self,
        scenario: AnyScenario,
        reference: Sequence[Json] | None,
        actual: Sequence[Json] | None,
        leeway: Leeway,
    ) -> None:
        self._scenario = scenario
        if leeway != EXACT:
            ours = played_output(scenario)
            reference = reference and reconciled(ours, reference, leeway)
            actual = actual and reconciled(reference or ours, actual, leeway)
        self._outputs = outputs = reference, actual
        self._edits = [[] if side is None else all_edits(played_output(scenario), side) for side in outputs]
        # The number of our entries before each game, and then in all.
        self._starts = list(accumulate(map(len, replay(scenario)), initial=0)) if any(self._edits) else []
        # Each step on the page, with the number of our entries before it.
        self._steps: list[tuple[int, Step[Any]]] = []
        self._written = 0
        # After `by_step`: the games and numbers of the marked steps that have an equal one beside them.
        self.unsure: list[tuple[int, int]] = []
        self.is_complete = all(len(edits) < MOST_EDITS for edits in self._edits)
        # The games in which either output differs from ours.
        self.games = sorted({self._game_of(edit) for edits in self._edits for edit in edits})

    def _game_of(self, edit: Edit) -> int:
        return min(bisect_right(self._starts, edit.expected), len(self._scenario.games)) - 1

    def follow(self, step: Step[Any]) -> None:
        """Take note of the page's next step."""
        if not self.games:
            return
        if step.number == START:
            self._written = self._starts[step.game]
        self._steps.append((self._written, step._replace(events=[])))
        if step.entry is not None:
            self._written += 1

    def by_step(self) -> Iterator[dict[str, Json]]:
        """Each difference between the two outputs, with the place of its step on the page."""
        for place, (step, left, right) in enumerate(self.entries()):
            if found := difference(left, right):
                if has_twin(self._scenario, step.game, step.number):
                    self.unsure.append((step.game, step.number))
                yield found | {"step": place}

    def entries(self) -> Iterator[tuple[Step[Any], list[Json], list[Json]]]:
        """Each step that was followed, with what each output has for it. There is none if they agree."""
        if not self._steps:
            return
        games, last = self._scenario.games, self._steps[-1][1]
        reaches_end = (last.game, last.number) == (len(games) - 1, len(games[-1].actions) - 1)
        total = self._starts[-1] if reaches_end else None
        sides = [
            entries_by_step(self._steps, side or [], edits, total)
            for side, edits in zip(self._outputs, self._edits, strict=True)
        ]
        yield from zip((step for _, step in self._steps), sides[0], sides[1], strict=True)


def all_edits(ours: Sequence[Json], theirs: Sequence[Json]) -> list[Edit]:
    """One alignment finds a bounded number of edits, so each goes on from where the last stopped."""
    edits: list[Edit] = []
    left = right = 0
    complete = same_values(ours, theirs)
    while not complete and len(edits) < MOST_EDITS:
        found, complete = align_entries(_tail(ours, left), _tail(theirs, right))
        edits += [Edit(kind, expected + left, actual + right) for kind, expected, actual in found]
        if edits:
            left, right = edits[-1].end
    return edits


def _tail(entries: Sequence[Json], start: int) -> Sequence[Json]:
    """Like `entries[start:]`, which would load the whole of a long output."""
    if start == 0:
        return entries
    firsts = range(start, len(entries), _BLOCK_ENTRIES)

    @lru_cache(maxsize=2)
    def block(number: int) -> list[Json]:
        return list(entries[firsts[number] : firsts[number] + _BLOCK_ENTRIES])

    return LongList((min(_BLOCK_ENTRIES, len(entries) - first) for first in firsts), block)


def entries_by_step(
    steps: Sequence[tuple[int, Step[Any]]], theirs: Sequence[Json], edits: list[Edit], total: int | None
) -> list[list[Json]]:
    """What the other output has for each step. Each step comes with the number of entries before it.

    `total` is the number of our entries, if the file's last step is among these.
    """
    entries = [[step.entry] if step.entry is not None else [] for _, step in steps]
    waiting: dict[int, list[int]] = {}
    for index, (written, _) in enumerate(steps):
        waiting.setdefault(written, []).append(index)
    if total is not None:
        waiting.setdefault(total, [len(steps) - 1])
    for edit in edits:
        candidates = waiting.get(edit.expected)
        if not candidates:
            continue
        last = candidates[-1]
        ours = steps[last][1].entry
        if edit.kind != "extra" and ours is not None:
            entries[last][:] = [entry for entry in entries[last] if entry is not ours]
        if edit.kind != "missing":
            # A long list inside the entry has not been loaded yet.
            other = loads(b"".join(json_chunks(theirs[edit.actual])))
            blamed = blamed_step([steps[index][1] for index in candidates], other)
            owner = next((index for index in candidates if steps[index][1] is blamed), last)
            entries[owner].append(other)
    return entries


def difference(left: list[Json], right: list[Json]) -> dict[str, Json] | None:
    """The two as text, since JavaScript could not tell 1 from 1.0."""
    if same_values(left, right):
        return None
    fields = field_differences(left[0], right[0], ()) if len(left) == len(right) == 1 else iter(())
    # Key order does not count, so if sorting the keys leaves fewer lines to mark, they are sorted.
    layouts = (_marked(_lines(left, order), _lines(right, order)) for order in (0, orjson.OPT_SORT_KEYS))
    sides = min(layouts, key=lambda sides: sum(kind == "differs" for side in sides for _, kind in side))
    return {
        "sides": [
            [(_revealed(line) if kind == "differs" else line, kind) for line, kind in side] for side in sides
        ],
        "fields": list(islice(fields, MAX_FIELDS)),
    }


def _revealed(line: str) -> str:
    """A line of JSON, with escapes for the spaces and letters in its strings that could be overlooked."""
    return reveal_in_strings(line)


def _lines(entries: list[Json], order: int) -> list[str]:
    printed = "\n".join(dumps(entry, option=orjson.OPT_INDENT_2 | order).decode() for entry in entries)
    lines = printed.split("\n") if entries else []
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES:] = [f"... only the first {_MOST_LINES:,} lines are shown"]
    return [clip(printable(line), 500) for line in lines]


def _marked(left: list[str], right: list[str]) -> list[list[tuple[str, str]]]:
    """Each side's lines with their kinds. Long runs that are the same are folded."""
    edits, _ = align(
        [line.rstrip(",") for line in left], [line.rstrip(",") for line in right], _MOST_LINE_EDITS
    )
    sides = []
    for lines, differing in (
        (left, {edit.expected for edit in edits if edit.kind != "extra"}),
        (right, {edit.actual for edit in edits if edit.kind != "missing"}),
    ):
        spots = [edit.expected if lines is left else edit.actual for edit in edits]
        near = {spot + offset for spot in spots for offset in range(-_CONTEXT, _CONTEXT + 1)}
        side = []
        for is_near, group in groupby(range(len(lines)), near.__contains__):
            run = [(lines[index], "differs" if index in differing else "same") for index in group]
            side += run if is_near or len(run) <= _CONTEXT else [(f"... {len(run)} more lines", "gap")]
        sides.append(side)
    return sides
