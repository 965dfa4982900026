"""Games of the kit in a real browser, and what a phone shows of any game."""

import json

import pytest

from gamebatch.tools.viewer.html import document
from tests.games.examples import FLOES, HARBOUR, edited
from tests.server.playing import (
    IS_SETTLED,
    join,
    read_the_guide,
    start,
    version,
    wait_for_version,
    wait_until,
)
from tests.support import read, write

SMALL_PHONE = {"viewport": {"width": 320, "height": 568}, "has_touch": True, "is_mobile": True}
LONG_NAME = "W" * 40


def make_a_move(page):
    """Picks what is lit, and then the first button until one makes the move."""
    before = version(page)
    page.locator("#board .ready").first.click()
    while not page.locator("#choices .primary").count():
        page.locator("#choices button").first.click()
    assert version(page) == before
    page.locator("#choices .primary").first.click()
    wait_until(page, f"game.shown.version > {before} || document.querySelector('#curtain-title')")


def play_to_the_end(page):
    while True:
        parts = "document.querySelector('#curtain-title')?.textContent.startsWith('Only for')"
        wait_until(
            page, f"{parts} || {IS_SETTLED} && (document.querySelector('#turn.own') || game.shown.result)"
        )
        if page.is_visible("text=Hide this"):
            assert page.inner_text("#curtain p").startswith("You ")
            page.click("text=Hide this")
            continue
        if page.is_visible(".result"):
            return
        if page.is_visible("text=Show my cards"):
            assert not page.locator(".playing-card:visible, #log li:visible").count()
            page.click("text=Show my cards")
        make_a_move(page)


def is_in_sight(page, selector):
    """Whether all of it is on the screen, and nothing is in front of it."""
    return page.eval_on_selector(
        selector,
        """(element) => {
          const { left, top, right, bottom } = element.getBoundingClientRect();
          const front = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
          const fits = left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight;
          return fits && element.contains(front);
        }""",
    )


def test_a_whole_game_of_harbour_on_a_small_phone(serve, visit):
    page = visit(serve("--rules", HARBOUR, bot_pause_seconds=0), **SMALL_PHONE)
    assert "Search (stronger)" in page.inner_text("#bot option:checked")
    assert not page.locator("text=Decks").count()
    page.select_option("#player-count", "3")
    page.select_option("#bot", "random")
    read_the_guide(page)
    page.click("text=Play bots")
    page.fill("#naming input", "Ann")
    page.keyboard.press("Enter")
    page.wait_for_selector("#turn.own")
    assert page.locator("section:has(h3:text-is('hand')) .playing-card p:not(:empty)").count() == 3
    assert all(is_in_sight(page, part) for part in ("#turn", "#controls", "#board .ready", "#hurry"))
    assert page.locator("#log li:has-text('You draw')").count() == page.locator("#log li").count() == 3
    play_to_the_end(page)
    result = page.inner_text(".result h2")
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    page.click(".result >> text=Watch the replay")
    assert page.inner_text("#title:not(:empty)").startswith("Ann v Random bot 2 v Random bot 3")
    page.click("#last")
    assert page.inner_text("#result").endswith(" won.")
    page.click("text=Back to the game")
    page.click("#leave")
    assert page.inner_text("#own-games .hint").startswith(f"{result} · Against bots · ")


def test_a_move_on_a_grid_is_picked_on_the_board_and_named_before_it_is_made(serve, visit):
    page = visit(serve("--rules", FLOES))
    start(page, "Share this screen")
    cell = page.locator("#board tr:nth-child(3) td").first
    cell.click()
    assert page.locator("#choices button").all_inner_texts() == [
        "Hop row 1, column 0",
        "Melt row 1, column 0",
    ]
    page.click("text=Back")
    page.click("#choices >> text=Hop")
    assert page.locator("#board .ready").count() == 2
    page.click("#choices >> text=1")
    page.click("text=Hop row 1, column 0")
    wait_for_version(page, 1)
    assert cell.inner_text() == "1"
    assert page.inner_text("#log") == "Ann hops to 1, 0"
    play_to_the_end(page)


BY_INDEX = (
    'card: Annotated[Cargo, kit.Argument("card", CARD, "Which card?")]\n    rival',
    'index: Annotated[int, kit.Argument("handIndex", kit.Integer(0, 2))]\n'
    '    guess: Annotated[str, kit.Argument("guess", kit.Name("card", ["Tea", "Dog", "Silk"]))]\n    rival',
    "    def checks(self, port: Port) -> Iterator[kit.Refusal]:\n        own =",
    "    def checks(self, port):\n"
    "        is_held = self.index < len(port.traders[port.turn].hand)\n"
    "        return self.usual(port) if is_held else [NO_CARD]\n\n"
    "    def usual(self, port):\n"
    "        object.__setattr__(self, 'card', port.traders[port.turn].hand[self.index])\n        own =",
    'kit.Chance(setup["seed"]).shuffled(setup["deck"])',
    "[Tea()] * 9 + [Tea(), Dog(), Tea()]",
)


