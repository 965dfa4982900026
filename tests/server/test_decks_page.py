"""The deck builder in Chromium."""

import json

import pytest

expect = pytest.importorskip("playwright.sync_api").expect

MARKUP = "<img src=x onerror=alert(1)>"
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}


def press(page, name):
    page.get_by_role("button", name=name, exact=True).last.click()


def shown(page):
    return page.locator(".tile:visible h3").all_inner_texts()


def stored(page, server):
    decks = page.request.get(f"{server.url}/api/decks").json()["decks"]
    own = (deck["id"] for deck in decks if not deck["isStarter"])
    found = (page.request.get(f"{server.url}/api/decks/{each}").json() for each in own)
    return {each["name"]: each["deck"] for each in found}


def save(page):
    press(page, "Save")
    expect(page.locator("#saved")).to_have_text("Saved")
    expect(page.locator("#shelf option:checked")).to_contain_text(page.input_value("#name"))


def tab_to(page, selector, key="Tab"):
    for _ in range(60):
        if page.evaluate("(selector) => document.activeElement.matches(selector)", selector):
            return
        page.keyboard.press(key)
    pytest.fail(f"{key} does not reach {selector}")


def test_cards_are_searched_and_filtered(serve, visit):
    page = visit(serve("--pack", "arcana"), "/decks")
    page.fill("#search", "TANK front")
    assert {"Goliath", "Warden"} <= set(shown(page))
    assert "Sentinel" not in shown(page)
    page.select_option("#pack", "classic")
    page.select_option("#mana", "3")
    assert shown(page) == ["Goliath"]
    expect(page.locator(".tile:visible svg")).to_contain_text("Goliath")
    page.select_option("#kind", "secret")
    expect(page.locator("#found")).to_have_text("No card matches.")


def test_a_deck_is_built_saved_renamed_copied_and_deleted(serve, visit):
    server = serve()
    page = visit(server, "/decks")
    expect(page.locator("#verdict")).to_have_text("It has 0 cards, and needs at least 1.")
    expect(page.locator("#hero")).to_have_value("Lord Royce")
    for name in ("Add Sentinel", "Add Miraj", "Add Warden", "One more Miraj", "Remove Warden"):
        press(page, name)
    press(page, "Pick King Mudface")
    expect(page.locator("#verdict")).to_have_text("Ready to play.")
    expect(page.locator("#curve")).to_have_attribute("aria-label", "1 at 2 mana, 2 at 4 mana")
    expect(page.locator("#average")).to_have_text("3.3 on average")
    page.dblclick("#save")
    expect(page.locator("#shelf option:checked")).to_have_text("New deck")
    page.fill("#name", MARKUP)
    save(page)
    press(page, "Copy")
    expect(page.locator("#shelf option:checked")).to_have_text(f"{MARKUP} 2")
    deck = {"hero": "King Mudface", "cards": ["Sentinel", {"name": "Miraj", "count": 2}]}
    assert stored(page, server) == {MARKUP: deck, f"{MARKUP} 2": deck}
    page.reload()
    expect(page.locator("#name")).to_have_value(f"{MARKUP} 2")
    press(page, "Delete")
    assert page.locator("img").count() == 0
    press(page, "Delete")
    expect(page.locator("#size")).to_have_text("0 cards")
    assert list(stored(page, server)) == [MARKUP]


def test_unsaved_changes_are_not_lost(serve, visit):
    server = serve()
    page = visit(server, "/decks")
    would_close = "dispatchEvent(new Event('beforeunload', {cancelable: true}))"
    assert page.evaluate(would_close)
    press(page, "Add Miraj")
    assert not page.evaluate(would_close)
    page.select_option("#shelf", "starter-1")
    press(page, "Cancel")
    expect(page.locator("#shelf")).to_have_value("")
    # A tab that a page opens starts with what a reload would find.
    with page.expect_popup() as opened:
        page.evaluate("void open('/decks')")
    expect(opened.value.locator("#entries")).to_contain_text("Miraj")
    server.kill()
    press(page, "Save")
    expect(page.locator("#offline")).to_be_visible()
    expect(page.locator("#saved")).to_have_text("Unsaved changes")
    server.start()
    save(page)
    assert stored(page, server)["New deck"]["cards"] == ["Miraj"]


def test_two_tabs_keep_both_versions(serve, visit):
    server = serve()
    one = visit(server, "/decks")
    press(one, "Add Miraj")
    save(one)
    two = one.context.new_page()
    two.goto(one.url)
    press(two, "Add Warden")
    press(one, "Add Goliath")
    save(one)
    press(two, "Save")
    expect(two.locator("dialog[open]")).to_contain_text("changed in another tab")
    press(two, "Save as new")
    expect(two.locator("#saved")).to_have_text("Saved")
    cards = [deck["cards"] for deck in stored(one, server).values()]
    assert cards == [["Miraj", "Goliath"], ["Miraj", "Warden"]]
    two.select_option("#shelf", label="New deck")
    press(two, "One less Goliath")
    save(two)
    one.evaluate("dispatchEvent(new Event('focus'))")
    expect(one.locator("#size")).to_have_text("1 card")
    press(two, "Delete")
    press(two, "Delete")
    expect(two.locator("#size")).to_have_text("0 cards")
    one.evaluate("dispatchEvent(new Event('focus'))")
    expect(one.locator("#saved")).to_have_text("Unsaved changes")


