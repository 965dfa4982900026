import json
import re

import pytest

import gamebatch
from tests.packs import END, attack, card, pack, place
from tests.support import ROOT, plain_scenario, position, read, write

ON_SCREEN = """() => {
  const card = (box) => [box.ariaLabel, [...box.querySelectorAll("text")].map((text) => text.textContent)];
  const cards = (where) => [...document.querySelectorAll(`${where} .card`)].map(card);
  const text = (where) => document.querySelector(where)?.textContent;
  return {
    rows: [0, 1, 2, 3].map((x) => cards(`.slot[data-x="${x}"]`)),
    sides: [1, 2].map((n) => ({
      hero: cards(`#hero${n}`)[0], hand: cards(`#hand${n}`),
      mana: text(`#info${n} .mana b`), deck: text(`#info${n} .deck b`),
    })),
    command: text("#command"), output: text("#output"), refusal: text("#detail .refused"),
  };
}"""
TURN = {"command": "getPlayerTurn"}
PLACE_NOTHING = {"command": "placeCard", "handIdx": 9}


def heading(page):
    return page.locator("#detail h2").inner_text().split("\n")[0]


def assert_drawn(drawn, card):
    label, texts = drawn
    assert label.startswith(f"{card['name']}: ")
    for key, word in (("mana", "mana"), ("attackDamage", "attack"), ("health", "health")):
        assert key not in card or (re.search(rf" {card[key]} {word}", label) and str(card[key]) in texts)
    for mark in ("tank", "frozen", "spent"):
        assert mark not in card or (mark in label, mark in texts) == (card[mark], card[mark])


@pytest.mark.parametrize("pattern", ["lite/input/test16*", "classic/input/test18*"])
def test_the_page_agrees_with_the_engine_at_every_step(view, course, pattern):
    source = next(course.glob(pattern))
    page, entries = view(source), iter(gamebatch.run(source))
    for index, game in enumerate(read(source)["games"]):
        state = gamebatch.create_game(source, index)
        for command in game["actions"]:
            page.keyboard.press("ArrowRight")
            screen = page.evaluate(ON_SCREEN)
            assert json.loads(screen["command"]) == command
            if command["command"].startswith("get"):
                assert json.loads(screen["output"]) == next(entries)["output"]
            elif (result := gamebatch.apply(state, command)).ok:
                state = result.state
                assert not state.is_over or json.loads(screen["output"]) == next(entries)
            else:
                assert screen["refusal"].endswith(f"rule {result.refusal.rule}: {next(entries)['error']}")
            for player, side in enumerate(screen["sides"], 1):
                known = gamebatch.player_view(state, player)
                own = known["players"][player - 1]
                assert (side["mana"], side["deck"]) == (str(own["mana"]), str(own["deckCount"]))
                shown, true = (
                    [[side["hero"]], side["hand"], *screen["rows"]],
                    [[own["hero"]], known["hand"], *known["table"]],
                )
                for drawn, cards in zip(shown, true, strict=True):
                    for pair in zip(drawn, cards, strict=True):
                        assert_drawn(*pair)
        page.keyboard.press("]")
    assert next(entries, None) is None


def test_every_course_page_is_small_and_names_no_address(cli, course):
    for source in course.glob("*/input/*.json"):
        content = cli("view", source, "-o", "-").stdout_bytes
        assert (10_000 < len(content) < 300_000, b"://" in content) == (True, False)


def test_keys_controls_and_the_address(view):
    scenario = position(TURN, END, PLACE_NOTHING, TURN, END, TURN)
    page = view(scenario | {"games": scenario["games"] * 2}, fragment="#game=1&step=3")
    assert (heading(page), page.input_value("#game")) == ("Step 3", "1")
    walk = [
        ("r", "Step 2", "0"),
        ("Shift+ArrowRight", "Step 4", "0"),
        ("End", "Step 5", "0"),
        ("]", "Start of the game", "1"),
    ]
    for key, step, game in walk:
        page.keyboard.press(key)
        assert (heading(page), page.input_value("#game")) == (step, game)
    page.fill("#scrub", "2")
    page.wait_for_url("**#game=1&step=1")
    page.click(".row:has-text('5.0.2')")
    assert heading(page) == "Step 2"
    page.select_option("#speed", "12")
    page.click("#play")
    page.wait_for_url("**#game=1&step=5")


def test_a_players_view_hides_the_other_hand_draws_and_answers(view):
    scenario = plain_scenario({"command": "getCardsInHand", "playerIdx": 2}, "endPlayerTurn", "endPlayerTurn")
    scenario["playerTwoDecks"] = {"decks": [[{"name": "Miraj", "count": 3}]]}
    page = view(scenario, fragment="#game=0&step=start&view=1")
    for _ in range(4):
        assert "Miraj" not in page.locator("#board").inner_html() + page.locator("aside").inner_text()
        page.keyboard.press("ArrowRight")
    page.keyboard.press("v")
    assert "draws Miraj" in page.locator("#detail").inner_text()


def test_users_text_stays_text(view):
    nasty = "</script><img src=x onerror=alert(1)><!--"
    write("p.json", pack(card(nasty, counters={"red": 2})))
    table = [[{"name": nasty, "description": nasty}], ["Goliath"], [], []]
    write("actual.json", [{"command": nasty, "__proto__": nasty}])
    page = view(
        position({"command": "getCardsOnTable"}, table=table), "--pack", "p.json", "--actual", "actual.json"
    )
    page.locator('.slot[data-x="0"] .card').focus()
    assert page.locator("#tip").inner_text().count(nasty) == 2
    assert "2 red" in page.locator('.slot[data-x="0"] .card').text_content()
    page.locator('.slot[data-x="1"] .card').hover()
    assert ("Tank." in page.locator("#tip").inner_text(), page.locator("img").count()) == (True, 0)


