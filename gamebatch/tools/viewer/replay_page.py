"""The page that replays a scenario."""

import os
from collections.abc import Sequence
from itertools import accumulate, islice
from typing import NamedTuple

from gamebatch.documents.errors import Diagnostic
from gamebatch.documents.text import Json, clip, plural, printable
from gamebatch.games.gwentstone.game import game_of
from gamebatch.games.gwentstone.presenting.rules_text import rules_text
from gamebatch.kit.scenarios import AnyScenario
from gamebatch.replay.loop import trace
from gamebatch.tools.viewer.differences import MOST_EDITS, Comparison
from gamebatch.tools.viewer.html import asset, document
from gamebatch.tools.viewer.ownership import GAMEBATCH
from gamebatch.tools.viewer.recording import Recording
from gamebatch.tools.viewer.skin import Skin

MOST_GAMES = 20
USUAL_STEPS = 6000
_SCRIPTS = ("expressions.js", "dom.js", "cards.js", "animation.js", "board.js", "steps.js", "main.js")


class Page(NamedTuple):
    content: bytes
    # What the page leaves out, which it also says itself.
    notes: list[str]
    warnings: list[Diagnostic]


class Outputs(NamedTuple):
    """Outputs to compare. Ours stands in for one that is None."""

    reference: Sequence[Json] | None = None
    actual: Sequence[Json] | None = None


def replay_page(
    scenario: AnyScenario,
    skin: Skin,
    games: Sequence[int] = (),
    outputs: Outputs | None = None,
    notes: Sequence[str] = (),
    banner: str = "",
    generator: str = GAMEBATCH,
) -> Page:
    """`notes` are text for the page's header, and `banner` is HTML that goes above it."""
    outputs = outputs or Outputs()
    scenario.game(max(games, default=0))
    comparison = Comparison(scenario, outputs)
    wanted = sorted(set(games)) or _default_games(scenario, min(comparison.games, default=0))
    recording = Recording(scenario)
    for step in trace(scenario, set(wanted)):
        if recording.has_room_for(step):
            recording.add(step)
            comparison.follow(step)
    pool = recording.pool
    differences = [pool.add(difference) for difference in comparison.by_step()]

    notes = [*notes, *_omissions(recording, comparison, wanted, chosen=bool(games))]
    names = sorted(recording.names)
    looks, warnings = skin.looks(game_of(scenario).ruleset, names)
    title = printable(os.path.basename(scenario.document.name))
    about = {
        "title": title,
        "edition": game_of(scenario).ruleset.edition,
        "notes": notes,
        "sideNames": [
            "gamebatch" if side is None else name
            for side, name in zip(outputs, ("reference", "actual"), strict=True)
        ],
        "cards": [
            {
                "name": name,
                "look": looks[name],
                "text": rules_text(game_of(scenario).ruleset.cards[name], game_of(scenario).ruleset),
            }
            for name in names
        ],
        "hiddenLook": skin.look("hidden"),
        "animations": skin.animations,
    }
    lists = {"steps": recording.steps, "hands": recording.hands, "differences": differences}
    pool.add_object(
        {key: pool.add(value) for key, value in about.items()}
        | {key: pool.add_list(indices) for key, indices in lists.items()}
    )
    script = '"use strict";\n' + asset(*_SCRIPTS)
    body = banner + asset("replay.html")
    content = document(f"{title} - gamebatch", body, "replay.css", script, pool.to_json(), generator)
    return Page(content, notes, warnings)


def _default_games(scenario: AnyScenario, wanted: int) -> list[int]:
    """The first few, or else a few from the game that must be seen."""

    def starting_at(start: int) -> list[int]:
        sizes = accumulate(len(game.actions) for game in islice(scenario.games, start, start + MOST_GAMES))
        return [start + index for index, size in enumerate(sizes) if index == 0 or size <= USUAL_STEPS]

    first = starting_at(0)
    return first if wanted in first else starting_at(wanted)


def _omissions(recording: Recording, comparison: Comparison, wanted: list[int], chosen: bool) -> list[str]:
    games, shown = recording.scenario.games, list(recording.lengths)
    notes = []
    if len(shown) < len(games) and not chosen:
        notes.append(f"Showing games {shown[0]} to {shown[-1]} of {len(games):,}; --game picks others.")
    if len(shown) < len(wanted) and chosen:
        notes.append(f"The page has no room for these games: {_listed(wanted[len(shown) :])}.")
    for game, length in recording.lengths.items():
        if length < len(games[game].actions):
            notes.append(f"Game {game} is shown up to its first {plural(length, 'command')}.")
    if elsewhere := [game for game in comparison.games if game not in recording.lengths]:
        notes.append(f"Other games differ too: {_listed(elsewhere)}.")
    if not comparison.is_complete:
        notes.append(f"Only the first {MOST_EDITS:,} differences are marked.")
    return notes


def _listed(games: list[int]) -> str:
    return clip(", ".join(map(str, games)), 100)
