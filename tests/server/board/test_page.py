"""The live board in Chromium."""

from pathlib import Path

import pytest

from tests.packs import card, do, hit, on
from tests.rules.games import END, ability, attack, attack_hero, cast, hero_ability, place, position
from tests.server.board.games import PLUGIN, staged
from tests.server.board.host import DESKTOP, PHONE, Clicks, Host, Keys, MouseDrags, Taps, TouchDrags, centre

TABLE = [["Sentinel", "Sentinel"], ["Goliath"], ["The Ripper"], ["Berserker", "Disciple"]]
TWICE = card("Twice", *(on("placed", hit(hero)) for hero in ("enemyHero", "ownHero")), orderSensitive=True)


@pytest.fixture
def host(browser):
    hosts = []

    def host(scenario, screen=DESKTOP, motion="reduce", **options):
        hosts.append(Host(browser.new_context(**screen, reduced_motion=motion), scenario, **options))
        return hosts[-1]

    yield host
    for each in hosts:
        each.page.context.close()
        assert each.errors == []


def chosen(option):
    return {"command": "choose", "option": option}


@pytest.mark.parametrize("way", [Clicks, MouseDrags, Taps, TouchDrags, Keys])
def test_every_kind_of_move_can_be_made(host, way):
    hand = ["Warden", "Winterfell", "Ember Bolt", "Hailstorm", "Tripwire", "Ember Archer", "Toll Keeper"]
    table = [
        ["Sentinel"],
        [{"name": "Miraj", "health": 30}],
        ["The Ripper"],
        ["Berserker"] * 2 + ["Disciple"],
    ]
    board = host(staged(table=table, hands=[hand, ["Warden", "Miraj"]], mana=[40, 0]), way.screen)
    user = way(board)
    steps = [
        (("hand:1:0", "row:2"), place(0)),
        (("card:3:0", "card:1:0"), attack((3, 0), (1, 0))),
        (("card:3:1", "hero:2"), attack_hero((3, 1))),
        (("card:2:0", "card:1:0", "Use ability"), ability((2, 0), (1, 0))),
        (("card:3:2", "card:3:0", "Use ability"), ability((3, 2), (3, 0))),
        (("hero:1", "row:0"), hero_ability(0)),
        (("hand:1:0", "row:1"), cast(1)),
        (
            ("hand:1:0", "card:1:0"),
            {"command": "castSpellOnMinion", "handIdx": 0, "cardAttacked": position((1, 0))},
        ),
        (("hand:1:0", "row:0"), {"command": "castSpellOnRow", "handIdx": 0, "affectedRow": 0}),
        (("hand:1:0", "row:3"), {"command": "castSpell", "handIdx": 0}),
        (("hand:1:0", "row:3"), place(0)),
        (board.button("Miraj"), None),
        (("hand:1:0", "row:2"), place(0)),
        ([board.at("hand:2:1"), board.button("Choose Miraj")], chosen(1)),
        (board.button("End turn"), END),
    ]
    for number, (gesture, move) in enumerate(steps, 1):
        if type(gesture) is tuple:
            user.aim(*gesture)
        for element in gesture if type(gesture) is list else [gesture] * (type(gesture) is not tuple):
            user.press(element)
        assert len(board.answered(number)) == number
        assert move is None or board.made[-1] == move
        assert board.page.locator(".refusal").count() == 0
    # 30, less the Berserker's attack, 3 for the Bolt and 2 for the Archer.
    state = board.game.state
    assert state.minion((1, 0)).health == 30 - state.minion((3, 0)).attack - 3 - 2


def test_only_legal_targets_are_marked_and_not_by_colour_alone(host):
    board = host(staged(table=TABLE, hands=[["Warden", {"name": "Goliath", "mana": 10}], []]))
    assert board.lit("ready") == {"hand:1:0", "card:2:0", "card:3:0", "card:3:1", "hero:1"}
    board.at("card:3:0").click()
    assert board.lit() == {"card:1:0"}
    tank = board.at("card:1:0")
    assert tank.evaluate("(card) => getComputedStyle(card, '::before').borderStyle") == "dashed"
    assert tank.get_attribute("aria-roledescription") == "card, legal target"
    board.at("hero:1").click()
    assert board.lit() == {"card:0:0", "card:0:1", "row:0", "card:1:0", "row:1"}
    board.page.keyboard.press("Escape")
    assert board.lit() == set()
    board.at("hand:1:1").click()
    assert "You do not have enough mana" in board.prompt()
    assert board.made == []


