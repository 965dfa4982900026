import math
import re
from itertools import combinations
from pathlib import Path
from random import Random

import pytest

from tests.support import ROOT, write
from tests.test_docs import BLOCK


def battle(*actions, ships=2, **start):
    game = {"startGame": {"ships": ships, **start}, "actions": list(actions)}
    return {"rules": "boats", "games": [game]}


def test_a_full_game_of_six_firing_ships_is_a_small_page(cli):
    rng = Random(1)

    def orders():
        return {"speed": rng.randint(1, 6), "rudder": rng.randint(-3, 3), "fireSector": rng.randint(1, 12)}

    turns = [{"command": "orders", "ships": [orders() for _ in range(6)]} for _ in range(200)]
    names = [f"the bot in seat {number}" for number in range(1, 7)]
    scenario = battle(*turns, ships=[{"health": 500}] * 6, names=names)
    assert cli("view", write("melee.json", scenario), "-o", "page.html").exit_code == 0
    assert Path("page.html").stat().st_size < 430_000


def test_a_players_view_has_no_map_and_no_other_orders(view):
    scenario = battle({"command": "orders", "ships": [{"speed": 2}, {"speed": 5}]})
    assert "speed 5" in view(scenario, fragment="#step=0").inner_text("aside")
    page = view(scenario, fragment="#step=0&view=1")
    assert page.inner_text("#command") == "orders: speed 2"
    assert "speed 5" not in page.inner_text("aside")
    assert page.locator("[data-kind=dial]").count() == 1
    assert page.locator("[data-kind=island]").count() == 0


def test_a_long_command_glides_through_its_turns(view):
    scenario = battle({"command": "orders", "turns": 9, "ships": [{"speed": 1}]})
    page = view(scenario, reduced_motion="no-preference")
    page.keyboard.press("ArrowRight")
    assert page.inner_text("#status") != "Turn 9 of 200"
    page.get_by_text("Turn 9 of 200").wait_for()


def duel(health, **start):
    """Ship 1 fires a broadside at ship 2, 90 to starboard. Each of a turn's three shots hits."""
    ships = [{"x": 100, "y": 100, "heading": 0}, {"x": 100, "y": 190, "health": health}, {"x": 800, "y": 800}]
    return battle({"command": "orders", "ships": [{"fireSector": 3}]}, ships=ships, **start)


def stop_midway(page):
    """Take a step, and hold the page's clock at half of the turn."""
    page.evaluate("() => { window.time = 0; performance.now = () => time; }")
    page.keyboard.press("ArrowRight")
    page.evaluate("() => { time = 150; return new Promise((done) => requestAnimationFrame(done)); }")


def places(page, kind):
    """The x, y and rotation of each thing of a kind, in the layer `art`."""
    groups = page.locator(f"#scene > g:nth-child(2) > [data-kind={kind}]").all()
    return [
        list(map(float, re.findall(r"-?[\d.]+", group.get_attribute("transform"))))[:3] for group in groups
    ]


def test_a_ship_turns_the_short_way_past_zero(view):
    # Speed 6 and rudder 3 turn it by 3 x 350 x 0.25 x 0.3 = 78.75 degrees, from 330 to 49.
    ships = [{"x": 200, "y": 200, "heading": 330}, {"x": 800, "y": 800}]
    scenario = battle({"command": "orders", "ships": [{"speed": 6, "rudder": 3}]}, ships=ships)
    page = view(scenario, reduced_motion="no-preference")
    stop_midway(page)
    assert places(page, "ship")[0][2] % 360 == pytest.approx(9.4, abs=0.5)


@pytest.mark.parametrize("viewer", [0, 1, 2, 3])
def test_a_sinking_plays_in_every_view_and_then_ends(view, viewer):
    page = view(duel(1), fragment=f"#view={viewer}", reduced_motion="no-preference")
    stop_midway(page)
    assert len(places(page, "sunk")) == 1
    page.evaluate("time = 1000")
    page.locator("[data-kind=sunk]").first.wait_for(state="detached")
    assert "Ship 2: sunk" in page.inner_text("#standings")


@pytest.mark.parametrize("viewer", [1, 2, 3])
def test_a_player_sees_lost_health_but_not_who_fired(view, viewer):
    page = view(duel(9), fragment=f"#view={viewer}", reduced_motion="no-preference")
    stop_midway(page)
    assert page.locator("#events li").all_text_contents() == ["ship 2 has lost 3 health this turn6.1"]
    assert page.locator("[data-kind=hit], [data-kind=shot]").count() == 0


def test_everything_shows_each_hit(view):
    page = view(duel(9), reduced_motion="no-preference")
    stop_midway(page)
    assert page.inner_text("#events").count("ship 1 hits ship 2") == 3
    assert page.locator("[data-kind=hit]").count() == 3


def test_the_health_bar_is_a_share_of_the_starting_health(view):
    def bar(page):
        return page.locator("#scene > g:nth-child(5) > g:nth-child(2) rect").last.get_attribute("width")

    assert bar(view(duel(6))) == "50"
    assert bar(view(duel(6), fragment="#step=0")) == "25"


def test_close_ships_are_apart_on_the_dial(view):
    ships = [{"x": x, "y": y, "heading": 0} for x, y in [(100, 200), (100, 134), (400, 167), (400, 233)]]
    drawn = places(view(battle(ships=ships), fragment="#view=1"), "ship")
    assert len(drawn) == 4
    assert all(math.dist(one[:2], other[:2]) > 60 for one, other in combinations(drawn, 2))


def test_names_stay_text(view):
    page = view(duel(9, names=["<b>Ann</b>", "</script>", "a name that is far too long"]))
    assert "1 <b>Ann</b>: health 50" in page.inner_text("#standings")
    assert {"<b>Ann</b>", "</script>", "a name that i…"} <= set(
        page.locator("#scene text").all_text_contents()
    )


def test_each_ship_needs_a_name(cli):
    result = cli("view", write("few.json", duel(9, names=["Ann"])), "-o", "page.html")
    assert "expected a name for each of the 3 ships, got 1" in result.output
    assert result.exit_code != 0


def test_a_tournaments_replay_has_the_bots_names(cli, open_page):
    result = cli("tournament", "Ann=hunter", "Bo=idle", "--rules", "boats", "--games", "2", "--out", "cup")
    assert result.exit_code == 0, result.output
    pages = sorted(Path("cup/replays").glob("*.html"))
    first_seats = [open_page(page).locator("#standings li").first.inner_text() for page in pages]
    assert sorted(first_seats) == ["1 Ann: health 50, score 0", "1 Bo: health 50, score 0"]


def test_a_skin_changes_a_scene(view):
    skin = {"formatVersion": 1, "kinds": {"ship": {"parts": {"hull": {"fill": "#123456"}}}}}
    page = view(duel(9), "--skin", write("skin.json", skin))
    assert page.locator("[data-kind=ship] [fill='#123456']").count() == 3


def test_the_example_in_the_docs_drives_a_rover(view):
    blocks = {file: body for _, _, file, body in BLOCK.findall((ROOT / "docs/viewer.md").read_text("utf-8"))}
    rules = write("rover.py", blocks["rover.py"])
    page = view(blocks["trip.json"], "--rules", rules, fragment="#step=1")
    assert places(page, "rover") == [[500, 500, 0]]
