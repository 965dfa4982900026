"""Recording tests in Chromium."""

import json

from tests.support import invoke, position, read, write


def settled(page):
    page.wait_for_selector("body[aria-busy=false]")
    return page


def click(page, target, **options):
    """A selector, or the name of a button."""
    is_selector = target.startswith(("#", "."))
    found = page.locator(target) if is_selector else page.get_by_role("button", name=target, exact=True)
    found.click(**options)
    settled(page)


def slot(x, y):
    return f".slot[data-x='{x}'][data-y='{y}']"


def written(page):
    return json.loads(settled(page).locator("#json").text_content())


def setup_of(page):
    return written(page)["games"][0]["startGame"]["setup"]


def actions_of(page):
    return written(page)["games"][0]["actions"]


def query(command, output, **arguments):
    return {"command": command, **arguments, "expect": {"output": output}}


def test_a_first_test_takes_eight_clicks_and_no_typing(serve, visit, tmp_path):
    page = settled(visit(serve(), "/record", is_owner=True))
    for target in ("Berserker", "P2 table", "Goliath", "Play", slot(3, 0), slot(1, 0)):
        click(page, target)
    click(page, slot(1, 0), button="right")
    click(page, "Save")

    name = "card-uses-attack-berserker-goliath"
    assert read(tmp_path / f"input/{name}.json")["games"][0]["actions"] == [
        {"command": "cardUsesAttack", "cardAttacker": "Berserker", "cardAttacked": "Goliath"},
        query("getCardAtPosition", {"name": "Goliath", "attackDamage": 1, "health": 7 - 2}, x=1, y=0),
    ]
    assert read(tmp_path / f"ref/ref_{name}.json")[0]["output"]["health"] == 7 - 2
    assert invoke("check", tmp_path, "--strict").exit_code == 0


def test_setting_up_by_drag_search_and_fields_survives_a_reload_with_its_history(serve, visit):
    page = settled(visit(serve(), "/record", is_owner=True))
    page.get_by_role("button", name="Warden", exact=True).drag_to(page.locator(slot(1, 3)))
    page.locator("#card-health").fill("2")
    page.locator("#card-frozen").check()
    page.get_by_role("button", name="Berserker", exact=True).drag_to(page.locator("#hand2"))
    page.locator("#search").fill("ripp")
    page.keyboard.press("Enter")
    page.locator("#heroHealth-2").fill("4")
    page.locator("#heroHealth-2").blur()
    page.locator("#turn").select_option("2")
    expected = {
        "mana": [10, 10],
        "table": [[], [{"name": "Warden", "health": 2, "frozen": True}], ["The Ripper"], []],
        "hands": [[], ["Berserker"]],
        "heroHealth": [30, 4],
    }
    assert setup_of(page) == expected | {"turn": 2}

    page.reload()
    settled(page).keyboard.press("Control+z")
    assert setup_of(page) == expected
    page.reload()
    click(settled(page), "Redo")
    assert setup_of(page) == expected | {"turn": 2}

    page.locator("#heroHealth-1").fill("0")
    page.keyboard.press("Enter")
    assert "That cannot be done" in settled(page).locator("#notice").inner_text()
    assert page.locator("#heroHealth-1").input_value() == "30"
    click(page, "#hand2 .card")
    click(page, "Remove")
    assert "hands" not in setup_of(page)


def test_leaving_asks_only_while_work_would_be_lost(serve, visit):
    page = settled(visit(serve(), "/record", is_owner=True))
    would_close = "dispatchEvent(new Event('beforeunload', {cancelable: true}))"
    assert page.evaluate(would_close)
    for way_out in ("Undo", "Download", "Save", "New"):
        click(page, "Berserker")
        assert not page.evaluate(would_close)
        click(page, way_out)
        assert page.evaluate(would_close)


