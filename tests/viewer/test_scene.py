from pathlib import Path
from random import Random

from tests.support import write


def battle(*actions, ships=2):
    game = {"startGame": {"ships": ships}, "actions": list(actions)}
    return {"rules": "boats", "games": [game]}


def test_a_full_game_of_six_firing_ships_is_a_small_page(cli):
    rng = Random(1)

    def orders():
        return {"speed": rng.randint(1, 6), "rudder": rng.randint(-3, 3), "fireSector": rng.randint(1, 12)}

    turns = [{"command": "orders", "ships": [orders() for _ in range(6)]} for _ in range(200)]
    assert cli("view", write("melee.json", battle(*turns, ships=6)), "-o", "page.html").exit_code == 0
    assert Path("page.html").stat().st_size < 400_000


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
