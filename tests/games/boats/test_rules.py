"""A test for each numbered rule of docs/boats.md, with values worked out from the rule."""

import ast
import math
import re
from itertools import permutations
from random import Random

import pytest

import gamebatch
from gamebatch import kit
from gamebatch.games.boats.angles import CIRCLE, direction
from tests.support import ROOT

FAR_AWAY = {"x": 890, "y": 890}
SHOTS, SCORE = {"command": "getShots"}, {"command": "getScore"}


def orders(*ships, turns=1):
    return {"command": "orders", "ships": list(ships), "turns": turns}


def ship(number=1):
    return {"command": "getShip", "ship": number}


def view(number=1):
    return {"command": "getView", "ship": number}


def at(x, y, heading=0, **more):
    return {"x": x, "y": y, "heading": heading, **more}


def play(ships, *actions, islands=(), seed=0):
    """What each entry says. With `islands=None` the map is the default one."""
    start = {"seed": seed, "ships": ships}
    if islands is not None:
        start["map"] = {
            "islands": [dict(zip(("left", "top", "right", "bottom"), i, strict=True)) for i in islands]
        }
    entries = gamebatch.run({"rules": "boats", "games": [{"startGame": start, "actions": list(actions)}]})
    return [entry.get("output", entry.get("error", entry.get("gameEnded"))) for entry in entries]


def place(shown):
    return shown["x"], shown["y"], shown["heading"]


def test_1_1_the_shore_stops_a_ship_65_from_the_edge():
    # At speed 6 a step is 17.5, so the ship gets from 100 to exactly 65.
    assert place(play([at(100, 480, 180), FAR_AWAY], orders({"speed": 6}), ship())[0]) == (65, 480, 180)
    assert place(play([at(480, 860, 90), FAR_AWAY], orders({"speed": 6}), ship())[0]) == (480, 895, 90)


def test_1_2_islands_stop_ships_and_not_shots():
    ships = [at(220, 544), at(420, 544)]
    stopped, score = play(ships, orders({"speed": 6, "fireSector": 12}), ship(), SCORE, islands=None)
    assert stopped["x"] == 288 - 33
    assert score["scores"][0] > 0
    assert play([at(528, 188, 90), FAR_AWAY], orders({"speed": 6}), ship(), islands=None)[0]["y"] == 256 - 33


def test_2_1_ships_start_on_a_circle_and_head_for_the_centre():
    # 320 / sqrt(2) is 226.3.
    shown = play(4, *map(ship, (1, 2, 3, 4)))
    assert list(map(place, shown)) == [(706, 706, 225), (254, 706, 315), (254, 254, 45), (706, 254, 135)]
    assert {(each["health"], each["score"]) for each in shown} == {(50, 0)}
    assert [play(count, ship(2), islands=None)[0]["heading"] for count in (2, 3, 5, 6)] == [45, 345, 297, 285]


@pytest.mark.parametrize(
    ("ships", "cause"),
    [
        ([at(64, 100), FAR_AWAY], "on the shore"),
        ([at(100, 100), at(165, 100)], "on top of ship 1"),
        ([at(277, 277), FAR_AWAY], "on an island"),
    ],
)
def test_2_2_a_start_may_touch_but_not_overlap(ships, cause):
    island = [(300, 300, 400, 400)]
    with pytest.raises(gamebatch.ScenarioError, match=cause):
        play(ships, islands=island)
    # The corner is 24 * sqrt(2) = 33.9 from the third.
    assert play([at(65, 100), at(131, 100), at(276, 276)], islands=island) == []


def test_3_1_a_ship_fires_before_it_moves_and_a_turn_takes_300_ms():
    # The first shot leaves from x = 100, and is at most 210 * sin(6) = 22 aside. The third leaves from 170.
    shots, seen = play([at(100, 100), FAR_AWAY], orders({"speed": 6, "fireSector": 3}), SHOTS, view())
    assert abs(shots[0]["x"] - 100) <= 22
    assert abs(shots[2]["x"] - 170) <= 10
    assert seen["tick"] == 300


@pytest.mark.parametrize(("speed", "x"), [(0, 100), (1, 135), (2, 170), (6, 310)])
def test_3_2_speed(speed, x):
    assert play([at(100, 100), FAR_AWAY], orders({"speed": speed}, turns=2), ship())[0]["x"] == x


@pytest.mark.parametrize(("speed", "rudder", "heading"), [(6, 3, 79), (6, -3, 281), (2, 1, 9), (0, 3, 0)])
def test_3_3_rudder(speed, rudder, heading):
    # 3 * 350 * 0.25 * 0.3 is 78.75, and 350 / 3 * 0.25 * 0.3 is 8.75.
    given = orders({"speed": speed, "rudder": rudder})
    assert play([at(480, 480), FAR_AWAY], given, ship())[0]["heading"] == heading


