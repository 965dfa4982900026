"""Keys, touch and small screens."""

import pytest

from tests.packs import END, attack
from tests.support import position

PHONE = {"viewport": {"width": 375, "height": 667}, "has_touch": True, "is_mobile": True}
GUARDED = position(
    attack("The Cursed One", "Sentinel"),
    attack("The Cursed One", "Goliath"),
    table=[["Sentinel"], ["Goliath"], [], ["The Cursed One"]],
    hands=[["Berserker"], []],
)
IS_IN_VIEW = """(element) => {
  const { left, top, bottom, height } = element.getClientRects()[0];
  return bottom <= innerHeight && element.contains(document.elementFromPoint(left + 4, top + height / 2));
}"""
IS_TAKEN = """(init) =>
  !document.body.dispatchEvent(new KeyboardEvent("keydown", {...init, bubbles: true, cancelable: true}))"""


@pytest.mark.parametrize(("width", "height"), [(320, 568), (375, 667), (740, 360), (940, 700)])
def test_a_refusal_and_the_events_are_in_view_on_a_small_screen(view, width, height):
    page = view(GUARDED, fragment="#step=0", viewport={"width": width, "height": height})
    assert page.locator("#gist").get_by_text("is not of type 'Tank'").evaluate(IS_IN_VIEW)
    button = page.locator("#forward").bounding_box()
    page.keyboard.press("ArrowRight")
    assert page.locator("#gist").get_by_text("is attacked by").evaluate(IS_IN_VIEW)
    assert page.locator("#forward").bounding_box() == button
    page.click("#gist")
    assert page.locator("#detail h2").evaluate(IS_IN_VIEW)


def test_names_can_be_read_and_buttons_tapped_on_a_phone(view):
    page = view(GUARDED, viewport={"width": 1400, "height": 1000}, has_touch=True)
    page.set_viewport_size(PHONE["viewport"])
    cards = page.evaluate_handle("import('gamebatch/games/gwentstone/view/page/cards.js')")
    page.wait_for_function("({ ART }) => ART.cardWidth < 60", arg=cards)
    names = page.locator('.card text[transform="translate(50 82)"]')
    pixels = names.evaluate_all(
        "(all) => all.map((text) => text.getAttribute('font-size') * text.getScreenCTM().a)"
    )
    assert len(pixels) == 6
    assert min(pixels) > 8
    assert "Cursed One" in names.all_text_contents()
    for control in page.locator("button, select, #scrub, .row").all():
        box = control.bounding_box()
        assert min(box["width"], box["height"]) >= 40


def test_a_tooltip_goes_when_the_page_scrolls_and_a_tap_brings_it_back(view):
    page = view(GUARDED, **PHONE)
    card = page.locator('.slot[data-x="3"] .card')
    card.tap()
    assert page.is_visible("#tip")
    page.evaluate("scrollBy(0, 40)")
    page.wait_for_selector("#tip", state="hidden")
    card.tap()
    assert page.is_visible("#tip")


@pytest.mark.parametrize(
    ("held", "is_taken"),
    [("", True), ("meta", False), ("ctrl", False), ("meta alt", False), ("alt", True), ("ctrl alt", True)],
)
def test_a_bracket_is_left_to_the_browser_unless_it_was_typed(view, held, is_taken):
    init = {"key": "["} | {f"{key}Key": True for key in held.split()}
    assert view(GUARDED).evaluate(IS_TAKEN, init) == is_taken


def test_space_plays_after_a_menu(view):
    page = view(position(*[END] * 50))
    page.focus("#speed")
    page.select_option("#speed", "0.5")
    page.keyboard.press("Space")
    assert page.get_attribute("#play", "aria-pressed") == "true"


def test_escape_or_a_click_elsewhere_closes_the_keys(view):
    page = view(GUARDED)
    for close in (lambda: page.keyboard.press("Escape"), lambda: page.click("#title")):
        page.click("#keys summary")
        assert page.is_visible("#keys dl")
        close()
        assert not page.is_visible("#keys dl")


def test_a_long_hand_says_how_many_cards_are_out_of_sight(view):
    page = view(position(hands=[["Sentinel"] * 30, ["Sentinel"]]), **PHONE)
    hand = page.locator("#hand1")
    box = hand.bounding_box()
    edge = box["x"] + box["width"]
    middles = [
        held["x"] + held["width"] / 2
        for held in (each.bounding_box() for each in hand.locator(".held").all())
    ]
    assert int(hand.get_attribute("data-after")) - sum(middle > edge for middle in middles) in (0, 1)
    assert hand.get_attribute("data-before") is None
    assert page.get_attribute("#hand2", "data-after") is None
    page.touchscreen.tap(edge - 10, box["y"] + 20)
    page.wait_for_selector("#hand1[data-before]")
    hand.evaluate("(hand) => hand.scrollTo(9999, 0)")
    page.wait_for_selector("#hand1:not([data-after])")
