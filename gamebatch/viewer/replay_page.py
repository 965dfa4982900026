"""The page that replays a scenario."""

import os
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate, islice
from typing import NamedTuple

from gamebatch.cards.rules_text import rules_text
from gamebatch.documents.errors import Diagnostic
from gamebatch.documents.text import Json, JsonPath, clip, printable, show
from gamebatch.narration.sentences import Narrator
from gamebatch.scenario.model import Scenario, step_path
from gamebatch.scenario.replay import Step, replay, trace
from gamebatch.viewer.differences import MOST_EDITS, all_edits, difference, entries_by_step
from gamebatch.viewer.html import asset, document
from gamebatch.viewer.pool import Pool
from gamebatch.viewer.scenes import scene, told
from gamebatch.viewer.skin import Skin

MOST_GAMES = 20
USUAL_STEPS = 6000
MOST_STEPS_OF_A_GAME = 20_000
_LONGEST_COMMENT = 2000
_SCRIPTS = ("expressions.js", "dom.js", "cards.js", "animation.js", "board.js", "steps.js", "main.js")


class Page(NamedTuple):
    content: bytes
    # What the page leaves out, which it also says itself.
    notes: list[str]
    warnings: list[Diagnostic]


class Outputs(NamedTuple):
    """Outputs to compare. Ours stands in for one that is None."""

    reference: list[Json] | None = None
    actual: list[Json] | None = None


def replay_page(
    scenario: Scenario,
    skin: Skin,
    games: Sequence[int] = (),
    outputs: Outputs | None = None,
    notes: Sequence[str] = (),
) -> Page:
    outputs = outputs or Outputs()
    scenario.game(max(games, default=0))
    by_game = list(replay(scenario))
    starts = list(accumulate(map(len, by_game), initial=0))
    ours = [entry for entries in by_game for entry in entries]
    edits = [[] if side is None else all_edits(ours, side) for side in outputs]
    last_game = len(by_game) - 1
    differing = sorted(
        {min(bisect_right(starts, edit.expected) - 1, last_game) for side in edits for edit in side}
    )
    shown = sorted(set(games)) or _default_games(scenario, differing[0] if differing else 0)

    recording = _Recording(scenario)
    for step in trace(scenario, set(shown)):
        recording.add(step, starts[step.game])
    sides = [
        entries_by_step(recording.steps, side or [], found, len(ours) if last_game in shown else None)
        for side, found in zip(outputs, edits, strict=True)
    ]
    for record, left, right in zip(recording.records, *sides, strict=True):
        record["difference"] = difference(left, right) if any(edits) else None

    notes = [*notes, *_omissions(scenario, shown, chosen=bool(games))]
    if elsewhere := [str(game) for game in differing if game not in shown]:
        notes.append(f"Other games differ too: {clip(', '.join(elsewhere), 100)}.")
    if any(len(found) >= MOST_EDITS for found in edits):
        notes.append(f"Only the first {MOST_EDITS:,} differences are marked.")
    names = sorted(recording.names)
    looks, warnings = skin.looks(scenario.ruleset, names)
    title = printable(os.path.basename(scenario.document.name))
    replay_data = {
        "title": title,
        "edition": scenario.ruleset.edition,
        "notes": notes,
        "sideNames": [
            "gamebatch" if side is None else name
            for side, name in zip(outputs, ("reference", "actual"), strict=True)
        ],
        "cards": [
            {
                "name": name,
                "look": looks[name],
                "text": rules_text(scenario.ruleset.cards[name], scenario.ruleset),
            }
            for name in names
        ],
        "hiddenLook": skin.look("hidden"),
        "animations": skin.animations,
        "steps": recording.records,
    }
    recording.pool.add(replay_data)
    script = '"use strict";\n' + asset(*_SCRIPTS)
    content = document(
        f"{title} - gamebatch", asset("replay.html"), "replay.css", script, recording.pool.values
    )
    return Page(content, notes, warnings)


def _default_games(scenario: Scenario, wanted: int) -> list[int]:
    """The first few, or else a few from the game that must be seen."""

    def starting_at(start: int) -> list[int]:
        sizes = accumulate(len(game.actions) for game in islice(scenario.games, start, start + MOST_GAMES))
        return [start + index for index, size in enumerate(sizes) if index == 0 or size <= USUAL_STEPS]

    first = starting_at(0)
    return first if wanted in first else starting_at(wanted)


def _omissions(scenario: Scenario, shown: list[int], chosen: bool) -> list[str]:
    notes = []
    if len(shown) < len(scenario.games) and not chosen:
        notes.append(
            f"Showing games {shown[0]} to {shown[-1]} of {len(scenario.games):,}; --game picks others."
        )
    for game in shown:
        if len(scenario.games[game].actions) > MOST_STEPS_OF_A_GAME:
            notes.append(f"Game {game} is shown up to its first {MOST_STEPS_OF_A_GAME:,} commands.")
    return notes


def _comment(written: Json, path: JsonPath) -> str:
    """The "comment" of the object at `path`, as text."""
    for part in path:
        written = written[part]
    comment = written.get("comment")
    if comment is None:
        return ""
    if type(comment) is not str:
        return show(comment, _LONGEST_COMMENT)
    return "\n".join(map(printable, clip(comment.strip(), _LONGEST_COMMENT).splitlines()))


class _Recording:
    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self.pool = Pool()
        self.narrator = Narrator()
        self.records: list[dict[str, Json]] = []
        # Each step, with the number of output entries before it.
        self.steps: list[tuple[int, Step]] = []
        self.names: set[str] = set()

    def add(self, step: Step, game_start: int) -> None:
        if step.number >= MOST_STEPS_OF_A_GAME:
            return
        state, path = step.state, step_path(step.game, step.number)
        written = self.steps[-1][0] + (self.steps[-1][1].entry is not None) if step.action else game_start
        self.steps.append((written, step))
        held = (card for player in state.players for card in player.hand)
        self.names |= {piece.type.name for piece in state.units()} | {card.type.name for card in held}
        self.records.append(
            {
                "game": step.game,
                "number": step.number,
                "line": self.scenario.document.locator.find(path).line,
                "comment": _comment(self.scenario.document.value, path),
                "told": told(step, self.narrator),
                # Every change to a state has an event.
                "scene": scene(state) if step.events or not step.action else self.records[-1]["scene"],
                "failures": self.scenario.failures_of(step.game, step.number),
            }
        )
