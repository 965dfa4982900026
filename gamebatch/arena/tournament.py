"""Running a tournament in a folder, from wherever it last stopped."""

import os
from collections.abc import Callable
from contextlib import AbstractContextManager, closing

from gamebatch.arena import scheduling
from gamebatch.arena.deals import Pool
from gamebatch.arena.matches import FORMAT_VERSION, Fixture, Played
from gamebatch.arena.pages import leaderboard_page
from gamebatch.arena.standings import SAMPLE_GAMES, Standings
from gamebatch.arena.store import game_name, open_store
from gamebatch.documents.document import decode
from gamebatch.documents.files import indented, make_folder, write_file
from gamebatch.documents.text import Json
from gamebatch.scenario.deserializer import deserialize
from gamebatch.scenario.model import Options
from gamebatch.viewer.replay_page import replay_page
from gamebatch.viewer.skin import Skin

# Takes the total and how many are done, and gives a function to call with each new game.
Watcher = Callable[[int, int], AbstractContextManager[Callable[[Played], None]]]


def run_tournament(
    fixture: Fixture,
    pool: Pool,
    games: int,
    folder: str,
    save: bool,
    workers: scheduling.Workers,
    watcher: Watcher,
) -> dict[str, Json]:
    """`games` is for each pair of bots. Returns the leaderboard."""
    total = games * len(fixture.matchups())
    settings = {
        "formatVersion": FORMAT_VERSION,
        "bots": [entrant.identity() for entrant in fixture.entrants],
        "games": games,
        "seed": fixture.seed,
        "rounds": fixture.rounds,
        "moveTime": fixture.limits.move_milliseconds,
        "startTime": fixture.limits.start_seconds,
        "memory": fixture.limits.megabytes,
        "save": save,
        "pool": fixture.pool,
    }
    standings = Standings([entrant.name for entrant in fixture.entrants])
    with open_store(folder, settings) as store:
        for record in store.finished(standings.names, total):
            standings.add(record)
        fixture = fixture._replace(
            saved_games=total if save else SAMPLE_GAMES, pack_list=_copy_packs(pool, folder)
        )
        skin = Skin()
        remaining = scheduling.play(fixture, range(standings.games, total), workers)
        with watcher(total, standings.games) as tell, closing(remaining):
            for played in remaining:
                if save:
                    store.save_game(played)
                if played.record["game"] < SAMPLE_GAMES:
                    _write_replay(played, os.path.join(folder, "replays"), skin)
                store.append(played.record)
                standings.add(played.record)
                tell(played)
        leaderboard = standings.leaderboard()
        write_file(os.path.join(folder, "leaderboard.json"), indented(leaderboard))
        write_file(os.path.join(folder, "index.html"), leaderboard_page(leaderboard, standings.sample))
    return leaderboard


def _copy_packs(pool: Pool, folder: str) -> tuple[str, ...]:
    """The saved games must still replay after a pack has been edited. Returns how they name the packs."""
    names = []
    for index, pack in enumerate(pool.ruleset.packs):
        names.append(pack.name if pack.shipped else f"../packs/pack_{index}.json")
        if not pack.shipped:
            write_file(os.path.join(folder, "packs", f"pack_{index}.json"), pack.document.content or b"")
    return tuple(names)


def _write_replay(played: Played, folder: str, skin: Skin) -> None:
    make_folder(folder)
    stem = os.path.join(folder, game_name(played.record["game"]))
    scenario = deserialize(decode(f"{stem}.json", played.scenario or b""), Options())
    write_file(
        f"{stem}.html", replay_page(scenario, skin, notes=[scenario.document.value["comment"]]).content
    )
