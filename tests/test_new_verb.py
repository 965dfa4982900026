"""A verb is one class: these tests add one to a copy of the package, and change nothing else."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from tests.packs import END, card, do, on, pack
from tests.support import ROOT, position

STEP = """

class Mend(Verb):
    name = "mend"
    description = "Restore health, up to what its pack gives."
    parameters = (_TARGET, _AMOUNT)

    def perform(self, state: State, frame: Frame, targets: list[Unit], amount: int) -> None:
        for unit in targets:
            health = min(unit.health + amount, unit.type.defaults.health)
            table.set_stat(state, unit, "health", health, frame.program.rule, frame.unit)
"""
WORDING = """
    def text(self, words: "Wording") -> str:
        return f"restore {words.quantity('amount', 'health')} to {words.selector('target')}"
"""
# Ends the turn, saves and opens the game that then waits on the Medic's question, and answers yes.
PLAY = """
import json, gamebatch
from gamebatch.games.gwentstone.cards.packs import pack_schema

state = gamebatch.create_game("scenario.json")
state = gamebatch.apply(state, {"command": "endPlayerTurn"}).state
state = gamebatch.GameState.from_json(state.to_json())
prompt = gamebatch.player_view(state, 1)["choice"]["prompt"]
state = gamebatch.apply(state, {"command": "choose", "option": 0}).state
health = gamebatch.player_view(state, 1)["table"][3][0]["health"]
verbs = pack_schema()["definitions"]["effect"]["else"]["properties"]["do"]["enum"]
print(json.dumps({"prompt": prompt, "health": health, "verbs": verbs}))
"""


@pytest.fixture
def run_with(tmp_path):
    """Runs Python in a copy of the package whose verbs.py ends with some more source."""
    for folder in ("gamebatch", "cards"):
        shutil.copytree(ROOT / folder, tmp_path / folder)

    def run(source, *arguments):
        with open(tmp_path / "gamebatch/games/gwentstone/effects/verbs.py", "a") as verbs:
            verbs.write(source)
        environment = os.environ | {"PYTHONPATH": str(tmp_path)}
        command = [sys.executable, *arguments]
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)

    return run


def write_medic(folder, heal):
    effect = [do("damage", target="self", amount=3), do("may", then=heal)]
    scenario = position(END, table=[[], [], [], ["Medic"]]) | {"packs": ["pack.json"]}
    (folder / "pack.json").write_text(json.dumps(pack(card("Medic", on("turnEnd", effect), health=5))))
    (folder / "scenario.json").write_text(json.dumps(scenario))


def test_a_new_verb_is_played_worded_saved_and_in_the_schema(run_with, tmp_path):
    write_medic(tmp_path, do("mend", target="self", amount=2))
    done = run_with(STEP + WORDING, "-c", PLAY)
    assert done.stderr == ""
    seen = json.loads(done.stdout)
    assert seen["health"] == 5 - 3 + 2
    assert seen["prompt"] == "Restore 2 health to this?"
    assert "mend" in seen["verbs"]


def test_the_keys_of_a_new_verb_are_checked(run_with, tmp_path):
    write_medic(tmp_path, do("mend", target="self"))
    done = run_with(STEP + WORDING, "-m", "gamebatch", "run", "scenario.json")
    assert done.returncode == 2
    assert '"amount" is missing' in done.stderr


def test_a_verb_without_wording_fails_on_import(run_with):
    done = run_with(STEP, "-c", "import gamebatch.games.gwentstone.effects.compiler")
    error = done.stderr.splitlines()[-1]
    assert error.startswith("TypeError")
    assert "Mend" in error
    assert "text" in error