def test_a_refusal_says_why_and_the_board_goes_on(host):
    board = host(staged(table=TABLE))
    Clicks(board).aim("card:3:0", "hero:2")
    board.answered(1)
    assert board.prompt().startswith("You must deal with the enemy's tanks first.")
    board.button("Rule 5.4.3").click()
    assert "Rule 5.4.3. Refused when" in board.page.inner_text("dialog")
    board.page.click("dialog >> text=Close")
    Clicks(board).aim("card:3:0", "card:1:0")
    assert board.answered(2)[-1] == attack((3, 0), (1, 0))


def test_reading_another_card_does_not_place_the_picked_one(host):
    board = host(staged(table=TABLE, hands=[["Warden"], []]))
    for spot in ("card:1:0", "card:2:0"):
        Clicks(board).aim("hand:1:0", spot)
        assert board.lit("picked") == {spot}
    assert board.made == []


def test_a_tap_does_what_the_prompt_says(host):
    table = [[], ["Goliath"], ["The Ripper"], ["The Cursed One"]]
    board = host(staged(table=table), PHONE)
    # With no attack, its ability is all that a tap can mean.
    board.at("card:3:0").tap()
    assert "Pick a lit target for its ability." in board.prompt()
    board.at("card:1:0").tap()
    assert board.answered(1) == [ability((3, 0), (1, 0))]
    # The Ripper could do either to Goliath, so a tap only reads Goliath, and a drag does nothing.
    board.at("card:2:0").tap()
    assert "Choose what it does." in board.prompt()
    board.at("card:1:0").tap()
    assert board.lit("picked") == {"card:1:0"}
    TouchDrags(board).aim("card:2:0", "card:1:0")
    assert len(board.made) == 1


def test_a_tap_reads_a_card_during_a_discard_and_casts_no_spell(host):
    board = host(
        staged(table=TABLE, hands=[["Tripwire", "Toll Keeper"], ["Warden", "Miraj"]], mana=[9, 0]), PHONE
    )
    Taps(board).aim("hand:1:0", "card:1:0")
    assert board.made == []
    Taps(board).aim("hand:1:1", "row:2")
    board.answered(1)
    board.at("hand:2:1").tap()
    assert "Miraj" in board.prompt()
    assert len(board.made) == 1
    board.button("Choose Miraj").tap()
    assert board.answered(2)[-1] == chosen(1)


def test_a_choice_names_its_card_and_each_button_shows_its_option(host):
    board = host(staged(table=TABLE, hands=[["Ember Archer"], []]))
    Clicks(board).aim("hand:1:0", "row:3")
    board.answered(1)
    assert board.prompt().startswith("Ember Archer asks: ")
    board.button("Sentinel (enemy back row, card 2)").hover()
    assert board.lit("pointed") == {"card:0:1"}
    board.button("Sentinel (enemy back row, card 2)").click()
    board.answered(2)
    untouched, hit_one = board.game.state.rows[0]
    assert hit_one.health == untouched.health - 2


@pytest.mark.parametrize("way", [Clicks, Keys])
def test_a_card_with_two_options_leaves_the_choice_to_its_buttons(host, way):
    board = host(staged(TWICE | {"row": "back"}, hands=[["Twice"], []]))
    way(board).aim("hand:1:0", "row:3")
    board.answered(1)
    way(board).press(board.at("card:3:0"))
    way(board).press(board.button("trigger 2"))
    assert board.answered(2) == [place(0), chosen(1)]


@pytest.mark.parametrize("screen", [DESKTOP | {"has_touch": True}, PHONE], ids=["desktop", "phone"])
def test_a_card_out_of_sight_is_offered_with_its_rules_under_the_table(host, screen):
    dig = do("choose", then=do("move", card="chosen", to="hand"), **{"from": "graveyard"})
    digger = card("Digger", on("placed", dig), row="back")
    hands = [["Digger", "Miraj"], []]
    board = host(staged(digger, hands=hands, graveyards=[["Ember Bolt", "Warden"], []]), screen)
    Taps(board).aim("hand:1:0", "row:3")
    assert "3 damage" in board.button("Ember Bolt").inner_text()
    panel = board.page.locator("#choices").bounding_box()
    hand = board.at("hand:1:0").bounding_box()
    assert panel["y"] >= hand["y"] + hand["height"]
    board.button("Ember Bolt").tap()
    assert board.answered(2)[-1] == chosen(0)


def test_an_author_can_make_mistakes_on_purpose(host):
    board = host(staged(table=TABLE, hands=[["Winterfell"], []]), is_author=True)
    user = Clicks(board)
    user.press(board.at("hand:1:0"))
    user.press(board.button("Place"))
    board.answered(1)
    assert "Rule 5.1.1" in board.prompt()
    user.aim("card:0:0", "card:3:0", "Attack")
    board.answered(2)
    assert "Rule 5.0.4" in board.prompt()
    user.aim("card:3:0", "row:1", "Aim at an empty place")
    assert board.answered(3)[-1] == attack((3, 0), (1, 1))