def test_3_4_a_ship_slides_along_land_and_two_that_meet_both_stop():
    # 105 * cos(30) is 90.9.
    assert place(play([at(100, 65, -30), FAR_AWAY], orders({"speed": 6}), ship())[0]) == (191, 65, 330)
    # The gap of 120 shrinks by 35 a step. After one step, the next would leave 50.
    one, two = play([at(400, 480), at(520, 480, 180)], orders({"speed": 6}, {"speed": 6}), ship(1), ship(2))
    assert (one["x"], two["x"]) == (418, 503)
    assert one["health"] == two["health"] == 50


def test_3_4_the_order_of_the_ships_favours_none():
    rng = Random(1)
    for _ in range(8):
        ships = [at(100, 100, rng.randrange(90)), at(170, 110, rng.randrange(90, 180)), at(120, 175, 300)]
        turns = [
            [{"speed": rng.randint(3, 6), "rudder": rng.randint(-1, 1)} for _ in ships] for _ in range(6)
        ]
        ends = set()
        for order in permutations(range(3)):
            given = [orders(*(turn[index] for index in order)) for turn in turns]
            shown = play([ships[index] for index in order], *given, *map(ship, (1, 2, 3)))
            ends.add(tuple(place(shown[order.index(index)]) for index in range(3)))
        assert len(ends) == 1


def test_4_1_three_shots_a_turn_and_four_in_flight():
    fire = orders({"fireSector": 12})
    first, second = play([at(100, 480), FAR_AWAY], fire, SHOTS, fire, SHOTS)
    assert [shot["distance"] for shot in first] == [210, 150, 90]
    assert [shot["distance"] for shot in second] == [390, 330, 270, 210]


def test_4_2_the_spread_is_seeded_and_within_6_degrees():
    angles = []
    for seed in range(60):
        shot = play([at(480, 100), FAR_AWAY], orders({"fireSector": 3}, turns=2), SHOTS, seed=seed)[0][0]
        angles.append(math.degrees(math.atan2(480 - shot["x"], shot["y"] - 100)))
        drawn = (kit.Chance(kit.Chance(seed).bits()).below(577) - 288) / 48
        assert angles[-1] == pytest.approx(drawn, abs=0.1)
    assert -6.1 < min(angles) < -4
    assert 4 < max(angles) < 6.1


def test_4_3_a_shot_ends_at_500_or_at_the_edge():
    fire = orders({"fireSector": 12})
    # After 18 steps the first two would be at 570 and 510.
    assert [s["distance"] for s in play([at(100, 480), FAR_AWAY], fire, orders(turns=2), SHOTS)[0]] == [450]
    assert [s["distance"] for s in play([at(100, 480, 180), FAR_AWAY], fire, SHOTS)[0]] == [90]
    assert play([at(100, 480), at(639, 480)], orders({"fireSector": 12}, turns=50), SCORE)[0]["scores"] == [
        0,
        0,
    ]
    assert play([at(100, 480), at(625, 480)], orders({"fireSector": 12}, turns=50), SCORE)[0]["scores"][0] > 0


def test_4_4_a_hit_costs_one_health_and_scores_one():
    # Each shot is 90 out, and so within 38 of the target, two steps after it is fired.
    score, shots = play([at(100, 100), at(200, 100), at(270, 100)], orders({"fireSector": 12}), SCORE, SHOTS)
    assert score == {"turn": 1, "scores": [3, 0, 0], "health": [50, 47, 50]}
    assert shots == []


def test_5_1_a_sunk_ship_blocks_nothing_and_its_shots_fly_on():
    ships = [at(100, 100), at(200, 100, health=1), at(200, 300)]
    fire = orders({"fireSector": 12}, {"fireSector": 3})
    score, sailed = play(ships, fire, orders({"speed": 6}), SCORE, ship())
    assert score["health"] == [50, 0, 49]
    assert score["scores"] == [1, 1, 0]
    assert sailed["x"] == 205


def test_5_2_the_highest_score_afloat_wins():
    fire = {"fireSector": 12}
    facing = [at(100, 100, health=1), at(200, 100, 180, health=1)]
    assert play(facing, orders(fire, fire)) == ["The game ended in a draw."]
    assert play(2, orders(turns=199), SCORE, orders())[1] == "The game ended in a draw."
    assert play([at(100, 100), at(200, 100)], orders(fire), orders(turns=199)) == ["Ship 1 won."]
    # Ship 1 scores six before it is sunk by one hit.
    ships = [at(100, 100, health=1), at(200, 100, 180)]
    assert play(ships, orders(fire, turns=2), orders({}, fire)) == ["Ship 2 won."]


def test_5_3_no_orders_after_the_end():
    assert play(2, orders(turns=200), orders())[1] == "The game is over."


