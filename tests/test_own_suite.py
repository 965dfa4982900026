"""The scenarios in input/ and its subfolders pass, and between them reach the whole game."""

import json
from functools import cache

import pytest

from gamebatch.games.gwentstone.engine.rules import REFUSALS
from gamebatch.kit import Options
from gamebatch.replay.loading import load_settled
from gamebatch.replay.loop import trace
from tests import naive_engine
from tests.support import ROOT, invoke, read

FILES = sorted(path for path in (ROOT / "input").rglob("*.json") if "rules" not in read(path))


def defaults(edition):
    packs = [read(ROOT / "cards" / f"{name}.json") for name in ("core", edition)]
    return {card["name"]: card for pack in packs for card in pack["cards"]}


def starts_from_decks(path):
    return all("setup" not in game["startGame"] for game in read(path)["games"])


@cache
def steps():
    """The declared edition, command, refusal and events of every step of every file."""
    found = []
    for path in FILES:
        file = read(path)
        for step in trace(load_settled(str(path), Options())):
            if step.action is not None:
                command = file["games"][step.game]["actions"][step.number]["command"]
                found.append((file.get("edition"), command, step.refusal, step.events))
    return found


def test_the_suite_passes_check():
    result = invoke("check", ROOT, "--strict")
    assert result.exit_code == 0, result.output


def test_there_are_at_least_twenty_scenarios_and_each_says_what_it_shows():
    assert len(FILES) >= 20
    assert [path.name for path in FILES if not read(path).get("comment")] == []


def test_several_scenarios_start_from_decks():
    assert sum(map(starts_from_decks, FILES)) >= 5


@pytest.mark.parametrize("path", list(filter(starts_from_decks, FILES)), ids=lambda path: path.stem)
def test_the_naive_model_replays_the_export_to_the_reference(path):
    result = invoke("export", path)
    assert result.exit_code == 0, result.output
    assert naive_engine.play(json.loads(result.stdout)) == read(ROOT / "ref" / f"ref_{path.name}")


def test_every_command_is_carried_out():
    commands = {command for _, command, refusal, _ in steps() if refusal is None}
    built_in = {path.stem for path in (ROOT / "actions").glob("*.json")}
    assert len(built_in) >= 21
    assert built_in | {"castSpell", "castSpellOnMinion", "castSpellOnRow"} <= commands


def test_every_card_is_used_or_placed_if_it_has_no_ability():
    events = [(edition, event) for edition, _, _, events in steps() for event in events]
    used = {(edition, event["name"]) for edition, event in events if event["event"] == "used"}
    placed = {event.get("name") for _, event in events if event["rule"] == "5.1"}
    cards = defaults("classic")
    assert len(cards) == 15
    for name, card in cards.items():
        assert name in ({name for _, name in used} if "ability" in card else placed)
    assert {("lite", "Lord Royce"), ("classic", "Lord Royce")} <= used


@pytest.mark.parametrize("name", [card["name"] for card in read(ROOT / "cards" / "expansion.json")["cards"]])
def test_each_expansion_card_has_a_scenario_that_uses_it(name):
    file = read(ROOT / "input" / "expansion" / f"{name.lower().replace(' ', '-')}.json")
    assert file["packs"] == ["expansion"]
    assert any(name in json.dumps(game["startGame"]) for game in file["games"])


def test_every_refusal_is_reached():
    reached = {refusal.rule for _, _, refusal, _ in steps() if refusal is not None}
    assert reached == set(REFUSALS)
