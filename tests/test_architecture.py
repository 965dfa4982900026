"""The recipes of docs/architecture.md work on a copy of the package, with no other change."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from tests.packs import END, card, do, on, pack
from tests.support import ROOT, position, write

PAGE = (ROOT / "docs" / "architecture.md").read_text("utf-8")
# Each block of code, with the first file that the paragraph before it names.
RECIPES = re.findall(r"`G/([\w/]+\.py)`(?:.+\n)+\n```python\n([^`]*(?:`\w+`[^`]*)*)```", PAGE)
LEGAL = """
import gamebatch
moves = gamebatch.legal_actions(gamebatch.create_game("scenario.json"))
print(sum(move.command == "discardCard" for move in moves))
"""


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    copy = tmp_path_factory.mktemp("copy")
    for folder in ("gamebatch", "cards"):
        shutil.copytree(ROOT / folder, copy / folder)
    assert len(RECIPES) == 4
    for path, source in RECIPES:
        with open(copy / "gamebatch/games/gwentstone" / path, "a", encoding="utf-8") as module:
            module.write(f"\n\n{source}")
    environment = os.environ | {"PYTHONPATH": str(copy)}
    return lambda *words: json.loads(subprocess.check_output([sys.executable, *words], env=environment))


def run(python, scenario):
    return python("-m", "gamebatch", "run", write("scenario.json", scenario))


def test_the_query(python):
    query = {"command": "getDeckSize", "playerIdx": 2}
    scenario = position(query) | {"playerTwoDecks": {"decks": [["Goliath"] * 3]}}
    assert run(python, scenario) == [query | {"output": 3}]


def test_the_move(python):
    discard, mana = {"command": "discardCard", "handIdx": 0}, {"command": "getPlayerMana", "playerIdx": 1}
    scenario = position(discard, discard, mana, hands=[["Goliath"] * 2, []], mana=[4, 0])
    refused = discard | {"error": "Cannot discard the last card in hand."}
    assert run(python, scenario) == [refused, mana | {"output": 5}]
    assert python("-c", LEGAL) == 2


def last_minion(python, minion, *moves, **setup):
    write("pack.json", pack(minion))
    look = {"command": "getCardAtPosition", "x": 3, "y": 0}
    scenario = position(*moves, look, table=[[], [], [], [minion["name"]]], **setup)
    [entry] = run(python, scenario | {"packs": ["pack.json"]})
    return entry["output"]


def test_an_aura_sees_the_move(python):
    miser = card("Miser", attackDamage=0, auras=[{"target": "self", "attack": "count(hand)"}])
    discard = {"command": "discardCard", "handIdx": 0}
    assert last_minion(python, miser, discard, hands=[["Goliath"] * 3, []])["attackDamage"] == 2


def test_the_verb(python):
    wither = on("turnEnd", do("wither", target="self"))
    wilt = card("Wilt", wither, attackDamage=5, auras=[{"target": "self", "attack": 4}])
    assert last_minion(python, wilt, END)["attackDamage"] == 5 // 2 + 4


def test_every_file_that_the_page_names_exists():
    homes = {"G": "gamebatch/games/gwentstone", "M": "gamebatch/tools/server/matches", "tests": "tests"}
    named = re.findall(r"`(\w+)/([\w/]+\.py)`", PAGE)
    assert named
    for first, rest in named:
        assert (ROOT / homes.get(first, f"gamebatch/{first}") / rest).exists(), rest
