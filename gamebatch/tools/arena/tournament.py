"""Running a tournament in a folder, from wherever it last stopped."""

import os
from collections.abc import Callable
from contextlib import AbstractContextManager, closing
from typing import Any

from gamebatch.documents.document import indented
from gamebatch.documents.text import Json, plural, printable
from gamebatch.kit import Options
from gamebatch.kit.contest import Contest, first_state
from gamebatch.replay.settings import settings_in
from gamebatch.system.files import read_bytes, write_file
from gamebatch.tools.arena import scheduling
from gamebatch.tools.arena.audit import contradiction
from gamebatch.tools.arena.entrants import caveats
from gamebatch.tools.arena.groups import groups_text
from gamebatch.tools.arena.highlights import Highlights, opening_games
from gamebatch.tools.arena.leaderboard_page import leaderboard_page
from gamebatch.tools.arena.matches import Fixture, Played
from gamebatch.tools.arena.records import GameRecord, has_place, is_same_game
from gamebatch.tools.arena.replays import Replays
from gamebatch.tools.arena.settings import new_settings
from gamebatch.tools.arena.standings import Standings
from gamebatch.tools.arena.store import Store, game_name, open_store

# Takes the total and how many are done, and gives a function to call with each new game.
Watcher = Callable[[int, int], AbstractContextManager[Callable[[Played], None]]]


def run_tournament(
    fixture: Fixture,
    contest: Contest[Any, Any],
    games: int,
    folder: str,
    save: bool,
    workers: scheduling.Workers,
    watcher: Watcher,
) -> dict[str, Json]:
    """`games` is for each group of bots. Returns the leaderboard."""
    first_state(contest, fixture.players)
    notes = caveats(fixture.entrants, contest)
    for note in notes:
        workers.notify(printable(f"note: {note}"))
    matchups = len(fixture.matchups())
    total = games * matchups
    schedule = groups_text(len(fixture.entrants), fixture.players, matchups)
    if fixture.players > 2:
        workers.notify(f"playing {schedule}: {plural(games, 'game')} for each group, {total:,} in all")
    standings = Standings([entrant.name for entrant in fixture.entrants], fixture.players)
    highlights = Highlights()
    options = fixture.contest().options._replace(rules=fixture.rules).with_code(fixture.code)
    options = options._replace(scenario_version=settings_in(folder).scenario_version)
    replays = Replays(folder, options)
    with open_store(folder, new_settings(fixture, games, save)) as store:
        unchecked = 0
        for record in store.finished(standings.names, total):
            unchecked += not _audit(record, store, options)
            standings.add(record)
            highlights.add(record)
        if unchecked:
            workers.notify(
                f"note: {plural(unchecked, 'result')} on record, with no saved game to check against"
            )
        fixture = fixture._replace(
            settings={key: store.settings[key] for key in fixture.settings},
            saved_games=total if save else opening_games(matchups, fixture.players),
            saves_faults=True,
            hides_seed=store.settings["hidesSeed"],
        )
        _copy_files(contest, folder)
        _restore_replays(fixture._replace(saved_games=total), workers, highlights, replays, store)
        remaining = scheduling.play(fixture, range(standings.games, total), workers)
        with watcher(total, standings.games) as tell, closing(remaining):
            for played in remaining:
                if save:
                    store.save_game(played)
                if highlights.add(played.record):
                    replays.write(played)
                store.append(played.record)
                standings.add(played.record)
                tell(played)
        leaderboard = standings.leaderboard()
        write_file(os.path.join(folder, "leaderboard.json"), indented(leaderboard))
        page = leaderboard_page(
            leaderboard, store.settings, highlights, replays, notes, schedule, contest.strikes
        )
        write_file(os.path.join(folder, "index.html"), page)
    return leaderboard


def _audit(record: GameRecord, store: Store, options: Options) -> bool:
    """Whether the record has a saved game. Raises ScenarioError if the two disagree."""
    number = record["game"]
    saved = store.saved_scenario(number)
    if saved is not None and (cause := contradiction(record, store.scenario_path(number), saved, options)):
        raise store.bad_record(number, f"this record contradicts input/{game_name(number)}.json: {cause}")
    return saved is not None


def _restore_replays(
    fixture: Fixture, workers: scheduling.Workers, highlights: Highlights, replays: Replays, store: Store
) -> None:
    """Play finished games again if they lack their replay, or the places of their faults.

    The result on record stands. If the game goes another way this time, its saved scenario is shown instead.
    """
    lacking = [
        number
        for number, record in highlights.games.items()
        if not replays.link(number) or not all(map(has_place, record["faults"]))
    ]
    if lacking:
        workers.notify(f"playing {plural(len(lacking), 'game')} again, only to make replays")
    with closing(scheduling.play(fixture, lacking, workers)) as results:
        for played in results:
            number = played.record["game"]
            if is_same_game(played.record, highlights.games[number]):
                highlights.games[number] = played.record
                replays.write(played)
            elif not replays.link(number) and (scenario := store.saved_scenario(number)):
                replays.write_page(highlights.games[number], scenario)


def _copy_files(contest: Contest[Any, Any], folder: str) -> None:
    """The saved games must still replay after a file that they need, such as a pack, has been edited."""
    for name, content in contest.saved_files().items():
        copy = os.path.join(folder, *name.split("/"))
        # A tournament may be resumed with its own copy as an input, which must not be written to.
        if not os.path.isfile(copy) or read_bytes(copy) != content:
            write_file(copy, content)