def test_a_card_that_is_played_by_its_index_is_picked_and_named_as_that_card(serve, visit):
    page = visit(serve("--rules", write("game.py", edited(HARBOUR, *BY_INDEX)), bot_pause_seconds=0))
    start(page, "Share this screen")
    page.click("text=Show my cards")
    page.click("#board .playing-card:has-text('Dog')")
    page.click("#choices >> text=Play")
    page.click("#choices >> text=Silk")
    page.click("text=Play Dog, guess Silk")
    assert page.inner_text("#curtain p") == "You draw Tea"
    page.click("text=Hide this")
    page.click("text=Show my cards")
    assert page.locator("#log li").all_inner_texts()[-2:] == ["Ann: play Dog, guess Silk", "Ann plays Dog"]


def test_seats_can_be_chosen_and_a_shared_screen_hides_hands(serve, visit):
    page = visit(serve("--rules", HARBOUR, bot_pause_seconds=0))
    read_the_guide(page)
    page.fill("#name", "Ann")
    page.select_option("#player-count", "4")
    page.click("text=Choose who sits where")
    for seat, taker in enumerate(("bot random", "here", "bot random", "me"), 1):
        page.get_by_label(f"Seat {seat}").select_option(taker)
    page.click("text=Start with these seats")
    page.get_by_label("Name of player 2").fill("Bob")
    page.click("#naming >> text=Start")
    page.wait_for_selector("text=Pass the screen to Bob")
    assert page.locator("#players bdi").all_inner_texts() == ["Random bot 1", "Bob", "Random bot 3", "Ann"]
    play_to_the_end(page)


@pytest.mark.parametrize("rules", ["gwentstone", HARBOUR], ids=["gwentstone", "harbour"])
def test_a_small_phone_shows_the_turn_who_is_away_and_who_watches(serve, visit, rules):
    server = serve("--rules", rules)
    host = visit(server, **SMALL_PHONE)
    start(host, "Invite", LONG_NAME)
    guest = visit(server, "/" + host.input_value("#invitation").split("/", 3)[3], **SMALL_PHONE)
    join(guest, LONG_NAME)
    spectator = visit(server, "/" + host.url.split("/", 3)[3], **SMALL_PHONE)
    guest.fill("#words", "hello")
    guest.keyboard.press("Enter")
    host.wait_for_selector("#to-chat")
    assert is_in_sight(host, "#to-chat")
    assert host.inner_text("#notice") == ""
    guest.close()
    for page in (host, spectator):
        page.wait_for_selector("#watchers .away")
        assert is_in_sight(page, "#turn")
        assert is_in_sight(page, "#watchers .away")
        assert page.inner_text("#turn").endswith(" turn")
        board, controls = (page.locator(part).bounding_box() for part in ("#board", "#controls"))
        assert board["y"] + board["height"] <= controls["y"] + 1
        assert controls["y"] + controls["height"] <= 568 + 4
    assert is_in_sight(spectator, "text=You are a spectator")


@pytest.mark.parametrize(
    ("text", "read_as"),
    [
        ("player 1 draws Tea", "You draw Tea"),
        ("player 2 plays Spy at player 1", "Bob plays Spy at you"),
        ("player 1's Warden dies", "Your Warden dies"),
        ("the guess fails, and player 1 is out", "The guess fails, and you are out"),
        ("player 1 passes", "You pass"),
        ("player 1 tries again", "You try again"),
        ("player 1 draws and discards", "Ann draws and discards"),
        ("player 2 gives player 1 coins", "Bob gives you coins"),
        ("Players 1 and 2 won.", "You and Bob won."),
        ("player 12 waits", "Player 12 waits"),
    ],
)
def test_a_line_is_addressed_to_its_reader(browser, text, read_as):
    script = """import { sentence } from "gamebatch/tools/viewer/page/words.js";
      document.body.append(...sentence(JSON.parse(data.textContent), { 1: "Ann", 2: "Bob" }, 1));"""
    page = browser.new_page()
    page.set_content(document("Words", "", "", {"main": script}, json.dumps(text).encode()).decode())
    assert page.inner_text("body") == read_as
    page.close()


def test_the_recorder_writes_a_test_of_a_game_of_the_kit(serve, visit, cli):
    page = visit(serve("--rules", HARBOUR), "/record", is_owner=True, viewport={"width": 1366, "height": 768})

    def press(selector):
        page.locator(selector).first.click()
        page.wait_for_selector("body[aria-busy=false]")

    page.wait_for_selector("#start:not(:empty)")
    page.select_option("#deal-players select", "3")
    page.wait_for_selector("#start:has-text('\"players\": 3')")
    press("[data-mode=play]")
    for label in ("Play", "Tea", "player 2", "Play Tea"):
        press(f"#choices >> text={label}")
    press("#steps .refused")
    press("#choices >> text=Dump")
    press("#choices button:not(.mistake)")
    press("#choices .primary")
    press("#subjects >> text=Player 2's view")
    press("#subjects >> text=getTrader player=1")
    page.fill("#name", "dump")
    press("#save")
    assert "Check it with the same --rules." in page.inner_text("#notice")
    refused, dump, query = read("input/dump.json")["games"][0]["actions"]
    assert refused["expect"]["rule"] in ("1.1", "1.4")
    assert dump["expect"]["sees"]["2"]["view"]["dumped"] == 1
    assert query["expect"]["output"]["coins"] == 2
    assert cli("check", "--rules", HARBOUR).stdout.endswith("1 passed, 0 failed\n")
