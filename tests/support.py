"""What many test modules share."""

import contextlib
import json
import os
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from click.testing import CliRunner

from gamebatch.cli.group import cli

ROOT = Path(__file__).resolve().parent.parent
COURSE = ROOT.parent / "shared" / "course"
GAMEBATCH = [sys.executable, "-m", "gamebatch"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals or limits")


def require(present, reason):
    """Skip where something outside the project is absent, unless CI says that nothing may be."""
    if not present:
        (pytest.fail if os.environ.get("GAMEBATCH_REQUIRE_ALL") else pytest.skip)(reason)


def invoke(*arguments, stdin=None):
    return CliRunner().invoke(cli, list(map(str, arguments)), input=stdin, catch_exceptions=False)


def process(*arguments, **options):
    return subprocess.run([*GAMEBATCH, *map(str, arguments)], capture_output=True, check=False, **options)


def write(path, value):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    if not isinstance(value, str | bytes):
        value = json.dumps(value, indent=2)
    path.write_bytes(value.encode() if isinstance(value, str) else value)
    return path


def read(path):
    return json.loads(Path(path).read_bytes())


def minion(name="Sentinel", mana=1, attack=1, health=2):
    return {
        "mana": mana,
        "attackDamage": attack,
        "health": health,
        "description": "A minion.",
        "colors": ["Red"],
        "name": name,
    }


def hero(name="Lord Royce", mana=1):
    return {"mana": mana, "description": "A hero.", "colors": ["Blue"], "name": name}


def plain_scenario(*actions, deck=None, **start):
    """A one-game file in the course's format, in which both players have the same deck."""
    cards = deck or [minion(), minion(), minion()]

    def decks():
        return {"nrCardsInDeck": len(cards), "nrDecks": 1, "decks": [json.loads(json.dumps(cards))]}

    start = {
        "playerOneDeckIdx": 0,
        "playerTwoDeckIdx": 0,
        "shuffleSeed": 1,
        "playerOneHero": hero(),
        "playerTwoHero": hero("King Mudface"),
        "startingPlayer": 1,
        **start,
    }
    commands = [{"command": action} if isinstance(action, str) else action for action in actions]
    games = [{"startGame": start, "actions": commands}]
    return {"playerOneDecks": decks(), "playerTwoDecks": decks(), "games": games}


def position(*actions, heroes=("Lord Royce", "King Mudface"), **setup):
    """A one-game file that starts from a setup."""
    start = {"playerOneHero": heroes[0], "playerTwoHero": heroes[1], "setup": setup}
    return {"games": [{"startGame": start, "actions": list(actions)}]}


def has_ended(pid):
    """Whether a process is gone, or goes within a few seconds."""
    deadline = time.monotonic() + 10
    with contextlib.suppress(psutil.NoSuchProcess):
        while psutil.Process(pid).status() != psutil.STATUS_ZOMBIE:
            if time.monotonic() > deadline:
                return False
            time.sleep(0.02)
    return True


def family_once_it_runs(runner, word):
    """All the processes below `runner`, as soon as one of them has this word in its command."""
    deadline = time.monotonic() + 60
    while runner.poll() is None and time.monotonic() < deadline:
        family = psutil.Process(runner.pid).children(recursive=True)
        with contextlib.suppress(psutil.Error):
            if any(word in each.cmdline() for each in family):
                return family
        time.sleep(0.02)
    runner.kill()
    raise AssertionError(f"nothing ran with {word}")