@pytest.mark.parametrize("screen", [DESKTOP, PHONE], ids=["desktop", "phone"])
@pytest.mark.parametrize("player", [1, 2])
def test_the_hand_and_controls_fit_with_the_player_at_the_bottom(host, screen, player):
    table = TABLE if player == 1 else TABLE[::-1]
    board = host(
        staged(table=table, hands=[["Warden"] * 7] * 2, turn=player, secrets=[["Tripwire"]] * 2), screen
    )
    front = 2 if player == 1 else 1
    board.at(f"card:{front}:0").click()
    size, controls = screen["viewport"], board.page.locator("#controls").bounding_box()
    assert controls["y"] + controls["height"] <= size["height"] + 1
    assert board.page.eval_on_selector("#board", "board => board.scrollHeight - board.clientHeight") == 0
    for index in (0, 6):
        held = board.at(f"hand:{player}:{index}").bounding_box()
        assert held["y"] + held["height"] <= controls["y"]
        assert 0 <= held["x"] <= size["width"] - held["width"]
    assert board.page.evaluate("[scrollY, document.documentElement.scrollWidth]") == [0, size["width"]]
    downwards = [f"hand:{3 - player}:0", f"card:{3 - front}:0", f"card:{front}:0", f"hand:{player}:0"]
    tops = [board.at(spot).bounding_box()["y"] for spot in downwards]
    assert tops == sorted(set(tops))


def test_an_attack_on_the_flipped_table_lunges_upwards(host):
    board = host(staged(table=TABLE[::-1], turn=2), motion="no-preference")
    board.page.evaluate("""() => {
      const animate = Element.prototype.animate;
      window.lunges = [];
      Element.prototype.animate = function (frames, timing) {
        if (typeof frames.translate === "string") lunges.push([spotOf(this), frames.translate]);
        return animate.call(this, frames, timing);
      };
    }""")
    Clicks(board).aim("card:0:0", "card:2:0")
    board.answered(1)
    lunge = next(shift for spot, shift in board.page.evaluate("lunges") if spot == "card:0:0")
    assert float(lunge.split()[1].removesuffix("px")) < -50
    assert board.page.evaluate("busyFor") > 0


def test_the_same_frame_again_keeps_the_picked_card(host):
    board = host(staged(table=TABLE))
    board.at("card:3:0").click()
    board.page.evaluate("(frame) => live.show(frame)", board.frame())
    board.at("card:1:0").click()
    assert board.answered(1) == [attack((3, 0), (1, 0))]


def test_arrow_keys_move_as_the_table_is_seen(host):
    board = host(staged(table=TABLE[::-1], turn=2))
    board.at("card:0:0").focus()
    for key, spot in [("ArrowRight", "card:0:1"), ("ArrowUp", "card:1:0"), ("ArrowUp", "card:2:0")]:
        board.page.keyboard.press(key)
        assert board.page.evaluate("spotOf(document.activeElement)") == spot


def test_a_plugins_move_is_made_only_through_its_button(host):
    Path("board_moves.py").write_text(PLUGIN)
    board = host(staged(packs=(), table=TABLE, hands=[["Warden"], []]), plugins=("board_moves.py",))
    MouseDrags(board).aim("hand:1:0", "card:0:0")
    assert board.answered(1) == [place(0)]
    assert board.prompt() == "Not today."
    Clicks(board).aim("hand:1:0", "card:0:0", "throw")
    assert board.answered(2)[-1] == {"command": "throw", "handIdx": 0, "cardAttacked": position((0, 0))}
    board.button("castSpell size=1").click()
    assert board.answered(3)[-1] == {"command": "castSpell", "size": 1}


def test_a_finger_can_drag_one_card_while_another_is_picked(host):
    board = host(staged(table=TABLE), PHONE)
    board.at("card:2:0").tap()
    TouchDrags(board).aim("card:3:0", "card:1:0")
    assert board.answered(1) == [attack((3, 0), (1, 0))]


def test_a_finger_scrolls_a_long_hand_without_picking_a_card(host):
    board = host(staged(hands=[["Warden"] * 14, []]), PHONE)
    start = centre(board.at("hand:1:5"))
    TouchDrags(board).drag(start, start | {"x": start["x"] - 200})
    assert board.page.evaluate("document.getElementById('hand1').scrollLeft") > 0
    assert board.lit("picked") == set()
