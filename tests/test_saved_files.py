"""Files as people and programs really save them."""

import json
import re

import pytest

from tests.support import minion, plain_scenario, write

DESCRIPTION = "  Țepeș “3”\r\n\U0001f0cf "
DECK = [
    minion("The Ripper") | {"description": DESCRIPTION, "colors": [" réd"]},
    {"name": "Firestorm", "mana": 3},
]
QUERIES = [
    {"command": command, "playerIdx": 1} for command in ("getCardsInHand", "getPlayerDeck", "getPlayerHero")
]
SCENARIO = plain_scenario(*QUERIES, {"command": "placeCard", "handIdx": 3}, deck=DECK)
TEXT = json.dumps(SCENARIO, indent=2, ensure_ascii=False)


def as_java_writes_it():
    scenario = json.loads(TEXT)
    game = scenario["games"][0]
    blanks = {"handIdx": 0, "cardAttacker": None, "cardAttacked": None, "affectedRow": 0, "playerIdx": 0}
    game["actions"] = [blanks | {"x": 0, "y": 0} | action for action in game["actions"]]
    for card in (game["startGame"]["playerOneHero"], scenario["playerOneDecks"]["decks"][0][1]):
        card |= {"health": 0, "attackDamage": 0}
    return json.dumps(scenario, indent=2, separators=(",", " : "))


ENCODINGS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "powershell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
}
FORMS = {name: encode(TEXT) for name, encode in ENCODINGS.items()} | {
    "sorted keys": json.dumps(SCENARIO, sort_keys=True),
    "floats": re.sub(r": (\d+)", r": \1.0", TEXT),
    "quoted numbers": re.sub(r": (\d+)", r': "\1"', TEXT),
    "case and spaces": TEXT.replace("The Ripper", " the  RIPPER ").replace("placeCard", "PlaceCard "),
    "java": as_java_writes_it(),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_clean_result(cli, form):
    clean, saved = cli("run", write("a.json", TEXT)), cli("run", "--strict", write("b.JSON", FORMS[form]))
    assert (saved.stdout_bytes, saved.stderr) == (clean.stdout_bytes, "")
    assert json.dumps(DESCRIPTION) in json.dumps(json.loads(saved.stdout_bytes))


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_references_may_be_saved_so_too(cli, encoding):
    output = cli("run", write("input/a.JSON", TEXT)).stdout_bytes.decode()
    write("ref/ref_a.JSON", ENCODINGS[encoding](output))
    assert cli("check").output == "1 passed, 0 failed\n"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{\n  // why\n  "games": []}', "a.json:2:3: error: malformed JSON: JSON has no comments"),
        ('{"games": [],\n}', "a.json:1:13: error: malformed JSON: a trailing comma"),
        ('```json\n{"games": []}\n```', "code fence"),
        ("{“games”: []}", "curly quotes"),
        ('{"games": NaN}', "NaN"),
        (" \n", "the file is empty"),
        ('{"comment": "café"}'.encode("cp1252"), "legacy code page"),
        ('[{"command": "getPlayerTurn", "output": 1}]', "looks like an output"),
    ],
)
def test_the_very_cause_is_named(cli, content, cause):
    result = cli("run", write("a.json", content))
    assert (result.exit_code, cause in result.stderr) == (2, True), result.stderr
