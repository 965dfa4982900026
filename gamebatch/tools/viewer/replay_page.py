"""The page that replays a scenario."""

import os
import re
from collections.abc import Sequence
from itertools import accumulate, islice
from typing import Any, NamedTuple

from gamebatch.documents.errors import Diagnostic
from gamebatch.documents.leeway import EXACT, Leeway
from gamebatch.documents.text import Json, clip, legible, plural
from gamebatch.kit import Game, Presenter
from gamebatch.kit.boards import Board, BoardSource
from gamebatch.kit.parts import has_part
from gamebatch.kit.scenarios import AnyScenario
from gamebatch.replay.loop import trace
from gamebatch.tools.golden.origin import TWIN_COMMAND
from gamebatch.tools.viewer.differences import MOST_EDITS, Comparison
from gamebatch.tools.viewer.html import asset, document
from gamebatch.tools.viewer.ownership import GAMEBATCH
from gamebatch.tools.viewer.plain_board import PlainBoard
from gamebatch.tools.viewer.recording import Recording
from gamebatch.tools.viewer.rule_texts import rule_texts
from gamebatch.tools.viewer.scene_board import SceneBoard
from gamebatch.tools.viewer.skin import Skin

MOST_GAMES = 20
USUAL_STEPS = 6000
_EXPORT = re.compile(r"^\s*export\b", re.MULTILINE)


class Page(NamedTuple):
    content: bytes
    # What the page leaves out, which it also says itself.
    notes: list[str]
    warnings: list[Diagnostic]


class Outputs(NamedTuple):
    """Outputs to compare. Ours stands in for one that is None."""

    reference: Sequence[Json] | None = None
    actual: Sequence[Json] | None = None
    leeway: Leeway = EXACT


class PlayedGame(NamedTuple):
    """Who played a game, by seat, and how it ended. The rules know nothing of a concession or a forfeit."""

    names: Sequence[str]
    result: str
    # The page that the replay leads back to, and what its link says.
    home: str
    home_label: str

    def to_json(self) -> dict[str, Json]:
        names = {str(seat): legible(name) for seat, name in enumerate(self.names, 1)}
        return {
            "names": names,
            "result": legible(self.result),
            "home": self.home,
            "homeLabel": self.home_label,
        }


def replay_page(
    scenario: AnyScenario,
    skin: Skin,
    games: Sequence[int] = (),
    outputs: Outputs | None = None,
    notes: Sequence[str] = (),
    banner: str = "",
    generator: str = GAMEBATCH,
    player: int | None = None,
    played: PlayedGame | None = None,
) -> Page:
    """`notes` are text for the page's header, and `banner` is HTML that goes above it.

    A page for one `player` holds nothing that they may not know, so it marks no differences.
    """
    outputs = outputs or Outputs()
    scenario.game(max(games, default=0))
    comparison = Comparison(scenario, *outputs)
    wanted = sorted(set(games)) or _default_games(scenario, min(comparison.games, default=0))
    presenter = scenario.rules.presenter()
    board = _board(presenter, player)
    looks = skin.looks(board.skin_terms())
    warnings = looks.check(board.named_kinds()) if looks else []
    recording = Recording(scenario, presenter, board, player)
    for step in trace(scenario, set(wanted)):
        if recording.has_room_for(step):
            recording.add(step)
            comparison.follow(step)
    pool = recording.pool
    differences = [pool.add(difference) for difference in comparison.by_step() if player is None]

    leeway = outputs.leeway.lines() if outputs.reference or outputs.actual else []
    notes = [*notes, *leeway, *_omissions(recording, comparison, wanted, chosen=bool(games))]
    title = legible(os.path.basename(scenario.document.name))
    texts = rule_texts(presenter.rules_page()) if recording.cited else {}
    about = {
        "title": title,
        "rules": legible(presenter.title()),
        "ruleTexts": {rule: legible(text) for rule, text in texts.items() if rule in recording.cited},
        "notes": notes,
        **({} if player is None else {"player": player}),
        **({"played": played.to_json()} if played else {}),
        "sideNames": [
            "gamebatch" if side is None else name
            for side, name in zip(outputs[:2], ("reference", "actual"), strict=True)
        ],
        "players": {str(game): players for game, players in recording.players.items()},
        "hasViews": has_part(scenario.rules, Game.view),
        "artwork": board.artwork(looks.look) if looks else None,
        "animations": looks.animations if looks else {},
    }
    lists = {"steps": recording.steps, "differences": differences}
    pool.add_object(
        {key: pool.add(value) for key, value in about.items()}
        | {key: pool.add_list(indices) for key, indices in lists.items()}
    )
    return Page(_assembled(title, board.source(), pool.to_json(), banner, generator), notes, warnings)


def _board(presenter: Presenter[Any, Any], player: int | None) -> Board[Any]:
    """The game's own, unless that cannot leave out what the player may not know."""
    scene = presenter.scene()
    for board in (presenter.board(), scene and SceneBoard(scene, presenter)):
        if board and (player is None or board.keep_to(player)):
            return board
    plain = PlainBoard(presenter)
    if player is not None:
        plain.keep_to(player)
    return plain


def _assembled(title: str, board: BoardSource, data: bytes, banner: str, generator: str) -> bytes:
    body = banner + asset("replay.html").replace("<!-- board -->", board.markup)
    style = asset("replay.css") + board.style
    modules = {"main": asset("main.js"), "board": _as_module(board.script)}
    return document(f"{title} - gamebatch", body, style, modules, data, generator)


def _as_module(script: str) -> str:
    """A board's script may just define `createBoard`, and use the viewer's helpers without importing them."""
    if _EXPORT.search(script):
        return script
    return f"""
import {{ byId, canSee, fill, html, section, svg }} from "gamebatch/tools/viewer/page/dom.js";
import {{ evaluate }} from "gamebatch/tools/viewer/page/expressions.js";
import {{ drawLook, measurer, schedule }} from "gamebatch/tools/viewer/page/skin.js";
export const createBoard = (() => {{
{script}
return createBoard;
}})();"""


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
    notes += [f"Game {game}, command {step}: {TWIN_COMMAND}." for game, step in comparison.unsure[:3]]
    if not comparison.is_complete:
        notes.append(f"Only the first {MOST_EDITS:,} differences are marked.")
    return notes


def _listed(games: list[int]) -> str:
    return clip(", ".join(map(str, games)), 100)
