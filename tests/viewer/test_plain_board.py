"""The viewer for a game that brings no board."""

import re

import pytest

from tests.support import ROOT, write
from tests.test_presenting import BIDS, COUNTER, DRAWN_GRID, GRID, mark

SELL = {"command": "sell", "bids": [0, 2, 1]}


def game(*actions):
    return {"games": [{"actions": list(actions)}]}


def changed(page):
    return page.locator("#board .changed").all_inner_texts()


def test_a_state_is_shown_with_what_each_step_changed(view):
    page = view(game(mark(4), mark(4), mark(0)), *GRID)
    assert changed(page) == []
    assert page.locator("#viewer").is_hidden()
    page.keyboard.press("ArrowRight")
    assert page.locator("#board .item").all_inner_texts() == list("000010000")
    assert changed(page) == ["2", "1"]
    assert page.inner_text("#status") == "Player 2 to move"
    page.keyboard.press("r")
    assert changed(page) == []
    assert "Refused by rule 1.1" in page.inner_text("#detail")
    page.keyboard.press("Shift+ArrowRight")
    page.wait_for_url("**#game=0&step=2")


def test_a_game_with_nothing_optional_has_a_page_with_mismatches(view):
    write("actual.json", [{"command": "getShare", "among": 1, "output": 8}])
    actions = {"command": "add", "amount": 7}, {"command": "getShare", "among": 1}
    page = view(game(*actions), "--actual", "actual.json", *COUNTER)
    assert page.inner_text("#board").split() == ["total", "7"]
    assert page.locator(".sides mark").all_text_contents() == ['  "output": 7\n', '  "output": 8\n']


def test_each_of_three_players_has_a_view_and_a_lane(view):
    page = view(game(SELL, {"command": "getPurses"}), *BIDS, fragment="#game=0&step=0&view=3")
    assert page.locator("#viewer option").count() == 4
    assert page.locator("#marks .p1, #marks .p2, #marks .p3").count() == 3
    assert page.locator("#events li").all_inner_texts() == [
        "player 2 buys1",
        "player 3: counted (purse: 903)2",
    ]
    page.keyboard.press("ArrowRight")
    assert re.findall(r"\d{3}", page.inner_text("#board") + page.inner_text("#detail")) == ["903"]
    page.keyboard.press("v")
    assert re.findall(r"\d{3}", page.inner_text("#board")) == ["701", "800", "903"]


def test_a_text_drawing_is_shown_too(view):
    page = view(game(mark(4)), "--rules", write("drawn.py", DRAWN_GRID), fragment="#step=0")
    assert page.locator("#board pre .changed").all_inner_texts() == [".X."]


@pytest.mark.parametrize("width", [320, 1440])
def test_a_games_text_stays_text_and_fits(view, width):
    nasty = "</script><img src=x onerror=alert(1)>" * 5
    actions = {"command": "label", "text": nasty}, SELL
    page = view(game(*actions), *BIDS, fragment="#step=1", viewport={"width": width, "height": 800})
    assert nasty in page.inner_text("#board")
    assert page.evaluate("document.documentElement.scrollWidth") == width


def test_the_plain_board_takes_no_skin(cli):
    result = cli("view", write("a.json", game()), "--skin", ROOT / "docs" / "paper-skin.json", *COUNTER)
    assert result.exit_code == 2
    assert "needs a game with a scene" in result.stderr
