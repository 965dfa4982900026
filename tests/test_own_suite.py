"""The scenarios in input/ match ref/, and between them reach the whole game."""

from functools import cache

import pytest

from gamebatch.engine.rules import REFUSALS
from gamebatch.scenario.deserializer import load_scenario
from gamebatch.scenario.model import Options
from gamebatch.scenario.replay import trace
from tests import naive_engine
from tests.rules.refusals import RULES
from tests.support import ROOT, invoke, read

FILES = sorted((ROOT / "input").glob("*.json"))


def defaults(edition):
    packs = [read(ROOT / "cards" / f"{name}.json") for name in ("core", edition)]
    return {card["name"]: card for pack in packs for card in pack["cards"]}


def edition_of(file):
    return "classic" if naive_engine.is_classic(file) else "lite"


def in_full(file):
    """The file with its cards' defaults written out, as the naive model needs them."""
    cards = defaults(edition_of(file))
    for key in ("playerOne", "playerTwo"):
        for deck in file[key + "Decks"]["decks"]:
            deck[:] = [cards[card["name"]] | card for card in deck]
        for start in (game["startGame"] for game in file["games"]):
            start[key + "Hero"] = cards[start[key + "Hero"]["name"]] | start[key + "Hero"]
    return file


@cache
def steps():
    """The edition, command, refusal and events of every step of every file."""
    found = []
    for path in FILES:
        file = read(path)
        for step in trace(load_scenario(str(path), Options())):
            if step.action is not None:
                command = file["games"][step.game]["actions"][step.number]["command"]
                found.append((edition_of(file), command, step.refusal, step.events))
    return found


def test_the_suite_passes_check():
    result = invoke("check", ROOT, "--strict")
    assert result.exit_code == 0, result.output


def test_there_are_at_least_twenty_scenarios_and_each_says_what_it_shows():
    assert len(FILES) >= 20
    assert [path.name for path in FILES if not read(path).get("comment")] == []


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_the_naive_model_agrees_with_the_reference(path):
    assert naive_engine.play(in_full(read(path))) == read(ROOT / "ref" / f"ref_{path.name}")


def test_every_command_is_carried_out():
    commands = {command for _, command, refusal, _ in steps() if refusal is None}
    assert len(commands) == 19
    assert commands == {path.stem for path in (ROOT / "actions").glob("*.json")}


def test_every_card_is_used_or_placed_if_it_has_no_ability():
    events = [(edition, event) for edition, _, _, events in steps() for event in events]
    used = {(edition, event["name"]) for edition, event in events if event["event"] == "used"}
    placed = {event.get("name") for _, event in events if event["rule"] == "5.1"}
    cards = defaults("classic")
    assert len(cards) == 15
    for name, card in cards.items():
        assert name in ({name for _, name in used} if "ability" in card else placed)
    assert {("lite", "Lord Royce"), ("classic", "Lord Royce")} <= used


def test_every_refusal_is_reached():
    reached = {refusal.rule for _, _, refusal, _ in steps() if refusal is not None}
    assert reached == set(RULES)
    assert reached <= set(REFUSALS)