def test_import_and_export(serve, visit):
    page = visit(serve(), "/decks")
    press(page, "Import")
    page.fill("#import-text", '["Sentinal"]')
    press(page, "Import")
    expect(page.locator("#import-errors")).to_contain_text('pasted:1:2: error: $[0]: unknown card "Sentinal"')
    cards = ["Warden", {"name": "Miraj", "mana": 9}, "Warden"]
    file = {"name": "odd.json", "mimeType": "application/json", "buffer": json.dumps(cards).encode()}
    page.set_input_files("#import-file", file)
    expect(page.locator("#imported")).to_contain_text('gives "odd" no hero')
    press(page, "Close")
    expect(page.locator("#curve")).to_have_attribute("aria-label", "2 at 2 mana, 1 at 7+ mana")
    expect(page.locator("#verdict")).to_contain_text("cannot be played against another person")
    press(page, "Export")
    with page.expect_download() as download:
        page.click("#download")
    assert json.loads(download.value.path().read_bytes())["playerOneDecks"]["decks"] == [cards]
    assert json.loads(page.input_value("#export-text"))["decks"] == [cards]
    press(page, "Close")
    press(page, "Use the packs' stats")
    expect(page.locator("#verdict")).to_have_text("Ready to play.")


def test_cards_of_a_pack_that_is_not_loaded_stay_in_the_deck(serve, visit):
    server = serve()
    page = visit(server, "/decks")
    deck = {"hero": "Masked Stranger", "cards": ["Pack Wolf"]}
    page.request.post(f"{server.url}/api/decks", data={"name": "Wolves", "deck": deck})
    page.reload()
    page.select_option("#shelf", label="Wolves (cannot be played)")
    expect(page.locator("#verdict")).to_contain_text("not loaded, for Masked Stranger, Pack Wolf")
    press(page, "Add Miraj")
    save(page)
    assert stored(page, server) == {"Wolves": deck | {"cards": ["Pack Wolf", "Miraj"]}}


def test_by_keyboard_alone(serve, visit):
    server = serve()
    page = visit(server, "/decks")
    page.keyboard.type("/goliath")
    tab_to(page, "[aria-label='Add Goliath']")
    for _ in range(3):
        page.keyboard.press("Enter")
    tab_to(page, "[aria-label='One less Goliath']", "Shift+Tab")
    page.keyboard.press("Space")
    expect(page.get_by_label("One less Goliath")).to_be_focused()
    tab_to(page, "#hero", "Shift+Tab")
    page.keyboard.type("King")
    page.keyboard.press("Control+s")
    expect(page.locator("#saved")).to_have_text("Saved")
    deck = {"hero": "King Mudface", "cards": [{"name": "Goliath", "count": 2}]}
    assert stored(page, server) == {"New deck": deck}
    tab_to(page, "#views [data-view=trial]", "Shift+Tab")
    page.keyboard.press("Enter")
    tab_to(page, "#run")
    page.keyboard.press("Enter")
    expect(page.locator("#run")).to_have_text("Stop")
    page.keyboard.press("Enter")
    expect(page.locator("#played")).to_contain_text("Stopped.", timeout=60_000)


def test_a_deck_is_built_and_tried_by_touch_on_a_phone(serve, visit):
    page = visit(serve(), "/decks", **PHONE)
    page.tap(".tile[data-name=Berserker] .card")
    page.tap("#views [data-view=deck]")
    page.get_by_label("One more Berserker").tap()
    expect(page.locator("#view-size")).to_have_text("(2)")
    page.tap("#views [data-view=trial]")
    for name in ("Raiders", "Shield wall", "Tricksters"):
        page.locator("#against label", has_text=name).tap()
    page.select_option("#games", "20")
    page.tap("#run")
    expect(page.locator("#played")).to_contain_text("20 of 20 games", timeout=90_000)
    rate = page.request.get(page.url.replace("/decks", "/api/trial")).json()["total"]["rate"]
    text = "Wins {value:.0%} ({low:.0%} to {high:.0%})".format(**rate)
    expect(page.locator("#rate")).to_have_text(text)
    expect(page.locator("#stale")).to_be_hidden()
    for view in ("trial", "deck", "cards"):
        page.tap(f"#views [data-view={view}]")
        assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.get_by_label("Add Miraj").tap()
    page.tap("#views [data-view=trial]")
    expect(page.locator("#stale")).to_be_visible()


def test_enter_saves_a_name_that_no_other_deck_has(serve, visit):
    server = serve()
    page = visit(server, "/decks", viewport={"width": 1366, "height": 640})
    page.select_option("#shelf", label="Raiders")
    expect(page.locator("#entries li").nth(5)).to_be_in_viewport(ratio=1)
    for typed, saved in (("mine", "mine"), ("Shield wall", "mine")):
        page.fill("#name", typed)
        page.keyboard.press("Enter")
        expect(page.locator("#notice")).to_contain_text(typed)
        assert list(stored(page, server)) == [saved]
    page.fill("#name", "mine")
    press(page, "Export")
    expect(page.locator("#export-text")).to_be_visible()
    text = page.input_value("#export-text")
    press(page, "Close")
    press(page, "Import")
    page.fill("#import-text", text)
    page.click("#import-pasted")
    expect(page.locator("#imported")).to_contain_text("Added: mine 2.")
    decks = stored(page, server)
    assert decks["mine"]["cards"] == decks["mine 2"]["cards"]