def test_a_refusal_and_numbers_become_expectations(serve, visit, tmp_path):
    write(tmp_path / "input/a.json", position(table=[["Sentinel"], ["Goliath"], ["Miraj"], []], mana=[3, 4]))
    page = settled(visit(serve("input/a.json"), "/record", is_owner=True))
    click(page, slot(2, 0))
    click(page, "#choices >> text=Attack")
    click(page, slot(0, 0))
    refusal = page.locator("#prompt").inner_text()
    assert "Rule 5.2.4: Attacked card is not of type 'Tank'." in refusal
    assert "the enemy has a tank, and the target is not one" in refusal
    click(page, "#prompt .refused")
    click(page, "Expect")
    box = page.locator(f"{slot(1, 0)} text", has_text="7").bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    for target in ("#info2 .mana", "#hero2", "#hand1", slot(3, 2)):
        click(page, target)

    attack = {"command": "cardUsesAttack", "cardAttacker": "Miraj", "cardAttacked": "Sentinel"}
    assert actions_of(page) == [
        attack | {"expect": {"rule": "5.2.4"}},
        query("getCardAtPosition", {"name": "Goliath", "health": 7}, x=1, y=0),
        query("getPlayerMana", 4, playerIdx=2),
        query("getPlayerHero", {"health": 30}, playerIdx=2),
        query("getCardsInHand", [], playerIdx=1),
        query("getCardsOnTable", [["Sentinel"], ["Goliath"], ["Miraj"], []]),
    ]


def test_an_opened_scenario_goes_on_from_a_step_and_is_replaced_only_on_request(serve, visit, tmp_path):
    scenario = position({"command": "endPlayerTurn", "comment": "<img src=x>"}, {"command": "getPlayerTurn"})
    scenario["games"][0]["startGame"]["shuffleSeed"] = 2**63 - 1
    path = write(tmp_path / "input/old.json", scenario)
    before = path.read_bytes()
    page = settled(visit(serve(), "/record", is_owner=True))
    click(page, "Open…")
    click(page, "input/old.json")
    assert "<img src=x>" in page.locator("#steps").inner_text()
    click(page, "#steps li:nth-child(2) .step")
    click(page, "End turn")

    page.locator("#save").click()
    click(page, "Cancel")
    assert path.read_bytes() == before
    page.locator("#save").click()
    page.locator("dialog").get_by_role("button", name="Save").click()
    settled(page)
    scenario["games"][0]["actions"].insert(1, {"command": "endPlayerTurn"})
    assert read(path) == scenario
    assert read(tmp_path / "ref/ref_old.json") == [{"command": "getPlayerTurn", "output": 1}]


def test_the_json_can_be_edited_and_a_pack_brings_its_cards(serve, visit):
    page = settled(visit(serve(), "/record", is_owner=True))
    click(page, "Edit…")
    page.locator("#json-text").fill('{"games": [,]}')
    click(page, "Apply")
    assert ":1:" in page.locator("#json-error").inner_text()
    page.locator("#json-text").fill(json.dumps(position(table=[[], [], ["Warden"], []])))
    click(page, "Apply")
    page.locator("#pack-arcana").check()
    click(page, "Twin Blade")
    assert written(page)["packs"] == ["arcana"]
    assert page.locator(f"{slot(2, 1)} .card").get_attribute("aria-label").startswith("Twin Blade")


def test_a_guest_on_a_phone_records_and_downloads(serve, visit):
    phone = {"viewport": {"width": 390, "height": 800}, "has_touch": True}
    page = settled(visit(serve("--host", "0.0.0.0"), "/record", **phone))
    assert page.locator("#save, #open").count() == 0
    for target in ("P1 hand", "Warden", "Play", "#hand1 .card", slot(2, 0)):
        click(page, target)
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    with page.expect_download() as download:
        click(page, "Download")
    assert read(download.value.path())["games"][0]["actions"] == [{"command": "placeCard", "card": "Warden"}]


