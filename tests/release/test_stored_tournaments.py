"""The tournaments that release e9e179a wrote open whole, replay unchanged and go on."""

import gzip
import json
from pathlib import Path

import pytest

from tests.release.comparing import assert_keeps
from tests.stored.make_tournaments import STORED
from tests.stored.observing import read_files, write_files

TOURNAMENTS = json.loads(gzip.decompress(STORED.read_bytes()))


def records(files, folder):
    return list(map(json.loads, files[f"{folder}/results.jsonl"].splitlines()))


def tallies(files, folder):
    """Each bot's counts. Ratings are estimates, which a later release may improve."""
    bots = json.loads(files[f"{folder}/leaderboard.json"])["bots"]
    return {bot["name"]: [bot[count] for count in ("wins", "draws", "losses", "forfeits")] for bot in bots}


@pytest.mark.parametrize("folder", TOURNAMENTS)
def test_every_saved_game_replays_unchanged(run, folder):
    whole = TOURNAMENTS[folder]["whole"]
    write_files(whole)
    assert run("check", folder, "--strict") == (0, f"{len(records(whole, folder))} passed, 0 failed\n")


@pytest.mark.parametrize("folder", TOURNAMENTS)
def test_the_same_command_goes_on_to_the_same_games(run, folder):
    stored = TOURNAMENTS[folder]
    whole = stored["whole"]
    write_files(stored["left"])
    assert run(*stored["words"])[0] == 0
    now = read_files(folder)
    assert_keeps(records(whole, folder), records(now, folder))
    assert tallies(now, folder) == tallies(whole, folder)
    for path, text in whole.items():
        if "/input/" in path:
            assert_keeps(json.loads(text), json.loads(now[path]), path)
        elif "/ref/" in path or path.endswith("tournament.json"):
            assert now[path] == text, path
    assert len(list(Path(folder, "replays").glob("*.html"))) == len(records(whole, folder))
    assert run("check", folder, "--strict")[0] == 0