def test_differences_are_marked_on_their_steps(view):
    scenario = position(TURN, END, TURN, PLACE_NOTHING, TURN)
    ours = gamebatch.run(scenario)
    write("ref.json", [*ours[:3], TURN | {"output": 7}])
    write("actual.json", [ours[0], END | {"error": "No."}, ours[1], TURN | {"output": 7}])
    page = view(scenario, "--ref", "ref.json", "--actual", "actual.json")
    assert page.locator(".row:has(.differs) .number").all_inner_texts() == ["1", "3"]
    assert (heading(page), page.locator(".sides pre").first.inner_text()) == ("Step 1", "(no entry)")
    page.keyboard.press("m")
    assert "No card available" in page.locator(".sides pre").first.inner_text()


def test_check_writes_an_index_and_a_page_for_each_failure(cli, open_page):
    for name in ("good", "a #1 & b"):
        write(f"input/{name}.json", position(END, TURN))
    cli("check", "--update")
    cli("run", "input", "--out", "result")
    write("result/out_a #1 & b.json", [TURN | {"output": "<b>"}])
    write("input/broken.json", "{")
    assert cli("check", "--results", "result", "--html", "pages").exit_code == 2
    page = open_page("pages/index.html")
    # The fault has a section for its lesson too.
    assert (page.locator("section").count(), page.locator("a").all_inner_texts()) == (3, ["a #1 & b"])
    page.click("a")
    page.locator(".sides mark").first.wait_for()
    assert page.locator(".sides mark").all_text_contents() == ['  "output": 2\n', '  "output": "<b>"\n']


ANIMATED = """(press) => {
  dispatchEvent(new KeyboardEvent("keydown", {key: press}));
  const cards = document.getAnimations().map(({effect}) => effect.target.closest(".card"));
  return [...new Set(cards.map((card) => card.piece?.name ?? "ghost"))].sort();
}"""


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
def test_steps_are_animated_unless_motion_is_reduced(view, motion):
    hound = {"command": "useEnvironmentCard", "card": "Heart Hound", "affectedRow": 0}
    setup = {
        "table": [["Berserker", "Sentinel"], [], [], []],
        "hands": [["Warden", "Heart Hound"], []],
        "mana": [9, 0],
    }
    page = view(
        position(place("Warden"), attack("Warden", "Berserker"), hound, **setup), reduced_motion=motion
    )
    moved = [page.evaluate(ANIMATED, "ArrowRight") for _ in range(3)]
    expected = [["Heart Hound", "Warden"], ["Sentinel", "Warden", "ghost"], ["Sentinel", "ghost"]]
    assert moved == (expected if motion == "no-preference" else [[], [], []])
    page.wait_for_selector("#ghosts .card", state="detached")


@pytest.mark.parametrize("width", [320, 375, 830, 950, 1440])
def test_the_page_fits_from_a_phone_to_a_desktop(view, width):
    page = view(ROOT / "input" / "full-row.json", viewport={"width": width, "height": 800})
    fits = "(boxes) => boxes.map((box) => box.scrollWidth <= box.clientWidth)"
    assert page.locator("html, #board").evaluate_all(fits) == [True, True]


def test_seeking_in_a_long_game_builds_only_what_is_in_sight(view):
    page = view(position(*[END, TURN] * 2500))
    page.fill("#scrub", "4001")
    assert (heading(page), page.locator("#status").inner_text()) == (
        "Step 4000",
        "Round 1001 · player 2 to move",
    )
    assert page.locator(".row").count() < 50


def test_many_games_are_bounded_and_can_be_picked(cli, view):
    scenario = position(TURN)
    scenario["games"] *= 2000
    page = view(scenario)
    assert (page.locator("#game option").count(), "games 0 to 19 of 2,000" in page.inner_text("#notes")) == (
        20,
        True,
    )
    assert view(scenario, "--game", 1999).input_value("#game") == "1999"
    assert cli("view", "scenario.json", "--game", 2000, "-o", "x.html").exit_code == 2


def test_entries_after_the_end_and_games_left_out_are_not_passed_over(view):
    scenario = position(TURN)
    scenario["games"] *= 30
    write("long.json", [*gamebatch.run(scenario), TURN])
    assert "(1)" in view(scenario, "--actual", "long.json").inner_text("#mismatch")
    page = view(scenario, "--actual", "long.json", "--game", 5, fragment="#game=29")
    assert page.inner_text("#notes") == "Other games differ too: 29. Game 29 is not on this page."


def test_a_result_is_not_shown_before_its_cause(view):
    setup = {"table": [["Brood Mother"], [], ["Warden"], []]}
    page = view(
        position(attack("Warden", "Brood Mother"), **setup),
        "--pack",
        "expansion",
        reduced_motion="no-preference",
    )
    at_first = page.evaluate("""() => {
      dispatchEvent(new KeyboardEvent("keydown", {key: "ArrowRight"}));
      for (const animation of document.getAnimations()) animation.pause();
      const opacity = (where) => getComputedStyle(document.querySelector(where)).opacity;
      return ['.slot[data-x="0"] .card', "#ghosts .card", '.slot[data-x="2"] .old'].map(opacity);
    }""")
    assert at_first == ["0", "1", "1"]