def test_keys_alone_record_a_move_at_an_own_card_and_an_expectation(serve, visit):
    page = settled(visit(serve(), "/record", is_owner=True))

    def press(*keys, at=None):
        if at:
            page.locator(at).focus()
        for key in keys:
            page.keyboard.press(key)
            settled(page)

    press("/", *"mir", "Enter", *"ward", "Enter")
    press("2", "Enter", at=f"{slot(2, 0)} .card")
    press("Enter", at="#choices button >> text=Attack")
    press("Enter", at=f"{slot(2, 1)} .card")
    press("Enter", at="#prompt .refused")
    press("3", "Enter", at="#hero1 .card")
    attack = {"command": "cardUsesAttack", "cardAttacker": "Miraj", "cardAttacked": "Warden"}
    assert actions_of(page) == [
        attack | {"expect": {"rule": "5.2.1"}},
        query("getPlayerHero", {"health": 30}, playerIdx=1),
    ]


def test_a_scenario_with_wider_rows_gets_a_wider_table(serve, visit, tmp_path):
    write(tmp_path / "wide.json", {"formatVersion": 1, "name": "wide", "settings": {"rowSize": 7}})
    scenario = position(table=[[], [], [{"name": "Warden", "count": 7}], []]) | {"packs": ["../wide.json"]}
    write(tmp_path / "input/a.json", scenario)
    page = settled(visit(serve(), "/record", is_owner=True))
    click(page, "Open…")
    page.get_by_role("button", name="input/a.json").click()
    page.wait_for_selector(f"{slot(2, 6)} .card")
    assert written(page) == scenario


LAPTOP = {"viewport": {"width": 1366, "height": 640}}


def test_setting_up_on_a_laptop(serve, visit, tmp_path):
    table = [[], [{"name": "Goliath", "count": 5}], [{"name": "Warden", "frozen": True}, "Miraj"], []]
    write(tmp_path / "input/a.json", position(table=table, heroes=("Empress Thorina", "General Kocioraw")))
    page = settled(visit(serve("input/a.json"), "/record", is_owner=True, **LAPTOP))
    click(page, "Set up")
    assert "tank" in page.get_by_role("button", name="Warden", exact=True).inner_text()
    assert "ability" in page.get_by_role("button", name="Miraj", exact=True).inner_text()
    assert page.locator("#hero-2").bounding_box()["width"] > 160

    def drag(source, target):
        page.locator(source).drag_to(page.locator(target))
        return setup_of(page)

    assert drag(slot(2, 1), slot(2, 0))["table"][2] == ["Miraj", table[2][0]]
    assert drag(slot(2, 0), slot(1, 2))["table"][1] == table[1]
    assert "player 2's front row is full" in page.locator("#notice").inner_text()
    assert drag(slot(2, 1), "#hand2")["hands"] == [[], ["Warden"]]
    page.locator("#deck-2").select_option(label="Raiders")
    page.locator("#json", has_text="playerTwoDecks").wait_for(state="attached")
    raiders = page.request.get(page.url.replace("/record", "/api/decks/starter-2")).json()["deck"]
    assert written(page)["playerTwoDecks"] == {"decks": [raiders["cards"]]}


def test_steps_are_asked_moved_and_commented_on(serve, visit, tmp_path):
    refused = {"command": "useHeroAbility", "affectedRow": 1, "expect": {"ok": False}}
    write(tmp_path / "input/a.json", position(refused))
    page = settled(visit(serve("input/a.json"), "/record", is_owner=True, **LAPTOP))
    assert page.locator("#steps").bounding_box()["height"] > 380
    assert page.locator("#steps .as-expected").is_visible()
    page.check("#only-ask")
    for target in ("Turn", "Move up", "Comment"):
        click(page, target)
    page.keyboard.type("who starts")
    page.keyboard.press("Enter")
    assert actions_of(page) == [{"command": "getPlayerTurn", "comment": "who starts"}, refused]


def test_typed_json_is_not_thrown_away_without_a_question(serve, visit):
    page = settled(visit(serve(), "/record", is_owner=True))
    click(page, "Edit…")
    page.fill("#json-text", "{half")
    for _ in range(2):
        page.keyboard.press("Escape")
        page.get_by_role("dialog", name="Throw away the JSON").get_by_role("button", name="Cancel").click()
        assert page.locator("#json-text").is_visible()
    click(page, "#json-editor form button:first-child")
    click(page, "Throw away")
    page.wait_for_selector("#json-text", state="hidden")