def test_6_1_the_view_has_ranges_and_sectors():
    # Ship 2 is 500 away, at 53 degrees. From there ship 1 lies at 233, which is 143 from the bow.
    (seen,) = play([at(100, 100), at(400, 500, 90, health=7), at(223, 100, 180)], view())
    assert seen == {
        "tick": 0,
        "ownShip": {"health": 50, "score": 0, "speed": 0, "rudder": 0, "fireSector": 0, "blockedSector": 0},
        "targets": [
            {"health": 7, "score": 0, "speed": 0, "range": 100, "bearingSector": 2, "bowSector": 5},
            {"health": 50, "score": 0, "speed": 0, "range": 25, "bearingSector": 12, "bowSector": 12},
        ],
    }


@pytest.mark.parametrize(
    ("heading", "sector"),
    [(0, 12), (15, 12), (16, 11), (-15, 12), (-16, 1), (-90, 3), (90, 9), (180, 6), (166, 6)],
)
def test_6_1_sectors(heading, sector):
    assert play([at(100, 100, heading), at(300, 100)], view())[0]["targets"][0]["bearingSector"] == sector


@pytest.mark.parametrize(
    ("heading", "speed", "sector"),
    [(-30, 6, 11), (-150, 6, 1), (-80, 6, 9), (-10, 6, 0), (-90, 6, 12), (-90, 0, 0)],
)
def test_6_2_blocked_sector(heading, speed, sector):
    assert (
        play([at(480, 65, heading), FAR_AWAY], orders({"speed": speed}), ship())[0]["blockedSector"] == sector
    )


def test_7_1_repeated_orders_are_so_many_turns():
    given = {"speed": 4, "rudder": 1, "fireSector": 2}
    asked = (ship(1), ship(2), SHOTS, SCORE)
    assert play(2, orders(given, turns=3), *asked) == play(2, *[orders(given, {"speed": 0})] * 3, *asked)


def test_7_2_too_many_orders():
    refusal, score = play(2, orders({}, {}, {}), SCORE)
    assert refusal == "There are more orders than ships."
    assert score["turn"] == 0


def test_7_3_get_ship():
    shown, absent = play([at(100, 200, -90), FAR_AWAY], orders({"rudder": 2}), ship(), ship(3))
    status = {"health": 50, "score": 0, "speed": 0, "rudder": 2, "fireSector": 0, "blockedSector": 0}
    assert shown == {"x": 100, "y": 200, "heading": 270, **status}
    assert absent == "There is no such ship."


def test_7_4_get_view():
    seen, absent = play([at(100, 100, health=3), at(200, 100)], view(2), view(3))
    assert seen["targets"] == [
        {"health": 3, "score": 0, "speed": 0, "range": 20, "bearingSector": 6, "bowSector": 12}
    ]
    assert absent == "There is no such ship."


def test_7_5_shots_are_listed_by_ship():
    (shots,) = play([at(100, 100), at(100, 700)], orders({"fireSector": 12}, {"fireSector": 12}), SHOTS)
    assert [shot["ship"] for shot in shots] == [1, 1, 1, 2, 2, 2]


def test_7_6_get_score():
    assert play(3, orders(turns=4), SCORE) == [{"turn": 4, "scores": [0, 0, 0], "health": [50, 50, 50]}]


def test_every_rule_has_a_test():
    rules = re.findall(r"^\*\*(\d)\.(\d)\*\*", (ROOT / "docs" / "boats.md").read_text("utf-8"), re.MULTILINE)
    assert len(rules) > 20
    for section, rule in rules:
        assert any(name.startswith(f"test_{section}_{rule}_") for name in globals())


def test_our_sines_are_right():
    for angle in range(0, CIRCLE, 7):
        radians = angle / CIRCLE * math.tau
        assert direction(angle) == pytest.approx((math.cos(radians), math.sin(radians)), abs=1e-14)


def test_the_game_uses_only_the_kit_and_exact_arithmetic():
    for path in (ROOT / "gamebatch" / "games" / "boats").glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            assert not isinstance(node, ast.Pow), path
            if isinstance(node, ast.Import):
                assert "math" not in [alias.name for alias in node.names]
            if isinstance(node, ast.ImportFrom) and node.module == "math":
                # IEEE 754 defines these exactly.
                assert {alias.name for alias in node.names} <= {"sqrt", "floor", "pi", "isfinite"}
            if isinstance(node, ast.ImportFrom) and node.module.startswith("gamebatch"):
                assert node.module == "gamebatch" or node.module.startswith("gamebatch.games.boats")


def test_no_tool_knows_the_game():
    package = ROOT / "gamebatch"
    for path in package.rglob("*.*"):
        if path.suffix in (".py", ".js", ".css", ".html") and not path.is_relative_to(
            package / "games" / "boats"
        ):
            assert "boat" not in path.read_text("utf-8").lower(), path
