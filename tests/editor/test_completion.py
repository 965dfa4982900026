"""Completion in VS Code, asked of the JSON service that it runs."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support import ROOT, invoke, read, require

MODULES = ROOT / ".node" / "node_modules"
HEROES = {"Lord Royce", "Empress Thorina", "King Mudface", "General Kocioraw", "Masked Stranger"}
MINIONS = {"Sentinel", "The Ripper", "Night Piper"}
HELD = MINIONS | {"Firestorm", "Landslide"}
SELECTORS = {"self", "target", "source", "enemyMinions", "neighbours", "hand"}


def start(text):
    return '{"games": [{"startGame": {' + text + "}}]}"


def action(text):
    return '{"games": [{"actions": [{' + text + "}]}]}"


def deck(text):
    return '{"playerOneDecks": {"decks": [[' + text + "]]}}"


def card(text):
    return '{"cards": [{' + text + "}]}"


def effect(text):
    return card('"kind": "minion", "triggers": [{"on": "died", "effect": ' + text + "}]")


# The schema, the text with "|" at the cursor, what must be offered, and what must not.
CASES = [
    ("scenario", start('"playerOneHero": "|"'), HEROES, HELD),
    ("scenario", start('"playerTwoHero": |'), HEROES, HELD),
    ("scenario", start('"playerOneHero": "Lo|"'), HEROES, HELD),
    ("scenario", start('"playerOneHero": {"name": "|"}'), HEROES, HELD),
    ("scenario", start('"playerOneHero": {"name": "Lord Royce", "|"}'), {"mana"}, {"attackDamage"}),
    ("scenario", deck('"|"'), HELD, HEROES),
    ("scenario", deck("|"), HELD, HEROES),
    ("scenario", deck('"Warden", "|"'), HELD, HEROES),
    ("scenario", deck('{"name": "|"}'), HELD, HEROES),
    ("scenario", deck('{"name": "Warden", "|"}'), {"health", "count"}, {"frozen"}),
    ("scenario", start('"setup": {"table": [[], ["|"]]}'), MINIONS, HEROES | {"Firestorm"}),
    ("scenario", start('"setup": {"table": |}'), {"[]"}, {'[["Sentinel"]]'}),
    ("scenario", start('"setup": {"hands": [["|"]]}'), HELD, HEROES),
    ("scenario", start('"setup": {"table": [[{"name": "Miraj", "counters": {"|"}}]]}'), {"shield"}, set()),
    ("scenario", '{"packs": ["|"]}', {"expansion"}, set()),
    ("scenario", '{"packs": [{"|"}]}', {"name", "path", "sha256"}, set()),
    ("scenario", '{"packs": [{"name": "|"}]}', {"expansion"}, set()),
    ("scenario", action('"command": "|"'), {"placeCard", "getPlayerMana"}, set()),
    ("scenario", action('"command": "placeCard", "|"'), {"card", "handIdx", "expect"}, {"affectedRow"}),
    ("scenario", action('"command": "placeCard", "card": "|"'), HELD, HEROES),
    ("scenario", action('"command": "cardUsesAttack", "cardAttacker": "|"'), MINIONS, {"Firestorm"}),
    ("scenario", action('"command": "cardUsesAbility", "cardAttacked": |'), MINIONS, HEROES),
    ("scenario", action('"command": "useAttackHero", "cardAttacker": {"|"}'), {"x", "y"}, set()),
    ("scenario", action('"command": "placeCard", "expect": {"rule": "|"}'), {"5.1.2"}, set()),
    ("cardUsesAttack", '{"cardAttacked": "|"}', {"Sentinel"}, HEROES),
    ("pack", card('"kind": "|"'), {"minion", "hero"}, set()),
    ("pack", card('"kind": "minion", "row": "|"'), {"front", "back"}, set()),
    ("pack", card('"kind": "hero", "ability": {"aim": "|"}'), {"enemyRow"}, {"enemyMinion"}),
    ("pack", effect("|"), {"{}", "[]"}, set()),
    ("pack", effect('{"do": "|"}'), {"damage", "forEach"}, set()),
    ("pack", effect('[{"do": "|"}]'), {"damage", "forEach"}, set()),
    ("pack", effect('{"do": "damage", "|"}'), {"target", "amount"}, {"stat"}),
    ("pack", effect('{"do": "damage", "target": "|"}'), SELECTORS, set()),
    ("pack", effect('{"do": "damage", "target": {"|"}}'), {"from", "where", "random"}, set()),
    ("pack", effect('{"do": "damage", "target": {"from": "|"}}'), SELECTORS, set()),
    ("pack", effect('{"do": "may", "then": [{"do": "set", "stat": "|"}]}'), {"attack", "health"}, set()),
    (
        "pack",
        effect('{"do": "choose", "from": "hand", "then": {"do": "play", "card": |}}'),
        {"chosen"},
        set(),
    ),
]


@pytest.fixture(scope="module")
def schemas():
    return {
        "scenario": json.loads(invoke("schema", "--pack", "expansion").stdout),
        "pack": json.loads(invoke("schema", "pack").stdout),
        "cardUsesAttack": read(ROOT / "actions" / "cardUsesAttack.json"),
    }


@pytest.fixture(scope="module")
def offered(schemas):
    """The labels for each case's text."""
    require(shutil.which("node"), "Node.js is not installed")
    require((MODULES / "vscode-json-languageservice").is_dir(), "run: make json-service")
    questions = [{"schema": schemas[schema], "text": text} for schema, text, _, _ in CASES]
    answers = subprocess.check_output(
        ["node", Path(__file__).with_name("complete.js")],
        input=json.dumps(questions).encode(),
        env=os.environ | {"NODE_PATH": str(MODULES)},
    )
    return {
        question["text"]: {label.strip('"') for label in labels}
        for question, labels in zip(questions, json.loads(answers), strict=True)
    }


@pytest.mark.parametrize("case", CASES, ids=lambda case: case[1])
def test_the_editor_offers_what_fits_at_the_cursor(offered, case):
    _, text, wanted, unwanted = case
    assert wanted <= offered[text]
    assert not unwanted & offered[text]


def parts(schema):
    if isinstance(schema, dict):
        yield schema
        schema = list(schema.values())
    if isinstance(schema, list):
        for member in schema:
            yield from parts(member)


@pytest.mark.parametrize("name", ["scenario", "pack"])
def test_no_name_is_only_under_then_or_else(schemas, name):
    """The service does not look there for values, so this holds a new shape to the rule too."""
    conditionals = [part for part in parts(schemas[name]) if "type" in part.get("if", {})]
    assert conditionals
    for part in conditionals:
        visible = [name for beside in part.get("allOf", []) for name in beside.get("examples", [])]
        for branch in (part["then"], part.get("else", {})):
            assert set(branch.get("enum", []) + branch.get("examples", [])) <= set(visible)
